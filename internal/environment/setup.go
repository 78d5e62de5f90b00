package environment

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/gates"
)

// maxSilence is the longest that a running controller may take to become ready, or to write its first status.
const maxSilence = time.Minute

// Up does side by side what does not depend on each other, and then deploys the controller. A failure ends Context.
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

func (e *Environment) binary() string { return filepath.Join(e.home.Dir, "controller") }

func (e *Environment) build(progress func(string)) (string, error) {
	// The gates depend on the runtime's source, which a build has just fetched.
	defer e.chooseGates()
	defer e.noteVersions()
	if e.opts.ControllerImage != "" {
		return "prebuilt, " + e.opts.ControllerImage, nil
	}
	return build(e.ctx, e.Target.Source, deployer.Platform(e.cluster.Mode), e.binary(), progress)
}

func build(ctx context.Context, source controller.Source, platform controller.Platform, path string, progress func(string)) (string, error) {
	compiled, err := source.Build(ctx, platform, path, progress)
	name := source.String()
	if source.Runtime != nil {
		name += " with " + source.Runtime.String()
	}
	if !compiled && err == nil {
		return name + ", from the cache", nil
	}
	return name, err
}

func (e *Environment) startCluster(progress func(string)) (string, error) {
	err := e.cluster.Up(e.ctx, progress)
	if err == nil {
		progress("installing the CRDs and RBAC")
		err = e.cluster.Install(e.ctx, e.Target.Manifests)
	}
	return e.cluster.Mode + ", " + e.cluster.Why, err
}

func (e *Environment) chooseGates() {
	// The emulator's service is known to name its resource in every call, and a command has no barrier.
	attribute := e.opts.Exec == "" && e.Target.Service.NewEmulator == nil && !slices.ContainsFunc(e.opts.ControllerArgs, enablesCARM)
	e.gates = gates.Choose(e.opts.UserGates, e.Target.Source.RuntimeLacks(e.ctx, gates.Known), attribute)
	if _, named := e.gates.Named[gates.IgnoreFieldDrift]; !named {
		e.Notice("the controller's runtime has no feature gate IgnoreFieldDrift, so the specs that need it are skipped")
	}
}

// enablesCARM reports whether an argument may turn on what the controller refuses to run beside IAMRoleSelector.
func enablesCARM(arg string) bool {
	return strings.HasPrefix(arg, "--enable-carm") && arg != "--enable-carm=false"
}

func (e *Environment) deploy(progress func(string)) (string, error) {
	progress("starting the controller")
	err := e.openGateway()
	if err != nil {
		return "", err
	}
	e.controller, err = e.cluster.Deploy(e.ctx, deployer.Plan{
		Manifests: e.Target.Manifests, Settings: e.settings(), Binary: e.binary(), Image: e.opts.ControllerImage,
		Artifacts: e.folder.Dir, Redactor: e.redactor, ReadyTimeout: min(e.opts.WaitTimeout*2/3, maxSilence),
		WaitTimeout: e.opts.WaitTimeout, Fail: e.Fail,
	})
	return e.gates.String(), err
}

func (e *Environment) openGateway() (err error) {
	if e.journal, err = e.folder.Journal(); err != nil {
		return err
	}
	listener, endpoint, err := e.cluster.ListenGateway(e.ctx)
	if err != nil {
		return err
	}
	e.endpoint = endpoint
	e.gateway = gateway.Start(listener, gateway.Options{
		Service: e.Target.Service.Service, Region: e.backend.region, Backend: e.backend.handler, AnyService: e.backend.anyService,
		Journal: e.journal, Redactor: e.redactor, ReadLag: e.opts.AWSReadLag,
	})
	return nil
}

func (e *Environment) settings() controller.Settings {
	s := controller.Settings{
		Gates: e.gates.Named, Region: e.backend.region, Endpoint: e.endpoint, Keys: e.gateway.Keys(gateway.Controller),
		WatchNamespace: strings.Join(e.watched(), ","), Tag: e.backend.controllerTag, LogLevel: e.opts.ControllerLogLevel, Args: e.opts.ControllerArgs,
		// Each spec in flight holds one worker at the gateway, and fixtures need some too.
		Workers: 2*e.opts.Parallel + 8,
	}
	// Without the gate no annotation brings a reconcile.
	if e.opts.Exec == "" && !e.gates.Named[gates.IgnoreFieldDrift] {
		s.ResyncSeconds = 1
	}
	return s
}

// watched lists the namespaces that the controller watches. An empty name stands for all.
func (e *Environment) watched() []string {
	if e.opts.Exec != "" {
		return []string{""}
	}
	return []string{e.cluster.Namespace(), e.cluster.RetainingNamespace()}
}
