package barrier

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// The controller's writes to the custom resource take their turns under these names, which no operation of AWS's has.
const (
	patchObject = "patch the object"
	patchStatus = "patch the status"
)

// progress is all that is known about the reconcile which is being let through.
//
// One object's reconciles never overlap. Each begins by reading the object, and nearly each ends by patching its status, even with an
// empty patch. One that does not, as when an adopted resource is not in AWS, is known to have ended only when the next has begun.
type progress struct {
	// openings are the reconcile's first turn and its first call to AWS, with either of which the next would open too.
	openings []*gateway.Turn
	// lastFailed means that its last call to AWS failed, and idle that it has done nothing for a while.
	lastFailed, idle bool
	// repeated means that it has seemed to start over once already, and has only read since.
	repeated bool
}

// next reports whether a turn opens the next reconcile. If not, it returns the progress once that turn has been let through.
// Reread means that the controller has read the object since the last turn.
func (p progress) next(turn *gateway.Turn, reread bool) (_ progress, opensNext bool) {
	seemsToStartOver := reread && slices.ContainsFunc(p.openings, func(opening *gateway.Turn) bool { return isRepeat(opening, turn) })
	// The object is also read to resolve another's reference to it, and a reconcile repeats its first read to fill in
	// defaults. The two can coincide, so a second sign is needed.
	if seemsToStartOver && (p.lastFailed || p.idle || p.repeated) {
		return p, true
	}
	isCall := func(turn *gateway.Turn) bool { return turn.Action != patchObject && turn.Action != patchStatus }
	if len(p.openings) == 0 || isCall(turn) && !slices.ContainsFunc(p.openings, isCall) {
		p.openings = append(p.openings, turn)
	}
	p.repeated = (p.repeated || seemsToStartOver) && cloud.IsRead(turn.Action)
	p.idle = false
	return p, false
}

// isRepeat does not compare the parameters of writes, which may have a new idempotency token each time.
func isRepeat(first, turn *gateway.Turn) bool {
	return first.Action == turn.Action && (!cloud.IsRead(turn.Action) || document.Equal(first.Parameters, turn.Parameters))
}
