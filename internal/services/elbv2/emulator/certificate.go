package emulator

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"cmp"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// checkCertificateChange checks a call that is to change the listener's certificate list.
func (l *listener) checkCertificateChange(changes []types.Certificate) error {
	return cmp.Or(
		refuseIf(!protocols[l.Protocol].secure, "A certificate cannot be specified for %s listeners", protocolOf(&l.Listener)),
		refuseIf(slices.ContainsFunc(changes, func(c types.Certificate) bool { return aws.ToBool(c.IsDefault) }),
			"IsDefault cannot be set; ModifyListener changes the default certificate"),
		required("A certificate", len(changes) > 0),
	)
}

func (e *Emulator) addListenerCertificates(l *listener, in *elb.AddListenerCertificatesInput) (*elb.AddListenerCertificatesOutput, error) {
	if err := l.checkCertificateChange(in.Certificates); err != nil {
		return nil, err
	}
	var out elb.AddListenerCertificatesOutput
	list := slices.Clone(l.sniCertificates)
	for _, c := range in.Certificates {
		arn := aws.ToString(c.CertificateArn)
		if err := certificateARN.check(arn); err != nil {
			return nil, err
		}
		if !slices.Contains(list, arn) {
			list = append(list, arn)
		}
		out.Certificates = append(out.Certificates, types.Certificate{CertificateArn: &arn, IsDefault: new(false)})
	}
	total := len(list) - len(l.sniCertificates)
	for _, sibling := range l.balancer.listeners {
		total += len(sibling.sniCertificates)
	}
	if total > maxCertificates {
		return nil, wire.Errorf("TooManyCertificates", "A load balancer can have at most %d certificates besides the default ones", maxCertificates)
	}
	l.sniCertificates = list
	return &out, nil
}

func (e *Emulator) removeListenerCertificates(l *listener, in *elb.RemoveListenerCertificatesInput) (*elb.RemoveListenerCertificatesOutput, error) {
	if err := l.checkCertificateChange(in.Certificates); err != nil {
		return nil, err
	}
	list := slices.Clone(l.sniCertificates)
	for _, c := range in.Certificates {
		arn := aws.ToString(c.CertificateArn)
		if arn == *l.Certificates[0].CertificateArn && !slices.Contains(l.sniCertificates, arn) {
			return nil, wire.Errorf("OperationNotPermitted", "The default certificate '%s' cannot be removed", arn)
		}
		list = without(list, arn)
	}
	l.sniCertificates = list
	return &elb.RemoveListenerCertificatesOutput{}, nil
}

func (e *Emulator) describeListenerCertificates(l *listener, in *elb.DescribeListenerCertificatesInput) (*elb.DescribeListenerCertificatesOutput, error) {
	var all []types.Certificate
	for _, c := range l.Certificates {
		all = append(all, types.Certificate{CertificateArn: c.CertificateArn, IsDefault: new(true)})
	}
	for _, arn := range l.sniCertificates {
		all = append(all, types.Certificate{CertificateArn: &arn, IsDefault: new(false)})
	}
	list, next, err := pageOfList(all, in.Marker, in.PageSize)
	return &elb.DescribeListenerCertificatesOutput{Certificates: list, NextMarker: next}, err
}
