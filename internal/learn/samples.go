package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// sample is the spec that one or more manifests come to, and what happened when it was created.
type sample struct {
	resource
	manifests []*manifest
	// err is nil if the resource came to rest, and nothing went wrong on the way.
	err error
	// sent is the spec with its variables filled in, and calls are those about the resource.
	sent  document.Object
	calls gateway.Calls
	// reported means that a failing scenario shows err.
	reported bool
	// replies are those of its last reconcile.
	replies []document.Object
	// isShared means that it keeps being written, and that AWS takes a second such resource for the first.
	isShared bool
	// wasDeclined means that the controller went Terminal over it.
	wasDeclined bool
	// isRepair means that it is another sample, changed so that it comes to rest. That other one is replaced if it then needs no notice.
	isRepair, isReplaced bool
	// remedy says what has to change for that.
	remedy string
	// shown has the names of the members in AWS's replies about the resource, in lower case.
	shown map[string]bool
}

// keepsWriting reports whether the resource became Synced, and the controller went on writing it all the same.
func (s *sample) keepsWriting() bool {
	return verdict.FailsAs(s.err, verdict.Wrote) || isDroppedValue(s.err)
}

// samplesOf lists a kind's samples in the order in which they were tried.
func (l *learner) samplesOf(kind string) []*sample {
	return slices.DeleteFunc(slices.Clone(l.samples), func(s *sample) bool { return s.kind != kind })
}

// tryManifests creates each manifest once. It goes in rounds, because a manifest needs the fixtures that it refers to.
func (l *learner) tryManifests(ctx context.Context) {
	l.defineFixture(secretFixture, resource{spec: document.Object{"value": "not-a-real-secret"}})
	waiting, unresolved := l.resolveAll()
	for {
		var ready []*sample
		ready, waiting = xslices.Partition(waiting, func(s *sample) bool { return l.missingFixture(s.spec) == "" })
		if len(ready) == 0 {
			break
		}
		xslices.InParallel(l.engine.Parallel, ready, func(s *sample) {
			l.opts.Progress("creating the " + s.kind + " of " + filepath.Base(s.manifests[0].position))
			l.trySample(ctx, s)
		})
		ready = append(ready, l.repair(ctx, ready)...)
		for _, s := range ready {
			l.defineFixturesOf(s)
		}
		l.samples = append(l.samples, ready...)
	}
	for _, s := range waiting {
		s.err = fmt.Errorf("it needs ${%s.…}, and no manifest for that came to rest", l.missingFixture(s.spec))
	}
	l.samples = slices.Concat(l.samples, waiting, unresolved)
}

// resolveAll returns the distinct specs, the shortest first, and apart from them the manifests that come to none.
func (l *learner) resolveAll() (resolved, unresolved []*sample) {
	for _, m := range l.manifests {
		spec, err := l.resolve(m)
		own := &sample{resource: resource{m.kind, spec}, manifests: []*manifest{m}, err: err}
		twin := slices.IndexFunc(resolved, func(s *sample) bool { return s.equal(own.resource) })
		switch {
		case err != nil:
			unresolved = append(unresolved, own)
		case twin >= 0:
			resolved[twin].manifests = append(resolved[twin].manifests, m)
		default:
			resolved = append(resolved, own)
		}
	}
	slices.SortStableFunc(resolved, func(a, b *sample) int {
		return cmp.Or(len(a.spec)-len(b.spec), strings.Compare(document.JSON(a.spec), document.JSON(b.spec)))
	})
	return resolved, unresolved
}

// errShared marks a spec from which two resources cannot be made. That is no fault of the controller's.
var errShared = errors.New("each check needs one of its own")

// areOne reports whether two custom resources stand for the same one in AWS. Not every controller has the ARN in its usual place.
func areOne(a, b *engine.Resource) bool {
	if !a.WasApplied() || !b.WasApplied() {
		return false
	}
	if a.Seen.ARN() != "" {
		return a.Seen.ARN() == b.Seen.ARN()
	}
	first, second := verdict.Creation(a.Kind, a.Calls()), verdict.Creation(b.Kind, b.Calls())
	if first == nil || second == nil {
		return false
	}
	isAWSsChoice := func(id string) bool { return !slices.Contains(document.Texts(first.Parameters), id) }
	return slices.ContainsFunc(a.Kind.IDsInReply(first.Reply), isAWSsChoice) && document.Text(first.Reply) == document.Text(second.Reply)
}

// trySpec creates two resources from a spec, and notes in the sample how that went.
func (l *learner) trySpec(ctx context.Context, s *sample, spec document.Object) {
	s.spec = spec
	var first *engine.Resource
	s.err = l.experiment(ctx, "learn "+s.kind, func(ctx context.Context, t *engine.Trial) (err error) {
		first, err = l.createAtRest(ctx, t, s.resource)
		s.sent, s.calls, s.replies = nil, nil, nil
		if first != nil && first.Manifest != nil {
			s.sent, s.calls = ack.Object{Unstructured: first.Manifest}.Spec(), first.Calls()
			s.wasDeclined = first.WasApplied() && first.Seen.Terminal()
			for _, read := range first.LastRound.Reads() {
				s.replies = append(s.replies, read.Reply)
			}
		}
		// A scenario that shows the fault must not meet another's resource either.
		if s.isShared = false; verdict.FailsAs(err, verdict.Wrote) {
			second, _ := l.createAtRest(ctx, t, s.resource)
			s.isShared = second != nil && areOne(first, second)
		}
		if err != nil {
			return err
		}
		s.shown = memberNamesIn(first.LastRound)
		second, err := l.createAtRest(ctx, t, s.resource)
		switch {
		case err != nil:
			return fmt.Errorf("%w, and a second cannot exist beside the first: %s", errShared, err.Error())
		case areOne(first, second):
			return fmt.Errorf("%w, and AWS takes a second for the first", errShared)
		default:
			return nil
		}
	})
	// A stand-in that cannot delete a kind does not serve it.
	if s.err == nil && verdict.FailsAs(first.CleanUpError, verdict.NotEmulated) {
		s.err = first.CleanUpError
	}
}

// manifestNotices says which manifests are no base, and have no failing scenario either. Those of a kind that share a cause share a notice.
func (l *learner) manifestNotices() []string {
	var notices []string
	_, failed := xslices.Partition(l.samples, func(s *sample) bool { return s.err == nil || s.reported || s.isReplaced || l.isOthersBusiness(s) })
	for len(failed) > 0 {
		first := failed[0]
		var alike []*sample
		alike, failed = xslices.Partition(failed, func(s *sample) bool { return s.failsLike(first) })
		others := ""
		if len(alike) > 1 {
			others = fmt.Sprintf(", and %d more like it", len(alike)-1)
		}
		verdict := "nothing is learned from this " + first.kind
		if first.keepsWriting() {
			verdict = "this " + first.kind + " never comes to rest, so it gives only values"
		}
		notices = append(notices, fmt.Sprintf("%s%s: %s: %v", first.manifests[0].position, others, verdict, first.err))
	}
	return notices
}

// isOthersBusiness reports whether another stand-in's turn says all that there is to say of a sample's manifest.
func (l *learner) isOthersBusiness(s *sample) bool {
	if before := l.before.sampleLike(s); before != nil {
		return before.err == nil || before.reported
	}
	after := l.after.sampleLike(s)
	return after != nil && (after.err == nil && len(l.bases(s.kind)) == 0 || !verdict.BlamesController(s.err) || l.isItsOwnFault(s) && after.err != nil)
}

// sampleLike returns the learner's sample of the same manifest as another's, or nil. The learner may be nil too.
func (l *learner) sampleLike(other *sample) *sample {
	if l == nil {
		return nil
	}
	for _, s := range l.samples {
		if !s.isRepair && slices.Contains(s.manifests, other.manifests[0]) {
			return s
		}
	}
	return nil
}

// failsLike reports whether two samples of a kind have failed for one cause.
func (s *sample) failsLike(other *sample) bool {
	if s.kind != other.kind || s.err == nil || other.err == nil {
		return false
	}
	own, isFailure := errors.AsType[*verdict.Failure](s.err)
	others, otherIsFailure := errors.AsType[*verdict.Failure](other.err)
	if isFailure && otherIsFailure && own.Fails != verdict.BadScenario {
		return own.Cause().Covers(others.Cause())
	}
	return isDroppedValue(s.err) && isDroppedValue(other.err) || s.err.Error() == other.err.Error()
}
