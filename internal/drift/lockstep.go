package drift

import (
	"context"
	"maps"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/gates"
)

const pokeAnnotation = "ackdrift.dev/poke"

// lockstep is a trial's grip on the controller.
//
// One object's reconciles never overlap, and each ends by writing the conditions. So while one of
// its calls is held, all earlier reconciles have ended, and conditions that are cleared then can be
// restored by this reconcile alone. A call that arrives after they are back begins the next one,
// and stays held. Between two rounds the controller therefore does nothing to the resource in AWS.
type lockstep struct {
	subjects []string // the last is current: a resource that is created again can get another
	hold     *gateway.Hold
	next     *gateway.Turn // the first call of the next reconcile, if it has arrived
	due      bool          // a change has asked for a reconcile already
	inStep   bool          // the hold has seen a reconcile end, so its next call opens one
	rounds   int
	// The journal's sequence numbers at the end of the last round, and at the last Mark.
	position, mark int64
}

func (l *lockstep) release() {
	if l.hold != nil {
		l.hold.Release()
		l.next, l.inStep = nil, false
	}
}

// grip holds the calls about the resource's present ARN.
func (t *Trial) grip() {
	subject := t.engine.Service.Subject(t.object.arn())
	if !slices.Contains(t.lock.subjects, subject) {
		t.lock.release()
		t.lock.subjects, t.lock.hold = append(t.lock.subjects, subject), t.engine.Gateway.Hold(subject)
	}
}

// round lets exactly one reconcile through, and returns the journal's calls since the last round.
func (t *Trial) round() []*gateway.Call {
	if t.Failed() {
		return nil
	}
	ctx, cancel := t.deadline()
	defer cancel()
	t.lock.rounds++
	if turn := t.firstCall(ctx); turn != nil {
		t.runReconcile(ctx, turn)
	}
	if t.Failed() {
		return nil
	}
	t.lock.inStep = true
	t.grip()
	calls := t.calls(t.lock.position)
	if len(calls) > 0 {
		t.lock.position = calls[len(calls)-1].Sequence
	}
	return calls
}

// firstCall waits for a reconcile to reach the gateway, and asks for one if none is on its way.
// With the gate off no annotation has that effect, and the short resync period brings it.
func (t *Trial) firstCall(ctx context.Context) *gateway.Turn {
	l := &t.lock
	if turn := l.next; turn != nil {
		l.next = nil
		return turn
	}
	select {
	case turn := <-l.hold.Waiting():
		return turn
	default:
	}
	if !l.due && t.engine.Gates[gates.IgnoreFieldDrift] {
		value := strconv.Itoa(l.rounds)
		_, err := t.object.patch(ctx, patch{Metadata: metadataPatch{
			Annotations:   map[string]*string{pokeAnnotation: &value},
			ManagedFields: []struct{}{{}}, // they are a third of the API server's work in a run
		}})
		if !t.ok(Broken, err) {
			return nil
		}
	}
	select {
	case turn := <-l.hold.Waiting():
		return turn
	case <-ctx.Done():
		t.noReconcile("made no AWS call about")
		return nil
	}
}

// runReconcile admits calls, starting with turn, until the reconcile that made it has ended.
func (t *Trial) runReconcile(ctx context.Context, turn *gateway.Turn) {
	o := t.object
	cleared, err := o.patch(ctx, patch{Status: &statusPatch{}}, "status")
	if !t.ok(Broken, err) {
		return
	}
	ended := func(s state) bool {
		order, err := resourceversion.CompareResourceVersion(s.GetResourceVersion(), cleared.GetResourceVersion())
		if err != nil || order <= 0 || len(s.conditions()) == 0 {
			return false
		}
		// A reconcile that writes to the spec brings the next one by itself.
		o.seen, t.lock.due = s, s.GetGeneration() != cleared.GetGeneration()
		return true
	}
	opening := turn.Action
	for turn.Admit(); ; {
		cached, exists, changed := o.watch.Get(o.key)
		if exists && ended(state{cached}) {
			return
		}
		select {
		case <-changed:
		case turn = <-t.lock.hold.Waiting():
			// ACK's runtime opens every reconcile with the same read, so any other call is this one's.
			// Else the cache may be behind, and only the API server can say whose call it is.
			if !t.lock.inStep || turn.Action == opening {
				live, err := o.client.Get(ctx, t.name, metav1.GetOptions{})
				if ctx.Err() == nil && !t.ok(Broken, err) {
					return
				}
				if err == nil && ended(state{live}) {
					t.lock.next = turn
					return
				}
			}
			turn.Admit()
		case <-ctx.Done():
			t.noReconcile("did not finish reconciling")
			return
		}
	}
}

func (t *Trial) noReconcile(what string) {
	seen := t.object.seen
	if cached, exists, _ := t.object.watch.Get(t.object.key); exists {
		seen = state{cached}
	}
	t.Failf(NoReconcile, "no reconcile, so no verdict: within %s the controller %s %s; last seen: %s",
		t.engine.Wait, what, t.record.Resource, seen)
}

// triggers reports whether the change from the last seen state makes the controller reconcile.
func (t *Trial) triggers(changed state) bool {
	before, after := t.object.seen.GetAnnotations(), changed.GetAnnotations()
	return changed.GetGeneration() != t.object.seen.GetGeneration() || !maps.Equal(before, after)
}
