// Package session is the tester's use of a real AWS account: it finds the credentials, and makes
// calls with them on behalf of those who have none. It knows no service.
package session

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// Options say how to reach the account.
type Options struct {
	// Name is what CloudTrail shows as the user agent, and as the name of the role's session.
	Name string
	// RoleARN is a role to assume, if any.
	RoleARN string
}

// Session holds credentials that AWS has accepted.
type Session struct {
	// Config is for the SDK's clients, which it makes retry as Forward does.
	Config             aws.Config
	Account, Partition string
	// STS is where GetCallerIdentity goes.
	STS Endpoint

	name             string
	closeConnections func()
}

// Open finds credentials and the region as the SDK usually does, and checks that AWS accepts
// them. It creates nothing.
func Open(ctx context.Context, options Options) (*Session, error) {
	life, closeConnections := context.WithCancel(context.Background())
	s := &Session{name: options.Name, closeConnections: closeConnections}
	var err error
	s.Config, err = loadConfig(ctx, options, httpClient(life))
	if err == nil {
		err = s.identify(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) identify(ctx context.Context) error {
	client := sts.NewFromConfig(s.Config)
	o := client.Options()
	resolved, err := o.EndpointResolverV2.ResolveEndpoint(ctx, sts.EndpointParameters{
		Region:       &o.Region,
		Endpoint:     o.BaseEndpoint,
		UseFIPS:      new(o.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled),
		UseDualStack: new(o.EndpointOptions.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled),
	})
	if err != nil {
		return fmt.Errorf("finding the endpoints for region %q: %w", o.Region, err)
	}
	s.STS = Endpoint{URL: resolved.URI.String(), Region: o.Region}
	identity, err := client.GetCallerIdentity(ctx, nil)
	if err != nil {
		return fmt.Errorf("checking the AWS credentials at %s: %w", s.STS.URL, err)
	}
	caller, err := arn.Parse(aws.ToString(identity.Arn))
	if err != nil {
		return fmt.Errorf("reading the caller's identity from %s: %w", s.STS.URL, err)
	}
	s.Account, s.Partition = aws.ToString(identity.Account), caller.Partition
	return nil
}

// Close drops the connections to AWS.
func (s *Session) Close() { s.closeConnections() }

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
