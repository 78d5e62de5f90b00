package session

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// Endpoint is where a service listens, and the region that it wants in a signature.
type Endpoint struct{ URL, Region string }

// endpointSource is the environment or a profile, as the SDK's clients ask them for a service's own endpoint.
type endpointSource interface {
	GetServiceBaseEndpoint(ctx context.Context, serviceID string) (string, bool, error)
}

// EndpointOf returns the endpoint that the user has configured for a service, or else AWS's usual one.
func (s *Session) EndpointOf(ctx context.Context, service *model.Service) (Endpoint, error) {
	metadata, region := service.Metadata, s.Config.Region
	for _, source := range s.Config.ConfigSources {
		source, canSay := source.(endpointSource)
		if !canSay {
			continue
		}
		url, found, err := source.GetServiceBaseEndpoint(ctx, metadata.ServiceID)
		if found || err != nil {
			return Endpoint{url, region}, err
		}
	}
	if s.Config.BaseEndpoint != nil {
		return Endpoint{*s.Config.BaseEndpoint, region}, nil
	}
	fips := sts.NewFromConfig(s.Config).Options().EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled
	if s.Partition != "aws" || fips {
		return Endpoint{}, fmt.Errorf("the tester knows where %s listens only in AWS's commercial partition, without FIPS: set AWS_ENDPOINT_URL_%s",
			service.Name, strings.ToUpper(strings.ReplaceAll(metadata.ServiceID, " ", "_")))
	}
	return Endpoint{"https://" + strings.ReplaceAll(metadata.Host, "{region}", region), cmp.Or(metadata.GlobalRegion, region)}, nil
}
