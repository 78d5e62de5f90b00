package learn

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// errPanic marks an experiment that made the controller panic.
var errPanic = errors.New("the controller panicked")

// Panics ends an experiment as soon as the controller panics over its resource. A made-up value may lack
// what the controller takes for granted, and that must not end the run, nor cost it a time-out.
type Panics struct {
	// guarded is a set of *guardedRun.
	guarded sync.Map
}

type guardedRun struct {
	owns func(name string) bool
	stop context.CancelCauseFunc
}

// Report takes the name of the custom resource, from any goroutine.
func (p *Panics) Report(name, cause string) {
	for key := range p.guarded.Range {
		run := key.(*guardedRun)
		if run.owns(name) {
			run.stop(fmt.Errorf("%w: %s", errPanic, cause))
		}
	}
}

// guard calls run, and stops it with errPanic if the controller panics over a resource that it owns.
func (p *Panics) guard(ctx context.Context, owns func(name string) bool, run func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	key := &guardedRun{owns, stop}
	p.guarded.Store(key, nil)
	defer p.guarded.Delete(key)

	err := run(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
