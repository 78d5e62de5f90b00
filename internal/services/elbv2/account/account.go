// Package account holds ELBv2's rules for a real AWS account. It makes the run's network,
// keeps writes to what the run created, and removes all of it afterwards.
package account

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
)

// Account is one run's view of an AWS account.
type Account struct {
	options cloud.GuardOptions
	session *session.Session
	run     run

	elb      *elb.Client
	ec2      *ec2.Client
	endpoint session.Endpoint

	network atomic.Pointer[cloud.Network]
	ledger  *ledger
}

// New returns the run's view of the session's account. It creates nothing.
func New(ctx context.Context, s *session.Session, options cloud.GuardOptions) (*Account, error) {
	if !runID.MatchString(options.RunID) {
		return nil, fmt.Errorf("the run id %q is not eight hex digits", options.RunID)
	}
	a := &Account{
		options: options,
		session: s,
		run:     run{id: options.RunID, started: time.Now()},
		elb:     elb.NewFromConfig(s.Config),
		ec2:     ec2.NewFromConfig(s.Config),
		ledger:  newLedger(),
	}
	a.network.Store(&cloud.Network{Certificates: options.Certificates})
	var err error
	a.endpoint, err = resolveEndpoint(ctx, a.elb.Options())
	if err != nil {
		return nil, fmt.Errorf("finding the endpoints for region %q: %w", a.Region(), err)
	}
	return a, nil
}

// CreateNetwork makes what the scenarios need in a stand-in for AWS, from which nothing has to be removed.
func CreateNetwork(ctx context.Context, config aws.Config, runID string) (cloud.Network, error) {
	a, err := New(ctx, &session.Session{Config: config}, cloud.GuardOptions{RunID: runID})
	if err != nil {
		return cloud.Network{}, err
	}
	err = a.Prepare(ctx)
	return a.Network(), err
}

// Region returns the region that the run uses.
func (a *Account) Region() string { return a.session.Config.Region }

// Tag returns the tag that marks the run's resources.
func (a *Account) Tag() (key, value string) { return tagKey, a.run.tag() }

// Network returns what Prepare made or found.
func (a *Account) Network() cloud.Network {
	n := *a.network.Load()
	n.Subnets, n.SecurityGroups = slices.Clone(n.Subnets), slices.Clone(n.SecurityGroups)
	n.Addresses, n.Certificates = slices.Clone(n.Addresses), slices.Clone(n.Certificates)
	return n
}

const (
	tagKey     = "ackdrift.run"
	tagTime    = "20060102T150405Z"
	namePrefix = "ackdrift-"
)

var runID = regexp.MustCompile(`^[0-9a-fA-F]{8}$`)

// run is what a tag's value says. It holds the time because AWS reports no age for a target
// group, a VPC, a subnet or a security group.
type run struct {
	id      string
	started time.Time
}

func (r run) tag() string { return r.id + "-" + r.started.UTC().Format(tagTime) }

// startedBefore reports whether value is the tag of a run that started no later than limit.
// A value that no run could have written is somebody else's.
func startedBefore(value string, limit time.Time) bool {
	id, stamp, _ := strings.Cut(value, "-")
	started, err := time.Parse(tagTime, stamp)
	return err == nil && runID.MatchString(id) && !started.After(limit)
}
