package environment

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
func (e *Environment) unguarded() bool { return e.opts.Account() && e.Target.Service.NewGuard == nil }

// connect sets e.backend as soon as there is something to clean up, even if it then fails.
func (e *Environment) connect(progress func(string)) (string, error) {
	switch {
	case e.Target.AWS == options.Emulator:
		return e.startEmulator()
	case e.Target.AWS == options.Moto:
		return e.startMoto(progress)
	case e.Target.AWS == options.Endpoint:
		return e.connectEndpoint(progress)
	case e.unguarded():
		return e.connectUnguarded()
	default:
		return e.connectGuarded(progress)
	}
}

func (e *Environment) startEmulator() (string, error) {
	emulator := e.Target.Service.NewEmulator(cloud.StandInRegion)
	e.backend = &backend{handler: emulator, region: cloud.StandInRegion, network: emulator.Network(), cleanUp: func(context.Context) error {
		emulator.Close()
		return nil
	}}
	e.backend.dataPlane, _ = emulator.(cloud.DataPlane)
	return "the emulator", nil
}

func (e *Environment) startMoto(progress func(string)) (string, error) {
	progress("starting moto")
	server, err := moto.Start(e.ctx, moto.Config{Corrections: e.Target.Corrections, Artifacts: e.folder.Dir, Redactor: e.redactor, Fail: e.diagnose})
	if err != nil {
		return "", err
	}
	return "moto", e.useStandIn(server.Forwarder(e.ctx, e.Target.Service.Codec()), server.Stop, progress)
}

func (e *Environment) connectEndpoint(progress func(string)) (string, error) {
	url := os.Getenv(options.EndpointVariable)
	forwarder := moto.NewForwarder(url, e.Target.Service.Codec())
	ctx, cancel := context.WithTimeout(e.ctx, endpointSilence)
	defer cancel()
	if err := forwarder.Probe(ctx); err != nil {
		return "", fmt.Errorf("no stand-in for AWS listens at $%s, %s: %w", options.EndpointVariable, url, err)
	}
	heartbeat := health.StartHeartbeat(health.Check{
		Name: "the stand-in for AWS has failed: " + url, Probe: forwarder.Probe, Timeout: endpointSilence, Fail: e.diagnose,
	})
	stop := func() error {
		heartbeat.Stop()
		return nil
	}
	return "the stand-in at " + url, e.useStandIn(forwarder, stop, progress)
}

func (e *Environment) useStandIn(forwarder *moto.Forwarder, stop func() error, progress func(string)) (err error) {
	e.backend = &backend{handler: forwarder, anyService: true, region: cloud.StandInRegion, cleanUp: func(context.Context) error {
		forwarder.Close()
		return stop()
	}}
	if e.Target.Service.CreateNetwork != nil {
		progress("creating the network")
		e.backend.network, err = e.Target.Service.CreateNetwork(e.ctx, forwarder.Config(), e.ID)
	}
	return err
}

func openSession(ctx context.Context, opts *options.Options, runID string) (*session.Session, error) {
	return session.Open(ctx, session.Options{Name: "ackdrift-" + runID, RoleARN: opts.AWSRoleARN})
}

func (e *Environment) connectGuarded(progress func(string)) (string, error) {
	s, err := openSession(e.ctx, e.opts, e.ID)
	if err != nil {
		return "", err
	}
	guard, err := e.Target.Service.NewGuard(e.ctx, s, cloud.GuardOptions{
		RunID: e.ID, Subnets: e.opts.AWSSubnets, Certificates: e.opts.AWSCertificates, AnyNetwork: e.opts.Exec != "",
	})
	if err != nil {
		s.Close()
		return "", err
	}
	key, value := guard.Tag()
	e.backend = &backend{handler: guard, region: s.Config.Region, controllerTag: key + "=" + value, cleanUp: func(ctx context.Context) error {
		defer s.Close()
		return guard.Cleanup(ctx)
	}}
	e.out.Printf("   using AWS account %s in %s; all that the run creates is tagged %s", s.Account, s.Config.Region, e.backend.controllerTag)
	progress("creating the network")
	err = guard.Prepare(e.ctx)
	e.backend.network = guard.Network()
	return fmt.Sprintf("account %s in %s, %s", s.Account, s.Config.Region, e.backend.network.VPC), err
}

func (e *Environment) connectUnguarded() (string, error) {
	s, err := openSession(e.ctx, e.opts, e.ID)
	if err != nil {
		return "", err
	}
	account, err := s.Unguarded(e.ctx, e.Target.Service.Codec(), slices.Collect(maps.Keys(e.Target.Kinds)))
	if err != nil {
		s.Close()
		return "", err
	}
	e.backend = &backend{handler: account, region: s.Config.Region, cleanUp: func(context.Context) error {
		s.Close()
		for _, left := range account.Left() {
			e.Notice(fmt.Sprintf("created and not seen to be deleted, in account %s in %s: %s", s.Account, s.Config.Region, left))
		}
		return nil
	}}
	e.out.Printf("   using AWS account %s in %s, unguarded: any call to %s goes through", s.Account, s.Config.Region, e.Target.Service.Name)
	return fmt.Sprintf("account %s in %s, unguarded", s.Account, s.Config.Region), nil
}
