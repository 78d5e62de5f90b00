package emulator

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// trustStore has no content. There is no S3 to read its bundle from, so it counts one certificate.
type trustStore struct{ resource }

func (s *trustStore) describe() types.TrustStore {
	return types.TrustStore{
		Name:                   new(s.name),
		NumberOfCaCertificates: aws.Int32(1),
		Status:                 types.TrustStoreStatusActive,
		TotalRevokedEntries:    aws.Int64(0),
		TrustStoreArn:          new(s.arn),
	}
}

func (e *Emulator) addTrustStore(name string, tags map[string]string) *trustStore {
	s := &trustStore{resource{name: name, tags: tags}}
	e.trustStores.add(s, name)
	return s
}

func checkBundle(bucket, key *string) error {
	return cmp.Or(
		required("CaCertificatesBundleS3Bucket", aws.ToString(bucket) != ""),
		required("CaCertificatesBundleS3Key", aws.ToString(key) != ""),
	)
}

func (e *Emulator) createTrustStore(in *elb.CreateTrustStoreInput) (*elb.CreateTrustStoreOutput, error) {
	name := aws.ToString(in.Name)
	tags, err := withTags(nil, in.Tags)
	err = cmp.Or(checkName("trust store", name), checkBundle(in.CaCertificatesBundleS3Bucket, in.CaCertificatesBundleS3Key), err)
	switch {
	case err != nil:
		return nil, err
	case e.trustStores.byName[name] != nil:
		return nil, wire.Errorf("DuplicateTrustStoreName", "A trust store with the name '%s' exists", name)
	case len(e.trustStores.all) >= maxTrustStores:
		return nil, wire.Errorf("TooManyTrustStores", "The quota of %d trust stores has been reached", maxTrustStores)
	}
	return &elb.CreateTrustStoreOutput{TrustStores: []types.TrustStore{e.addTrustStore(name, tags).describe()}}, nil
}

func (e *Emulator) modifyTrustStore(s *trustStore, in *elb.ModifyTrustStoreInput) (*elb.ModifyTrustStoreOutput, error) {
	if err := checkBundle(in.CaCertificatesBundleS3Bucket, in.CaCertificatesBundleS3Key); err != nil {
		return nil, err
	}
	return &elb.ModifyTrustStoreOutput{TrustStores: []types.TrustStore{s.describe()}}, nil
}

func (e *Emulator) describeTrustStores(in *elb.DescribeTrustStoresInput) (*elb.DescribeTrustStoresOutput, error) {
	if len(in.Names) > 0 && len(in.TrustStoreArns) > 0 {
		return nil, invalid("Trust store names and trust store ARNs cannot be specified at the same time")
	}
	found, err := e.trustStores.selected(in.Names, in.TrustStoreArns)
	if err != nil {
		return nil, err
	}
	views, next, err := page(found, in.Marker, in.PageSize, (*trustStore).describe)
	return &elb.DescribeTrustStoresOutput{TrustStores: views, NextMarker: next}, err
}

func (e *Emulator) listenersTrusting(s *trustStore) []*listener {
	var found []*listener
	for _, l := range e.listeners.all {
		if l.MutualAuthentication != nil && aws.ToString(l.MutualAuthentication.TrustStoreArn) == s.arn {
			found = append(found, l)
		}
	}
	return found
}

func (e *Emulator) describeTrustStoreAssociations(s *trustStore, in *elb.DescribeTrustStoreAssociationsInput) (*elb.DescribeTrustStoreAssociationsOutput, error) {
	views, next, err := page(e.listenersTrusting(s), in.Marker, in.PageSize, func(l *listener) types.TrustStoreAssociation {
		return types.TrustStoreAssociation{ResourceArn: l.ListenerArn}
	})
	return &elb.DescribeTrustStoreAssociationsOutput{TrustStoreAssociations: views, NextMarker: next}, err
}

// describeTrustStoreRevocations finds none, since there is no S3 to add them from.
func (e *Emulator) describeTrustStoreRevocations(_ *trustStore, in *elb.DescribeTrustStoreRevocationsInput) (*elb.DescribeTrustStoreRevocationsOutput, error) {
	if len(in.RevocationIds) > 0 {
		return nil, wire.Errorf("RevocationIdNotFound", "The revocation ID '%d' was not found", in.RevocationIds[0])
	}
	return &elb.DescribeTrustStoreRevocationsOutput{TrustStoreRevocations: []types.DescribeTrustStoreRevocation{}}, nil
}

func (e *Emulator) deleteTrustStore(s *trustStore, _ *elb.DeleteTrustStoreInput) (*elb.DeleteTrustStoreOutput, error) {
	if len(e.listenersTrusting(s)) > 0 {
		return nil, wire.Errorf("TrustStoreInUse", "The trust store '%s' is currently in use by a listener", s.arn)
	}
	e.trustStores.remove(s)
	return &elb.DeleteTrustStoreOutput{}, nil
}
