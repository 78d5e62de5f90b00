package environment

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/aws/network"
	"github.com/ackdrift/ackdrift/internal/aws/store"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/services"
)

// backend is what stands behind the gateway.
type backend struct {
	engine.Backend
	handler http.Handler
	// anyService says that the handler also takes calls to services other than the controller's.
	anyService bool
	// controllerTag is the KEY=VALUE, if any, that the controller must keep on what it creates.
	controllerTag string
	// cleanUp may be nil.
	cleanUp func(context.Context) error
}

// chooseBackends returns the value of --aws, or what auto comes to, if that can serve the service.
func chooseBackends(flags options.Flags, service services.Support, hasMoto bool) ([]string, error) {
	unguarded := flags.AWS == options.Account && service.NewGuard == nil
	switch {
	case flags.AWS == options.Auto && service.NewEmulator != nil:
		return []string{options.Emulator}, nil
	case flags.AWS == options.Auto && !store.Serves(service.Model()):
		return []string{options.Moto}, nil
	case flags.AWS == options.Auto && hasMoto:
		return []string{options.Moto, options.Store}, nil
	case flags.AWS == options.Auto:
		return []string{options.Store}, nil
	case flags.AWS == options.Store && !store.Serves(service.Model()):
		return nil, fmt.Errorf("--aws=store: %w; use --aws=moto", checkStore(service))
	case flags.AWS == options.Emulator && service.NewEmulator == nil:
		return nil, fmt.Errorf("--aws=emulator: the tester has no emulator of %s; use --aws=auto", service.Name)
	case unguarded && !flags.AWSUnguarded:
		return nil, fmt.Errorf("--aws=account: the tester has no rules for %s that keep a run to its own resources, or sweep them up; "+
			"use --aws=auto, or add --aws-unguarded in an account that holds nothing you need", service.Name)
	case unguarded && len(flags.AWSSubnets)+len(flags.AWSCertificates) > 0:
		return nil, fmt.Errorf("a run of %s has no network, so --aws-subnets and --aws-certificate-arns would do nothing", service.Name)
	}
	return []string{flags.AWS}, nil
}

func checkStore(service services.Support) error {
	if described := service.Model(); !store.Serves(described) {
		return fmt.Errorf("the store does not speak %s, the protocol of %s", described.Metadata.Protocols[0], service.Name)
	}
	return nil
}

// connect is the phase "aws". Each back end joins e.backends as soon as there is something to clean up, even if it then fails.
func (e *Environment) connect(progress func(string)) (string, error) {
	var details []string
	for _, name := range e.Target.Backends {
		detail, err := e.connectTo(name, progress)
		if details = append(details, detail); err != nil {
			return detail, err
		}
	}
	return strings.Join(details, ", and "), nil
}

func (e *Environment) connectTo(name string, progress func(string)) (string, error) {
	switch {
	case name == options.Emulator:
		return e.startEmulator()
	case name == options.Moto:
		return e.startMoto(progress)
	case name == options.Store:
		return "the store", e.createNetwork(e.addStandIn(name, store.New(e.Target.Service.Codec(), e.Target.StoreRules)), progress)
	case name == options.Endpoint:
		return e.connectEndpoint(progress)
	case e.unguarded():
		return e.connectUnguarded()
	default:
		return e.connectGuarded(progress)
	}
}

func (e *Environment) addStandIn(name string, handler http.Handler) *backend {
	added := &backend{Backend: engine.Backend{Name: name, Account: cloud.StandInAccount, Region: cloud.StandInRegion}, handler: handler, anyService: name != options.Emulator}
	e.backends = append(e.backends, added)
	return added
}

// endpointTimeout is for how long the stand-in of --aws=endpoint may accept no connection.
const endpointTimeout = 20 * time.Second

func (e *Environment) startEmulator() (string, error) {
	emulator := e.Target.Service.NewEmulator(cloud.StandInRegion)
	added := e.addStandIn(options.Emulator, emulator)
	added.Network = emulator.Network()
	added.DataPlane, _ = emulator.(cloud.DataPlane)
	added.cleanUp = func(context.Context) error {
		emulator.Close()
		return nil
	}
	return "the emulator", nil
}

func (e *Environment) startMoto(progress func(string)) (string, error) {
	progress("starting moto")
	server, err := moto.Start(e.ctx, moto.Config{Corrections: e.Target.Corrections, Artifacts: e.folder.Dir, Redactor: e.redactor, Fail: e.failWith})
	if err != nil {
		return "", err
	}
	e.versions.Moto = server.Version
	forwarder := server.Forwarder(e.ctx, e.Target.Service.Codec())
	return "moto " + server.Version, e.useForwarder(e.addStandIn(options.Moto, forwarder), forwarder, "moto", moto.Log, server.Stop, progress)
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
	return "the stand-in at " + url, e.useForwarder(e.addStandIn(options.Endpoint, forwarder), forwarder, url, "", stop, progress)
}

// useForwarder completes the back end of a stand-in in another process. A stall of it is diagnosed before the
// controller's silence would be. Teardown calls stop.
func (e *Environment) useForwarder(b *backend, forwarder *moto.Forwarder, name, log string, stop func() error, progress func(string)) error {
	b.cleanUp = func(context.Context) error {
		forwarder.Close()
		return stop()
	}
	// The stand-in may take long over its first call to each service, and nothing waits for the controller yet.
	err := e.createNetwork(b, progress)
	// A command may make calls that wait on purpose, and has no spec that a stall could fail.
	if e.opts.Exec == "" {
		b.handler = watchForStall(forwarder, name, log, e.readyTimeout()*9/10, e.failWith)
	}
	return err
}

// createNetwork makes in a stand-in what scenarios need before they start. The store has no EC2 for a service's own way of doing so.
func (e *Environment) createNetwork(b *backend, progress func(string)) (err error) {
	create := e.Target.Service.CreateNetwork
	if create == nil || b.Name == options.Store {
		if create = network.Create; !e.Target.NeedsNetwork {
			return nil
		}
	}
	progress("creating the network")
	b.Network, err = create(e.ctx, cloud.DirectConfig(b.handler), e.ID)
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
