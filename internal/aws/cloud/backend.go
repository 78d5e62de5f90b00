// Package cloud holds what the gateway and its back ends share.
package cloud

import (
	"context"
	"net/http"
	"time"
)

// Emulator is a stand-in for one service that runs in the tester's own process.
type Emulator interface {
	http.Handler
	Network() Network
	Close()
}

// Guard is one service's rules for a real account. It keeps a run's writes to what the run created,
// and can remove all of that.
type Guard interface {
	http.Handler
	// Prepare creates the Network. Call Cleanup even if it fails.
	Prepare(context.Context) error
	Network() Network
	// Tag marks the run's resources, and the controller must leave it on them.
	Tag() (key, value string)
	Cleanup(context.Context) error
	// Sweep deletes what other runs left, if they started at least minAge ago, and reports each resource.
	Sweep(ctx context.Context, minAge time.Duration, dryRun bool, report func(arn string)) error
}

// GuardOptions say how a run uses an account.
type GuardOptions struct {
	// RunID is eight hex digits.
	RunID string
	// Subnets, if any, are used instead of a new VPC.
	Subnets []string
	// Certificates are the ACM ARNs that scenarios may use.
	Certificates []string
	// AnyNetwork lets writes refer to subnets, security groups, certificates and targets that are not
	// in the Network, for a command that makes its own. The service's resources must still be the run's.
	AnyNetwork bool
}

// DataPlane is the part of a back end that carries clients' requests. Only the emulator has one
// that the tester can reach.
type DataPlane interface {
	// Endpoint returns the URL at which a listener takes requests.
	Endpoint(listenerARN string) (string, error)
	// Attach makes a target lead to a handler in this process.
	Attach(address string, port int32, backend http.Handler)
}

// Network is what scenarios need in an account before any custom resource exists.
// A back end leaves out what it cannot supply, and scenarios that use it are skipped.
type Network struct {
	VPC string
	// Subnets are in different zones; scenarios use up to three.
	Subnets []string
	// IPv6 says whether all of Subnets are dual-stack.
	IPv6 bool
	// SecurityGroups belong to VPC; scenarios use up to three.
	SecurityGroups []string
	// Addresses are private IPv4 addresses in Subnets, usable as targets; scenarios use up to sixteen.
	Addresses []string
	// Certificates are ACM ARNs; scenarios use up to three.
	Certificates []string

	// Functions are the ARNs of Lambda functions that a load balancer may invoke; scenarios use up to three.
	Functions []string

	// Only a stand-in other than the emulator supplies these, three of each. Buckets are names, and the rest are ARNs.
	Roles, Buckets, Keys, Topics, Queues, LogGroups []string

	// Only the emulator supplies the rest.

	// IPv6Addresses are in Subnets, usable as targets; scenarios use up to four.
	IPv6Addresses []string
	// ElasticAddresses are allocation ids; scenarios use up to three.
	ElasticAddresses []string
	// Instances are the ids of running EC2 instances in VPC; scenarios use up to three.
	Instances []string
	// TrustStores are ARNs for mutual TLS; scenarios use up to two.
	TrustStores []string
	// UserPool is the ARN of a Cognito user pool, which has this client id and this domain.
	UserPool, UserPoolClient, UserPoolDomain string
}
