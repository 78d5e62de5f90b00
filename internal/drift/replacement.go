package drift

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// creationIn returns the call by which the controller first made the resource, or nil.
func creationIn(kind string, calls []*gateway.Call) *gateway.Call {
	writes := acceptedWrites(calls)
	if len(writes) == 0 {
		return nil
	}
	return creationAmong(writes, kind)
}

// deletionsIn returns the calls, of any caller, by which AWS deleted what creation has made.
func deletionsIn(kind string, creation *gateway.Call, calls []*gateway.Call) []*gateway.Call {
	return callsWhere(calls, func(call *gateway.Call) bool {
		return creation != nil && call.Sequence > creation.Sequence && call.Error == "" && cloud.Undoes(call.Action, creation.Action, kind)
	})
}

// sinceApplied leaves out the calls about an earlier custom resource of the same name.
func (r *Resource) sinceApplied(calls []*gateway.Call) []*gateway.Call {
	return callsWhere(calls, func(call *gateway.Call) bool { return call.Sequence > r.appliedAt })
}

// destruction returns a failure if the controller has deleted the AWS resource of a custom resource that is to stay.
// What it makes in its place has lost the data and the id of the first, however well it fits the spec.
func (r *Resource) destruction(calls []*gateway.Call) *Failure {
	own := r.sinceApplied(calls)
	// A controller may rightly take back a creation that it could not finish.
	couldNotFinish := !r.wasSynced && slices.ContainsFunc(byController(own), func(call *gateway.Call) bool {
		return call.Injected != "" || call.IsWrite() && call.Error != ""
	})
	deletions := byController(deletionsIn(r.kind, creationIn(r.kind, calls), own))
	if r.deleted || couldNotFinish || len(deletions) == 0 {
		return nil
	}
	action := deletions[0].Action
	return failf(Destroyed, "%s was not deleted, and the controller called %s", r, action).calling(action)
}

// duplication returns a failure if the controller has made a second AWS resource, although nobody has deleted the first.
func (r *Resource) duplication(calls []*gateway.Call) *Failure {
	own := r.sinceApplied(calls)
	first := creationIn(r.kind, own)
	if r.deletedInAWS || len(deletionsIn(r.kind, first, own)) > 0 || !createdAnother(r.kind, own) {
		return nil
	}
	return failf(Duplicated, "the controller made a second %s, and left the first in AWS: it called %s again", r.kind, first.Action).calling(first.Action)
}

// createdAnother reports whether the controller has repeated its creation, and AWS has answered with another resource.
func createdAnother(kind string, calls []*gateway.Call) bool {
	first := creationIn(kind, calls)
	if first == nil || !cloud.IsCreation(first.Action) {
		return false
	}
	ids := gateway.Identifiers(kind, first.Reply)
	isNew := func(id string) bool { return !slices.Contains(ids, id) }
	return slices.ContainsFunc(acceptedWrites(calls), func(call *gateway.Call) bool {
		return call.Action == first.Action && slices.ContainsFunc(gateway.Identifiers(kind, call.Reply), isNew)
	})
}

// sweepReplaced deletes in AWS what the controller has left behind when it made another resource, as after a new name.
func (f *Field) sweepReplaced(ctx context.Context) {
	if !createdAnother(f.kind, f.Calls()) {
		return
	}
	l, err := f.Life(ctx)
	if err != nil {
		f.trial.note(report.StepEvent, "%v", err)
		return
	}
	l.sweepAWS(ctx)
}
