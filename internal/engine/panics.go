package engine

import (
	"context"
	"errors"
	"sync"

	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Panics hands a panic that the controller has recovered from to the trial whose resource caused it.
// The zero value is ready for use, by any number of engines.
type Panics struct {
	// catchers has a context.CancelCauseFunc for each name. It keeps them, since the controller
	// goes on panicking over a resource that it then cannot delete.
	catchers sync.Map
}

// Report takes the name of the custom resource, from any goroutine. It returns false if no trial expects a panic over that.
func (p *Panics) Report(name, cause string) (caught bool) {
	stop, caught := p.catchers.Load(name)
	if caught {
		stop.(context.CancelCauseFunc)(verdict.Failf(verdict.Panicked, "the controller panicked: %s", cause))
	}
	return caught
}

// CatchPanic calls run, and stops it with a failure as soon as the controller panics over one of the trial's resources.
func (t *Trial) CatchPanic(ctx context.Context, run func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t.onPanic = stop
	for _, r := range t.resources {
		t.Engine.Panics.catchers.Store(r.Name, stop)
	}
	err := run(ctx)
	if failure, isFailure := errors.AsType[*verdict.Failure](context.Cause(ctx)); isFailure && failure.Fails == verdict.Panicked {
		return failure
	}
	return err
}

// catchPanicAgain is CatchPanic in a trial that has expected a panic before, and otherwise only calls run.
func (t *Trial) catchPanicAgain(ctx context.Context, run func(context.Context) error) error {
	if t.onPanic == nil {
		return run(ctx)
	}
	return t.CatchPanic(ctx, run)
}
