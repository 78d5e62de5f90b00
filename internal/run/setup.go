package run

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/gates"
)

// setUp does side by side what does not depend on each other.
func (r *run) setUp() {
	var phases sync.WaitGroup
	phases.Go(func() { r.phase("build", r.build) })
	phases.Go(func() { r.phase("aws", r.connect) })
	phases.Go(func() { r.phase("cluster", r.up) })
	phases.Wait()
}

func (r *run) binary() string { return filepath.Join(r.home.Dir, "controller") }

func (r *run) build(progress func(string)) (string, error) {
	if r.opts.ControllerImage != "" {
		return "prebuilt, " + r.opts.ControllerImage, nil
	}
	return build(r.ctx, r.source, deployer.Platform(r.cluster.Mode), r.binary(), progress)
}

func build(ctx context.Context, source controller.Source, platform controller.Platform, path string, progress func(string)) (string, error) {
	compiled, err := source.Build(ctx, platform, path, progress)
	if !compiled && err == nil {
		return source.String() + ", from the cache", nil
	}
	return source.String(), err
}

func (r *run) up(progress func(string)) (string, error) {
	err := r.cluster.Up(r.ctx, progress)
	if err == nil {
		progress("installing the CRDs and RBAC")
		err = r.cluster.Install(r.ctx, r.manifests)
	}
	return r.cluster.Mode + ", " + r.cluster.Why, err
}

func (r *run) deploy() {
	r.phase("deploy", func(progress func(string)) (string, error) {
		progress("starting the controller")
		err := r.openGateway()
		if err != nil {
			return "", err
		}
		r.controller, err = r.cluster.Deploy(r.ctx, deployer.Plan{
			Manifests: r.manifests, Settings: r.settings(), Binary: r.binary(), Image: r.opts.ControllerImage,
			Artifacts: r.folder.Dir, Redactor: r.redactor, Patience: min(r.opts.WaitTimeout*2/3, maxSilence),
			WaitTimeout: r.opts.WaitTimeout, Fail: r.fail,
		})
		return r.opts.Gates.String(), err
	})
}

func (r *run) openGateway() (err error) {
	if r.journal, err = r.folder.Journal(); err != nil {
		return err
	}
	listener, endpoint, err := r.cluster.ListenGateway(r.ctx)
	if err != nil {
		return err
	}
	r.endpoint = endpoint
	r.gateway = gateway.Start(listener, gateway.Options{
		Service: r.service.Service, Region: r.backend.region, Backend: r.backend.handler, AnyService: r.backend.anyService,
		Journal: r.journal, Redactor: r.redactor, ReadLag: r.opts.AWSReadLag,
	})
	return nil
}

func (r *run) settings() controller.Settings {
	s := controller.Settings{
		Gates: r.opts.Gates, Region: r.backend.region, Endpoint: r.endpoint, Keys: r.gateway.Keys(gateway.Controller),
		WatchNamespace: r.watched(), Tag: r.backend.controllerTag, Args: r.opts.ControllerArgs,
		// Each spec in flight holds one worker at the gateway, and fixtures need some too.
		Workers: 2*r.opts.Parallel + 8,
	}
	// Without the gate no annotation brings a reconcile.
	if r.suite != nil && !r.opts.Gates[gates.IgnoreFieldDrift] {
		s.ResyncSeconds = 1
	}
	return s
}

// watched is the namespace that the controller watches, or empty for all.
func (r *run) watched() string {
	if r.suite == nil {
		return ""
	}
	return r.cluster.Namespace()
}

func (r *run) describe() string {
	if r.suite == nil {
		return "run " + r.id
	}
	return fmt.Sprintf("run %s, %d specs, seed %d", r.id, len(r.suite.IDs()), r.opts.Seed)
}
