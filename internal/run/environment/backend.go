package environment

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/services"
)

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

// connect is the phase "aws". It sets e.backend as soon as there is something to clean up, even if it then fails.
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

// endpointTimeout is for how long the stand-in of --aws=endpoint may accept no connection.
const endpointTimeout = 20 * time.Second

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
	server, err := moto.Start(e.ctx, moto.Config{Corrections: e.Target.Corrections, Artifacts: e.folder.Dir, Redactor: e.redactor, Fail: e.failWith})
	if err != nil {
		return "", err
	}
	forwarder := server.Forwarder(e.ctx, e.Target.Service.Codec())
	return "moto", e.useStandIn(forwarder, "moto", moto.Log, server.Stop, progress)
}

func (e *Environment) connectEndpoint(progress func(string)) (string, error) {
	url := os.Getenv(options.EndpointVariable)
	forwarder := moto.NewForwarder(url, e.Target.Service.Codec())
	ctx, cancel := context.WithTimeout(e.ctx, endpointTimeout)
	defer cancel()
	if err := forwarder.Probe(ctx); err != nil {
		return "", fmt.Errorf("no stand-in for AWS listens at $%s, %s: %w", options.EndpointVariable, url, err)
	}
	heartbeat := health.StartHeartbeat(health.Check{
		Name: "the stand-in for AWS has failed: " + url, Probe: forwarder.Probe, Timeout: endpointTimeout, Fail: e.failWith,
	})
	stop := func() error {
		heartbeat.Stop()
		return nil
	}
	return "the stand-in at " + url, e.useStandIn(forwarder, url, "", stop, progress)
}

// useStandIn makes a stand-in in another process the back end. A stall of it is diagnosed before the
// controller's silence would be. Teardown calls stop.
func (e *Environment) useStandIn(forwarder *moto.Forwarder, name, log string, stop func() error, progress func(string)) (err error) {
	e.backend = &backend{handler: forwarder, anyService: true, region: cloud.StandInRegion, cleanUp: func(context.Context) error {
		forwarder.Close()
		return stop()
	}}
	// A command may make calls that wait on purpose, and has no spec that a stall could fail.
	if e.opts.Exec == "" {
		e.backend.handler = watchForStall(forwarder, name, log, e.readyTimeout()*9/10, e.failWith)
	}
	if e.Target.Service.CreateNetwork != nil {
		progress("creating the network")
		e.backend.network, err = e.Target.Service.CreateNetwork(e.ctx, forwarder.Config(), e.ID)
	}
	return err
}

// watchForStall ends the run if a stand-in leaves a call unanswered for too long. The waits for the
// controller would otherwise run out meanwhile, and blame it.
func watchForStall(standIn http.Handler, name, log string, limit time.Duration, fail func(*report.Diagnosis)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stalled := time.AfterFunc(limit, func() {
			fail(&report.Diagnosis{Summary: fmt.Sprintf("the stand-in for AWS has failed: %s left a call unanswered for %s", name, limit), Log: log})
		})
		defer stalled.Stop()
		standIn.ServeHTTP(w, r)
	})
}
