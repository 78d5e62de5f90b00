package run

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/aws/session"
	"github.com/ackdrift/ackdrift/internal/health"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/services"
)

// endpointSilence is for how long the stand-in of --aws=endpoint may accept no connection.
const endpointSilence = 20 * time.Second

// backend is what stands behind the gateway.
type backend struct {
	handler http.Handler
	// anyService says that the handler also takes calls to services other than the controller's.
	anyService bool
	region     string
	network    cloud.Network
	// dataPlane is nil unless the back end carries clients' requests.
	dataPlane cloud.DataPlane
	// controllerTag is the KEY=VALUE, if any, that the controller must keep on what it creates.
	controllerTag string
	cleanUp       func(context.Context) error
}

// chooseBackend returns the value of --aws, with auto resolved, if that back end can serve the service.
func chooseBackend(flags options.Flags, service services.Support) (string, error) {
	unguarded := flags.AWS == options.Account && service.NewGuard == nil
	switch {
	case flags.AWS == options.Auto && service.NewEmulator != nil:
		return options.Emulator, nil
	case flags.AWS == options.Auto:
		return options.Moto, nil
	case flags.AWS == options.Emulator && service.NewEmulator == nil:
		return "", fmt.Errorf("--aws=emulator: the tester has no emulator of %s; use --aws=moto", service.Name)
	case unguarded && !flags.AWSUnguarded:
		return "", fmt.Errorf("--aws=account: the tester has no rules for %s that keep a run to its own resources, or sweep them up; "+
			"use --aws=moto, or add --aws-unguarded in an account that holds nothing you need", service.Name)
	case unguarded && len(flags.AWSSubnets)+len(flags.AWSCertificates) > 0:
		return "", fmt.Errorf("a run of %s has no network, so --aws-subnets and --aws-certificate-arns would do nothing", service.Name)
	}
	return flags.AWS, nil
}

// unguarded reports whether the run is in an account, with no rules for its service.
func (r *run) unguarded() bool { return r.opts.Account() && r.service.NewGuard == nil }

// connect sets r.backend as soon as there is something to clean up, even if it then fails.
func (r *run) connect(progress func(string)) (string, error) {
	switch {
	case r.aws == options.Emulator:
		return r.startEmulator()
	case r.aws == options.Moto:
		return r.startMoto(progress)
	case r.aws == options.Endpoint:
		return r.connectEndpoint(progress)
	case r.unguarded():
		return r.connectUnguarded()
	default:
		return r.connectGuarded(progress)
	}
}

func (r *run) startEmulator() (string, error) {
	emulator := r.service.NewEmulator(cloud.StandInRegion)
	r.backend = &backend{handler: emulator, region: cloud.StandInRegion, network: emulator.Network(), cleanUp: func(context.Context) error {
		emulator.Close()
		return nil
	}}
	r.backend.dataPlane, _ = emulator.(cloud.DataPlane)
	return "the emulator", nil
}

func (r *run) startMoto(progress func(string)) (string, error) {
	progress("starting moto")
	server, err := moto.Start(r.ctx, moto.Config{Corrections: r.corrections, Artifacts: r.folder.Dir, Redactor: r.redactor, Fail: r.diagnose})
	if err != nil {
		return "", err
	}
	return "moto", r.useStandIn(server.Forwarder(r.ctx, r.service.Codec()), server.Stop, progress)
}

func (r *run) connectEndpoint(progress func(string)) (string, error) {
	url := os.Getenv(options.EndpointVariable)
	forwarder := moto.NewForwarder(url, r.service.Codec())
	ctx, cancel := context.WithTimeout(r.ctx, endpointSilence)
	defer cancel()
	if err := forwarder.Probe(ctx); err != nil {
		return "", fmt.Errorf("no stand-in for AWS listens at $%s, %s: %w", options.EndpointVariable, url, err)
	}
	heartbeat := health.StartHeartbeat(health.Check{
		Name: "the stand-in for AWS has failed: " + url, Probe: forwarder.Probe, Timeout: endpointSilence, Fail: r.diagnose,
	})
	stop := func() error {
		heartbeat.Stop()
		return nil
	}
	return "the stand-in at " + url, r.useStandIn(forwarder, stop, progress)
}

func (r *run) useStandIn(forwarder *moto.Forwarder, stop func() error, progress func(string)) (err error) {
	r.backend = &backend{handler: forwarder, anyService: true, region: cloud.StandInRegion, cleanUp: func(context.Context) error {
		forwarder.Close()
		return stop()
	}}
	if r.service.CreateNetwork != nil {
		progress("creating the network")
		r.backend.network, err = r.service.CreateNetwork(r.ctx, forwarder.Config(), r.id)
	}
	return err
}

func openSession(ctx context.Context, opts *options.Options, runID string) (*session.Session, error) {
	return session.Open(ctx, session.Options{Name: "ackdrift-" + runID, RoleARN: opts.AWSRoleARN})
}

func (r *run) connectGuarded(progress func(string)) (string, error) {
	s, err := openSession(r.ctx, r.opts, r.id)
	if err != nil {
		return "", err
	}
	guard, err := r.service.NewGuard(r.ctx, s, cloud.GuardOptions{
		RunID: r.id, Subnets: r.opts.AWSSubnets, Certificates: r.opts.AWSCertificates, AnyNetwork: r.opts.Exec != "",
	})
	if err != nil {
		s.Close()
		return "", err
	}
	key, value := guard.Tag()
	r.backend = &backend{handler: guard, region: s.Config.Region, controllerTag: key + "=" + value, cleanUp: func(ctx context.Context) error {
		defer s.Close()
		return guard.Cleanup(ctx)
	}}
	r.out.Printf("   using AWS account %s in %s; all that the run creates is tagged %s", s.Account, s.Config.Region, r.backend.controllerTag)
	progress("creating the network")
	err = guard.Prepare(r.ctx)
	r.backend.network = guard.Network()
	return fmt.Sprintf("account %s in %s, %s", s.Account, s.Config.Region, r.backend.network.VPC), err
}

func (r *run) connectUnguarded() (string, error) {
	s, err := openSession(r.ctx, r.opts, r.id)
	if err != nil {
		return "", err
	}
	account, err := s.Unguarded(r.ctx, r.service.Codec(), slices.Collect(maps.Keys(scenario.KindsOf(r.manifests.CRDs))))
	if err != nil {
		s.Close()
		return "", err
	}
	r.backend = &backend{handler: account, region: s.Config.Region, cleanUp: func(context.Context) error {
		s.Close()
		for _, left := range account.Left() {
			r.notice(fmt.Sprintf("created and not seen to be deleted, in account %s in %s: %s", s.Account, s.Config.Region, left))
		}
		return nil
	}}
	r.out.Printf("   using AWS account %s in %s, unguarded: any call to %s goes through", s.Account, s.Config.Region, r.service.Name)
	return fmt.Sprintf("account %s in %s, unguarded", s.Account, s.Config.Region), nil
}
