package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Panics hands a panic that the controller has recovered from to the trial whose resource caused it.
// The zero value is ready for use, by any number of engines.
type Panics struct {
	// catchers has a context.CancelCauseFunc for each name. It keeps them, since the controller
	// goes on panicking over a resource that it then cannot delete.
	catchers sync.Map
}

// panicError is the cause with which a panic stops a script.
type panicError struct {
	name  string
	cause report.Panic
}

func (e panicError) Error() string { return "the controller panicked: " + e.cause.String() }

// Report takes the name of the custom resource, from any goroutine. It returns false if no trial expects a panic over that.
func (p *Panics) Report(name string, cause report.Panic) (caught bool) {
	stop, caught := p.catchers.Load(name)
	if caught {
		stop.(context.CancelCauseFunc)(panicError{name, cause})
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
	panicked, caught := errors.AsType[panicError](context.Cause(ctx))
	if !caught {
		return err
	}
	failure := verdict.Failf(verdict.Panicked, "%s", panicked.Error())
	i := slices.IndexFunc(t.resources, func(r *Resource) bool { return r.Name == panicked.name })
	if i < 0 {
		return failure // It is that of the trial which has started this one.
	}
	failure = failure.At(func() report.Scene {
		r := t.resources[i]
		// The reconcile that panicked has no step yet.
		if !r.Deleted {
			r.did(report.Step{Verb: report.Reconcile})
		}
		scene := r.scene()
		scene.Panic = report.Panic{Value: t.Engine.Gateway.HideText(panicked.cause.Value), Site: panicked.cause.Site}
		return scene
	})
	return cmp.Or(t.incompleteReply(failure), failure)
}

// incompleteReply blames the stand-in for a panic over its last reply about a resource, or returns nil.
// A controller may count on all that AWS's model requires, which moto can lack, and on what AWS always fills in, which the store does not know.
func (t *Trial) incompleteReply(panicked *verdict.Failure) *verdict.Failure {
	for _, r := range t.resources {
		calls := r.Calls().ByController()
		if len(calls) == 0 || len(calls.Injected()) > 0 || calls[len(calls)-1].Error != "" {
			continue
		}
		last := calls[len(calls)-1]
		operation := t.Engine.Service.Model().Operations[last.Action]
		switch name := t.Engine.Backend.Name; {
		case operation == nil:
		case name == cloud.Moto && errors.Is(operation.Output.Shape.Check(last.Reply), model.ErrRequired),
			name == cloud.Store && !r.WasSynced && r.AppliedAt == 0 && strings.Contains(panicked.Text(), "nil pointer"):
			return verdict.Failf(verdict.NotEmulated, "the reply to %s lacks something that AWS's may have, and %s", last.Action, panicked.Text()).Calling(last.Action)
		}
	}
	return nil
}
