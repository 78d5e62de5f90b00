package drift

import (
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// progress is all that is known about the reconcile which is being let through.
//
// One object's reconciles never overlap, and each ends by writing the conditions. So while one of
// its calls is held, all earlier reconciles have ended, and conditions that are cleared then can be
// restored by this reconcile alone. A call that arrives after they are back opens the next one, and
// stays held. Between two rounds the controller therefore does nothing to the resource in AWS.
type progress struct {
	// opening is the action of the reconcile's first call.
	opening string
	// created means that one of its calls was a creation.
	created bool
	// clearedAt is the version of the object in which the conditions were cleared.
	clearedAt string

	// held is the action of the call that now waits, if one does.
	held string
	// version and hasConditions describe the object as it was last seen.
	version       string
	hasConditions bool
	// current means that the API server gave that version after the held call had arrived.
	// Otherwise it comes from the watch, which may be behind.
	current bool
}

// move is what to do next.
type move string

const (
	await     move = "await"      // Wait for a call, or for the object to change.
	admit     move = "admit"      // The held call is this reconcile's.
	askServer move = "ask-server" // Only the API server can say whose the held call is.
	finish    move = "finish"     // The reconcile has ended, and a held call is the next one's.
)

func (p progress) next() move {
	switch {
	case p.hasConditions && isLater(p.version, p.clearedAt):
		return finish
	case p.held == "":
		return await
	case p.current || !p.mayOpenNext(p.held):
		return admit
	default:
		return askServer
	}
}

// mayOpenNext reports whether a call could be the first of the next reconcile. ACK's runtime opens
// every reconcile of an existing resource with the same read, which saves asking about other calls.
func (p progress) mayOpenNext(action string) bool {
	return action == p.opening || p.created || !cloud.IsRead(p.opening)
}

// admitted is the progress once the held call has been let through.
func (p progress) admitted() progress {
	p.created = p.created || cloud.IsCreation(p.held)
	p.held = ""
	p.current = false
	return p
}

func isLater(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order > 0
}
