package environment

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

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
