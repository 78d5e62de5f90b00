package learn

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/ackdrift/ackdrift/internal/drift"
)

// errPanic marks an experiment that made the controller panic.
var errPanic = errors.New("the controller panicked")

// Panics ends an experiment as soon as the controller panics over its resource. A made-up value may lack
// what the controller takes for granted, and that must not end the run, nor cost it a time-out.
type Panics struct {
	mu      sync.Mutex
	running map[*drift.Trial]context.CancelCauseFunc
}

// Report takes the name of the custom resource, from any goroutine.
func (p *Panics) Report(name, cause string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for t, stop := range p.running {
		if t.Has(name) {
			stop(fmt.Errorf("%w: %s", errPanic, cause))
		}
	}
}

func (p *Panics) watch(t *drift.Trial, stop context.CancelCauseFunc) (forget func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running == nil {
		p.running = map[*drift.Trial]context.CancelCauseFunc{}
	}
	p.running[t] = stop
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.running, t)
	}
}

// experiment runs a trial, and then deletes its resources.
func (l *learner) experiment(ctx context.Context, id string, run func(context.Context, *drift.Trial) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t := l.engine.NewTrial(id)
	defer t.Close(ctx)
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer l.panics.watch(t, stop)()
	err := run(running, t)
	if running.Err() != nil {
		return context.Cause(running)
	}
	return err
}
