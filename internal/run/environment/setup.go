package environment

import (
	"context"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/barrier"
)

// maxReadyTimeout is the longest that a running controller may take to become ready, or to write its first status.
const maxReadyTimeout = time.Minute

// Up builds the controller, prepares AWS and starts the cluster side by side, and then deploys the controller.
// A failure ends Context.
func (e *Environment) Up() {
	if e.ctx.Err() != nil {
		return
	}
	var phases sync.WaitGroup
	phases.Go(func() { e.Phase("build", e.build) })
	phases.Go(func() { e.Phase("aws", e.connect) })
	phases.Go(func() { e.Phase("cluster", e.startCluster) })
	phases.Wait()
	if e.ctx.Err() == nil {
		e.Phase("deploy", e.deploy)
	}
}

func (e *Environment) binary() string { return filepath.Join(e.runDir.Dir, "controller") }

func (e *Environment) build(progress func(string)) (detail string, err error) {
	if e.opts.ControllerImage != "" {
		detail = "prebuilt, " + e.opts.ControllerImage
	} else {
		detail, err = compile(e.ctx, e.Target.Source, deployer.Platform(e.cluster.Mode), e.binary(), progress)
	}
	// Both of these read the runtime's source, which the build has just fetched.
	e.noteVersions()
	e.chooseGates()
	return detail, err
}

// compile builds the controller at path, and returns a few words for the status line.
func compile(ctx context.Context, source controller.Source, platform controller.Platform, path string, progress func(string)) (string, error) {
	compiled, err := source.Build(ctx, platform, path, progress)
	detail := source.String()
	if source.Runtime != nil {
		detail += " with " + source.Runtime.String()
	}
	if err == nil && !compiled {
		detail += ", from the cache"
	}
	return detail, err
}

func (e *Environment) startCluster(progress func(string)) (string, error) {
	err := e.cluster.Up(e.ctx, progress)
	if err == nil {
		progress("installing the CRDs and RBAC")
		err = e.cluster.Install(e.ctx, e.Target.Manifests)
	}
	return e.cluster.Mode + ", " + e.cluster.Why, err
}

func (e *Environment) deploy(progress func(string)) (string, error) {
	progress("starting the controller")
	err := e.openGateway()
	if err != nil {
		return "", err
	}
	plan := deployer.Plan{
		Manifests:    e.Target.Manifests,
		Settings:     e.controllerSettings(),
		Binary:       e.binary(),
		Image:        e.opts.ControllerImage,
		Artifacts:    e.folder.Dir,
		Redactor:     e.redactor,
		Service:      e.Target.Service.Model(),
		ReadyTimeout: e.readyTimeout(),
		WaitTimeout:  e.opts.WaitTimeout,
		Fail:         e.Fail,
	}
	if e.proxy != nil {
		plan.APIServer = e.proxy.Cluster(e.gatewayURL)
	}
	e.controller, err = e.cluster.Deploy(e.ctx, plan)
	if e.controller != nil {
		e.controller.Logbook.DivertPanics(e.panics.Report)
	}
	return e.gates.String(), err
}

// readyTimeout is shorter than a spec's wait, so that a silent controller is diagnosed before any spec times out.
func (e *Environment) readyTimeout() time.Duration {
	return min(e.opts.WaitTimeout*2/3, maxReadyTimeout)
}

func (e *Environment) openGateway() (err error) {
	e.journal, err = e.folder.Journal()
	if err != nil {
		return err
	}
	listener, url, err := e.cluster.ListenGateway(e.ctx)
	if err != nil {
		return err
	}
	e.gatewayURL = url
	// A command has no barrier.
	if e.opts.Exec == "" {
		e.proxy, listener, err = barrier.StartProxy(listener, e.cluster.API.Config)
		if err != nil {
			return err
		}
	}
	first, others := e.backends[0], map[string]http.Handler{}
	for _, other := range e.backends[1:] {
		others[other.Name] = other.handler
	}
	e.gateway = gateway.Start(listener, gateway.Options{
		Service: e.Target.Service.Service, Region: first.Region, Backend: first.handler, Others: others, AnyService: first.anyService,
		Journal: e.journal, Redactor: e.redactor, ReadLag: e.opts.AWSReadLag,
	})
	return nil
}

func (e *Environment) controllerSettings() controller.Settings {
	resync, _ := e.resyncPeriods()
	return controller.Settings{
		Gates:          e.gates.Named,
		Region:         e.backends[0].Region,
		Endpoint:       e.gatewayURL,
		Keys:           e.gateway.Keys(gateway.Controller),
		WatchNamespace: strings.Join(e.watchedNamespaces(), ","),
		Tag:            e.backends[0].controllerTag,
		LogLevel:       e.opts.ControllerLogLevel,
		Resync:         resync,
		Kinds:          slices.Sorted(maps.Keys(e.Target.Kinds)),
		Args:           slices.Concat(e.ownArguments(), e.opts.ControllerArgs),
		Workers:        e.workers(),
	}
}

// ownArguments turns off the reconciler of FieldExports, of which no spec has any. It reads each resource
// again after every change, which costs time, and looks to the barrier like the start of a reconcile.
func (e *Environment) ownArguments() []string {
	const flag = "enable-field-export-reconciler"
	if e.opts.Exec != "" || !e.Target.Source.RuntimeHasFlag(e.ctx, flag) {
		return nil
	}
	return []string{"--" + flag + "=false"}
}

// workers is enough for each spec in flight to hold one at the gateway, and for the fixtures.
func (e *Environment) workers() int { return 2*e.opts.Parallel + 8 }

// watchedNamespaces lists the namespaces that the controller watches. An empty name stands for all.
func (e *Environment) watchedNamespaces() []string {
	if e.opts.Exec != "" {
		return []string{""}
	}
	return []string{e.cluster.Namespace(), e.cluster.RetainingNamespace()}
}

func (e *Environment) chooseGates() {
	lacking := e.Target.Source.RuntimeLacks(e.ctx, gates.Known)
	e.gates = gates.Choose(e.opts.UserGates, lacking, e.wantsRoles())
	if _, named := e.gates.Named[gates.IgnoreFieldDrift]; !named {
		e.Notice("the controller's runtime has no feature gate IgnoreFieldDrift, so the specs that need it are skipped")
	}
}

// wantsRoles reports whether each resource should get a role of its own, by which the gateway attributes its calls.
func (e *Environment) wantsRoles() bool {
	switch {
	case e.opts.Exec != "":
		return false // A command has no barrier, so nothing depends on whose a call is.
	case e.Target.Service.NewEmulator != nil:
		return false // Such a service is known to name its resource in every call.
	default:
		return !slices.ContainsFunc(e.opts.ControllerArgs, enablesCARM)
	}
}

// enablesCARM reports whether an argument may turn on what the controller refuses to run beside IAMRoleSelector.
func enablesCARM(arg string) bool {
	return strings.HasPrefix(arg, "--enable-carm") && arg != "--enable-carm=false"
}
