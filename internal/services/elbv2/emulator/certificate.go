package emulator

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// secureListener finds a listener whose certificate list is to change.
func (e *Emulator) secureListener(arn *string, changes []types.Certificate) (*listener, error) {
	l, err := e.listeners.get(arn)
	switch {
	case err != nil:
		return nil, err
	case !protocols[l.Protocol].secure:
		return nil, invalid("A certificate cannot be specified for %s listeners", protocolOf(&l.Listener))
	case slices.ContainsFunc(changes, func(c types.Certificate) bool { return aws.ToBool(c.IsDefault) }):
		return nil, invalid("IsDefault cannot be set; ModifyListener changes the default certificate")
	}
	return l, required("A certificate", len(changes) > 0)
}

func (e *Emulator) addListenerCertificates(in *elb.AddListenerCertificatesInput) (*elb.AddListenerCertificatesOutput, error) {
	l, err := e.secureListener(in.ListenerArn, in.Certificates)
	if err != nil {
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

func (e *Emulator) removeListenerCertificates(in *elb.RemoveListenerCertificatesInput) (*elb.RemoveListenerCertificatesOutput, error) {
	l, err := e.secureListener(in.ListenerArn, in.Certificates)
	if err != nil {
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

func (e *Emulator) describeListenerCertificates(in *elb.DescribeListenerCertificatesInput) (*elb.DescribeListenerCertificatesOutput, error) {
	l, err := e.listeners.get(in.ListenerArn)
	if err != nil {
		return nil, err
	}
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
