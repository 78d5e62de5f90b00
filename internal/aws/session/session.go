// Package session is the tester's use of a real AWS account: it finds the credentials, and makes
// calls with them on behalf of those who have none. It knows no service.
package session

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sts"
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
