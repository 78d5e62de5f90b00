// Package deployer brings up a cluster and runs the controller in it, as a pod or as a process.
//
// A run calls Choose, then the Cluster's Up, Install and Deploy, and at its end the Controller's Close
// and the Cluster's Down. In between, the cluster and the controller are watched, and a failure of either
// is reported as a diagnosis. In a cluster that was there before, Down removes only what the run added.
package deployer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/document/redact"
)

// Options says which cluster a run wants.
type Options struct {
	// Mode is kind, local, existing or auto.
	Mode string
	// NodeImage and KindConfig, the path of kind's own configuration file, are for a kind cluster that the run creates.
	NodeImage, KindConfig string
	// GatewayAddress is HOST or HOST:PORT, or empty to have it found out.
	GatewayAddress string
	RunID          string
	// Dir is the run's private folder.
	Dir string
	// Artifacts is the folder that gets the cluster's own logs. It is Dir unless given.
	Artifacts string
	Redactor  *redact.Redactor
	// ReleaseTimeout, if set, is how long Release lets the controller take to delete its resources from AWS.
	ReleaseTimeout time.Duration
	// Fail, if set, is told when the cluster fails, even before anything is deployed, from any goroutine.
	Fail func(error)
	// Notice, if set, is told what the user should know although the run goes on.
	Notice func(string)
}

func (o Options) withDefaults() Options {
	o.Artifacts = cmp.Or(o.Artifacts, o.Dir)
	if o.Fail == nil {
		o.Fail = func(error) {}
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	return o
}

// provider is a source of clusters: kind, a local control plane, or the user.
type provider interface {
	// up leaves an administrator's credentials in the file kubeconfig.
	up(ctx context.Context, kubeconfig string, progress func(string)) error
	// down follows any call of up, even one that failed.
	down(ctx context.Context) error
	// logs lists the files that a successful up has made in the artifacts folder.
	logs() []string
}

// Cluster is the cluster of one run.
type Cluster struct {
	// Version is that of the API server, once Install has asked for it.
	Version string
	// Mode is kind, local or existing, and Why says how it was chosen.
	Mode, Why string
	// API and Kubeconfig are set by Up.
	API        *kube.Cluster
	Kubeconfig string

	opts     Options
	provider provider
	// kind is set if the nodes are kind's, whoever made them.
	kind *kindcluster.Cluster
	// preexisting says that the cluster outlives the run, and may hold what is not ours.
	preexisting bool
	// added is what the run has tried to create, in order.
	added []*object

	heartbeat *health.Heartbeat
	// healthy ends, with the diagnosis as its cause, when the cluster fails.
	healthy       context.Context
	markFailed    context.CancelCauseFunc
	reportFailure sync.Once
}

// Choose decides on a cluster. The mode auto means kind if a container engine can be used, and otherwise local.
// It creates nothing, and sends no request to any cluster.
func Choose(ctx context.Context, opts Options) (*Cluster, error) {
	c := &Cluster{Mode: opts.Mode, opts: opts.withDefaults(), Kubeconfig: filepath.Join(opts.Dir, "kubeconfig")}
	c.healthy, c.markFailed = context.WithCancelCause(context.Background())
	switch opts.Mode {
	case "local":
		c.provider, c.Why = &local{cluster: c}, "as asked"
		return c, nil
	case "existing":
		return c, c.chooseExisting(ctx)
	}
	config, err := readKindConfig(opts)
	if err != nil {
		return nil, err
	}
	engine, remedy, err := usableEngine(ctx, opts)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err == nil:
		c.Mode = "kind"
		c.chooseKind(ctx, engine, config)
	case opts.Mode == "auto" && !UnderCI():
		c.Mode, c.provider, c.Why = "local", &local{cluster: c}, "because "+firstLine(err)
	default:
		return nil, fmt.Errorf("%s: %w", remedy, err)
	}
	return c, nil
}

// UnderCI reports whether kubetest2 or Prow started the run. There, auto means kind.
func UnderCI() bool { return os.Getenv("KUBETEST2_RUN_DIR") != "" || os.Getenv("PROW_JOB_ID") != "" }

// Up brings the cluster up and connects to it. Call Down even if it fails.
func (c *Cluster) Up(ctx context.Context, progress func(string)) error {
	if err := c.provider.up(ctx, c.Kubeconfig, progress); err != nil {
		return err
	}
	config, err := clientcmd.BuildConfigFromFlags("", c.Kubeconfig)
	if err != nil {
		return fmt.Errorf("reading the cluster's credentials: %w", err)
	}
	if c.Mode != "existing" {
		// HTTP/1.1 takes less CPU, and loopback has no need of HTTP/2's keep-alive pings.
		config.NextProtos = []string{"http/1.1"}
	}
	c.API, err = kube.Connect(config)
	return err
}

// Preexisting reports whether the cluster was there before the run, and so outlives it.
func (c *Cluster) Preexisting() bool { return c.preexisting }

// Down deletes a cluster that the run created. From any other it removes what the run added.
func (c *Cluster) Down(ctx context.Context) error {
	if c.heartbeat != nil {
		c.heartbeat.Stop()
	}
	var err error
	if c.API != nil {
		if c.preexisting {
			err = c.uninstall(ctx)
		}
		c.API.Close()
	}
	return errors.Join(err, c.provider.down(ctx))
}

// Platform is what the controller must be built for in a cluster of this mode.
func Platform(mode string) controller.Platform {
	if mode == "local" {
		return controller.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}
	}
	return controller.Platform{OS: "linux", Arch: runtime.GOARCH}
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
