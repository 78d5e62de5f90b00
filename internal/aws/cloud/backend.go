package cloud

import (
	"context"
	"net/http"
	"time"
)

// StandInRegion is the region of a run whose AWS is not real.
const StandInRegion = "us-west-2"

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
	Attach(address string, port int32, backend http.Handler) (detach func())
}
