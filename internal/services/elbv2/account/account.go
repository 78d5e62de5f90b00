// Package account is the gateway's back end for a real AWS account. It makes the run's network,
// keeps writes to what the run created, and removes all of it afterwards.
package account

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// Options say how a run uses the account.
type Options struct {
	// RunID is eight hex digits.
	RunID string
	// RoleARN is a role to assume, if any.
	RoleARN string
	// Subnets, if any, are used instead of a new VPC.
	Subnets []string
	// Certificates are the ACM ARNs that listeners may use.
	Certificates []string
	// AnyNetwork lets writes refer to subnets, security groups, certificates and targets that are
	// not in Network, for a command that makes its own. ELBv2 resources must still be the run's.
	AnyNetwork bool
}

// Account is one run's view of an AWS account.
type Account struct {
	options       Options
	config        aws.Config
	hangUp        func()
	id, partition string
	run           run

	elb                      *elb.Client
	ec2                      *ec2.Client
	elbEndpoint, stsEndpoint endpoint

	network atomic.Pointer[cloud.Network]
	ledger  *ledger
}

// Connect finds credentials and the region as the SDK usually does, and checks that AWS accepts
// them. It creates nothing.
func Connect(ctx context.Context, options Options) (_ *Account, err error) {
	if !runID.MatchString(options.RunID) {
		return nil, fmt.Errorf("the run id %q is not eight hex digits", options.RunID)
	}
	life, hangUp := context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			hangUp()
		}
	}()
	cfg, err := loadConfig(ctx, options, httpClient(life))
	if err != nil {
		return nil, err
	}
	a := &Account{
		options: options,
		config:  cfg,
		hangUp:  hangUp,
		run:     run{id: options.RunID, started: time.Now()},
		elb:     elb.NewFromConfig(cfg),
		ec2:     ec2.NewFromConfig(cfg),
		ledger:  newLedger(),
	}
	a.network.Store(&cloud.Network{Certificates: options.Certificates})

	tokens := sts.NewFromConfig(cfg)
	if a.elbEndpoint, a.stsEndpoint, err = resolveEndpoints(ctx, a.elb.Options(), tokens.Options()); err != nil {
		return nil, fmt.Errorf("finding the endpoints for region %q: %w", cfg.Region, err)
	}
	identity, err := tokens.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return nil, fmt.Errorf("checking the AWS credentials at %s: %w", a.stsEndpoint.url, err)
	}
	caller, err := arn.Parse(aws.ToString(identity.Arn))
	if err != nil {
		return nil, fmt.Errorf("reading the caller's identity from %s: %w", a.stsEndpoint.url, err)
	}
	a.id, a.partition = aws.ToString(identity.Account), caller.Partition
	return a, nil
}

// Close drops the connections to AWS.
func (a *Account) Close() { a.hangUp() }

// ID returns the account's number.
func (a *Account) ID() string { return a.id }

// Region returns the region that the run uses.
func (a *Account) Region() string { return a.config.Region }

// Tag returns the tag that marks the run's resources.
func (a *Account) Tag() (key, value string) { return tagKey, a.run.tag() }

// Network returns what Prepare made or found.
func (a *Account) Network() cloud.Network {
	n := *a.network.Load()
	n.Subnets, n.SecurityGroups = slices.Clone(n.Subnets), slices.Clone(n.SecurityGroups)
	n.Addresses, n.Certificates = slices.Clone(n.Addresses), slices.Clone(n.Certificates)
	return n
}
