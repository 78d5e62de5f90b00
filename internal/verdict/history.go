package verdict

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// History is what has been seen of one resource, through any number of custom resources of one name.
type History struct {
	Kind *ack.Kind
	Name string
	// Seen is the version that ended the last reconcile, or that the tester has written since. A deletion leaves it as it is.
	Seen ack.Object
	// LastRound has the controller's calls in the last reconcile.
	LastRound gateway.Calls
	// AppliedAt is the sequence number of the last call about an earlier custom resource of the name.
	AppliedAt int64
	// Terminal is the last such condition that was not expected.
	Terminal ack.Condition
	// WasSynced means that some reconcile has left it so, and Failing that the last one failed without a word, so that Seen is from before it.
	WasSynced, Failing bool
	// Deleted means that the tester has deleted the custom resource, and DeletedInAWS that it has deleted what that stands for.
	Deleted, DeletedInAWS bool
}

// String gives KIND/NAME.
func (h *History) String() string { return h.Kind.Name + "/" + h.Name }

// Synced reports whether the last reconcile has left the resource so.
func (h *History) Synced() bool { return h.Seen.Synced() && !h.Failing }

// AtRest reports whether the last reconcile wrote nothing, and left the resource Synced.
func (h *History) AtRest() bool { return h.Synced() && !h.LastRound.Wrote() }

// Failure returns nil if nothing went wrong in the resource's whole life, given all the calls about it. A cause comes before its effects.
func (h *History) Failure(calls gateway.Calls) *Failure {
	switch refusal := Refusal(h.Kind, calls); {
	case refusal != nil:
		return refusal
	case h.Terminal.Holds():
		return Failf(Terminal, "%s went Terminal: %s", h, document.OneLine(h.Terminal.Message))
	case !h.Synced():
		return h.NotSynced()
	case h.Deleted:
		return nil
	default:
		return cmp.Or(NeedlessWrite(h.LastRound), h.duplication(calls))
	}
}

// NotSynced is the failure of a resource that should be.
func (h *History) NotSynced() *Failure {
	if h.Seen.Synced() {
		return Failf(NotSynced, "the reconciles of %s fail, and leave its status as it was", h)
	}
	return Failf(NotSynced, "%s is not Synced: %s", h, h.Seen)
}

// NeedlessWrite returns a failure if the controller made a write among calls, and otherwise nil.
func NeedlessWrite(calls gateway.Calls) *Failure {
	writes := calls.Writes()
	if len(writes) == 0 {
		return nil
	}
	return Failf(Wrote, "the controller had nothing to change, and called %s", writes).Calling(writes.Actions()...)
}

// Destruction returns a failure if the controller has deleted the AWS resource of a custom resource that is to stay.
// What it makes in its place has lost the data and the id of the first, however well it fits the spec.
func (h *History) Destruction(calls gateway.Calls) *Failure {
	own := calls.After(h.AppliedAt).ByController()
	// A controller may rightly take back a creation that it could not finish.
	couldNotFinish := !h.WasSynced && slices.ContainsFunc(own, func(call *gateway.Call) bool {
		return call.Injected != "" || call.IsWrite() && call.Error != ""
	})
	deletions := Deletions(h.Kind, Creation(h.Kind, calls), own)
	if h.Deleted || couldNotFinish || len(deletions) == 0 {
		return nil
	}
	action := deletions[0].Action
	return Failf(Destroyed, "%s was not deleted, and the controller called %s", h, action).Calling(action)
}

func (h *History) duplication(calls gateway.Calls) *Failure {
	own := calls.After(h.AppliedAt)
	if h.DeletedInAWS || !LeftFirstBehind(h.Kind, own) {
		return nil
	}
	action := Creation(h.Kind, own).Action
	return Failf(Duplicated, "the controller made a second %s, and left the first in AWS: it called %s again", h.Kind, action).Calling(action)
}

// Creation returns the call by which the controller first made the resource, or nil if it has written nothing.
// A controller may prepare something before that. If the kind knows none of the writes, it is the first.
func Creation(kind *ack.Kind, calls gateway.Calls) *gateway.Call {
	writes := calls.Writes().Accepted()
	if len(writes) == 0 {
		return nil
	}
	return writes[max(0, slices.IndexFunc(writes, func(call *gateway.Call) bool { return kind.Creates(call.Action) }))]
}

// Deletions returns the calls, of any caller, by which AWS deleted what creation has made. An operation that
// also creates or updates, as Route 53's ChangeResourceRecordSets does, says nothing by its name.
func Deletions(kind *ack.Kind, creation *gateway.Call, calls gateway.Calls) gateway.Calls {
	if creation == nil {
		return nil
	}
	return calls.After(creation.Sequence).Accepted().Where(func(call *gateway.Call) bool {
		return call.Action != creation.Action && !strings.HasPrefix(call.Action, "Update") && kind.Deletes(call.Action, creation.Action)
	})
}

// CreatedAnother reports whether the controller has repeated its creation, with another resource as the result.
// That goes by the ids in the replies or, if those have none, in the inputs. The same id under another parent is another resource.
func CreatedAnother(kind *ack.Kind, calls gateway.Calls) bool {
	first := Creation(kind, calls)
	if first == nil || !kind.Creates(first.Action) && !cloud.IsCreation(first.Action) {
		return false
	}
	idsOf := func(call *gateway.Call) []string {
		ids := kind.IDsInReply(call.Reply)
		if len(ids) == 0 {
			ids = kind.IDsIn(call.Parameters)
		}
		for _, read := range calls.Reads() {
			for _, leaf := range document.Leaves(read.Parameters) {
				if parent, sent := call.Parameters[leaf.Key()].(string); sent && slices.Contains(kind.Values(ack.Read), read.Action) {
					ids = append(ids, parent)
				}
			}
		}
		return ids
	}
	known := sync.OnceValue(func() []string { return idsOf(first) })
	isNew := func(id string) bool { return !slices.Contains(known(), id) }
	return slices.ContainsFunc(calls.Writes().Accepted(), func(call *gateway.Call) bool {
		return call != first && call.Action == first.Action && slices.ContainsFunc(idsOf(call), isNew)
	})
}

// LeftFirstBehind reports whether the controller has created another resource, and nobody has deleted the first.
func LeftFirstBehind(kind *ack.Kind, calls gateway.Calls) bool {
	return CreatedAnother(kind, calls) && len(Deletions(kind, Creation(kind, calls), calls)) == 0
}

// maxNotFound is how often in a row a controller may be told that a resource is gone, before it is plain that it will not let go.
const maxNotFound = 5

// DeletionFailed reports whether the calls since a deletion was asked for show a failure that waiting does not mend.
func DeletionFailed(kind *ack.Kind, before, since gateway.Calls) bool {
	if keepsFindingNothing(kind, since.ByController()) {
		return true
	}
	// A reconcile that began before the deletion may still create, or repeat once a write that AWS was refusing already.
	repeatable := RefusedWrites(kind, before).Actions()
	for _, call := range since.Writes() {
		got := AnswerTo(call, kind)
		if got == Accepted || got == Unavailable || got == Injected || kind.Creates(call.Action) {
			continue
		}
		if !slices.Contains(repeatable, call.Action) {
			return true
		}
		repeatable = nil
	}
	return false
}

func keepsFindingNothing(kind *ack.Kind, calls gateway.Calls) bool {
	if len(calls) < maxNotFound {
		return false
	}
	last := calls[len(calls)-maxNotFound:]
	return !slices.ContainsFunc(last, func(call *gateway.Call) bool {
		return call.Action != last[0].Action || !kind.IsNotFound(call.Code(), call.Message())
	})
}
