package lab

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
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Sample is the spec that one or more manifests come to, and what happened when it was created.
type Sample struct {
	proposal.Resource
	Manifests []*manifest.Manifest
	// Err is nil if the resource came to rest, and nothing went wrong on the way.
	Err error
	// sent is the spec with its variables filled in, and calls are those about the resource.
	sent  document.Object
	calls gateway.Calls
	// Reported means that a failing scenario shows Err.
	Reported bool
	// replies are those of its last reconcile.
	replies []document.Object
	// isShared means that it keeps being written, and that AWS takes a second such resource for the first.
	isShared bool
	// wasDeclined means that the controller went Terminal over it.
	wasDeclined bool
	// isRepair means that it is another sample, changed so that it comes to rest. That other one is replaced if it then needs no notice.
	isRepair, isReplaced bool
	// Remedy says what has to change for that.
	Remedy string
	// shown has the names of the members in AWS's replies about the resource, in lower case.
	shown map[string]bool
}

// KeepsWriting reports whether the resource became Synced, and the controller went on writing it all the same.
func (s *Sample) KeepsWriting() bool {
	return verdict.FailsAs(s.Err, verdict.Wrote) || isDroppedValue(s.Err)
}

// SamplesOf lists a kind's samples in the order in which they were tried.
func (l *Lab) SamplesOf(kind string) []*Sample {
	return slices.DeleteFunc(slices.Clone(l.samples), func(s *Sample) bool { return s.Kind != kind })
}

// TryManifests creates each manifest once. It goes in rounds, because a manifest needs the fixtures that it refers to.
func (l *Lab) TryManifests(ctx context.Context) {
	l.defineFixture(values.SecretFixture, proposal.Resource{Spec: document.Object{"value": "not-a-real-secret"}})
	waiting, unresolved := l.resolveAll()
	for {
		var ready []*Sample
		ready, waiting = xslices.Partition(waiting, func(s *Sample) bool { return l.Writer.Fixtures.Missing(s.Spec) == "" })
		if len(ready) == 0 {
			break
		}
		xslices.InParallel(l.Engine.Parallel, ready, func(s *Sample) {
			l.progress("creating the " + s.Kind + " of " + filepath.Base(s.Manifests[0].Position))
			l.trySample(ctx, s)
		})
		ready = append(ready, l.repair(ctx, ready)...)
		for _, s := range ready {
			l.defineFixturesOf(s)
		}
		l.samples = append(l.samples, ready...)
	}
	for _, s := range waiting {
		s.Err = fmt.Errorf("it needs ${%s.…}, and no manifest for that came to rest", l.Writer.Fixtures.Missing(s.Spec))
	}
	l.samples = slices.Concat(l.samples, waiting, unresolved)
}

// resolveAll returns the distinct specs, the shortest first, and apart from them the manifests that come to none.
func (l *Lab) resolveAll() (resolved, unresolved []*Sample) {
	for _, m := range l.All {
		spec, err := l.Resolve(m, l.Source)
		own := &Sample{Resource: proposal.Resource{Kind: m.Kind, Spec: spec}, Manifests: []*manifest.Manifest{m}, Err: err}
		twin := slices.IndexFunc(resolved, func(s *Sample) bool { return s.Equal(own.Resource) })
		switch {
		case err != nil:
			unresolved = append(unresolved, own)
		case twin >= 0:
			resolved[twin].Manifests = append(resolved[twin].Manifests, m)
		default:
			resolved = append(resolved, own)
		}
	}
	slices.SortStableFunc(resolved, func(a, b *Sample) int {
		return cmp.Or(len(a.Spec)-len(b.Spec), strings.Compare(document.JSON(a.Spec), document.JSON(b.Spec)))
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

// TrySpec creates two resources from a spec, and notes in the sample how that went.
func (l *Lab) TrySpec(ctx context.Context, s *Sample, spec document.Object) {
	s.Spec = spec
	var first *engine.Resource
	s.Err = l.Experiment(ctx, "learn "+s.Kind, func(ctx context.Context, t *engine.Trial) (err error) {
		first, err = l.CreateAtRest(ctx, t, s.Resource)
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
			second, _ := l.CreateAtRest(ctx, t, s.Resource)
			s.isShared = second != nil && areOne(first, second)
		}
		if err != nil {
			return err
		}
		s.shown = memberNamesIn(first.LastRound)
		second, err := l.CreateAtRest(ctx, t, s.Resource)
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
	if s.Err == nil && verdict.FailsAs(first.CleanUpError, verdict.NotEmulated) {
		s.Err = first.CleanUpError
	}
}

// ManifestNotices says which manifests are no base, and have no failing scenario either. Those of a kind that share a cause share a notice.
func (l *Lab) ManifestNotices() []string {
	var notices []string
	_, failed := xslices.Partition(l.samples, func(s *Sample) bool { return s.Err == nil || s.Reported || s.isReplaced || l.IsOthersBusiness(s) })
	for len(failed) > 0 {
		first := failed[0]
		var alike []*Sample
		alike, failed = xslices.Partition(failed, func(s *Sample) bool { return s.FailsLike(first) })
		others := ""
		if len(alike) > 1 {
			others = fmt.Sprintf(", and %d more like it", len(alike)-1)
		}
		verdict := "nothing is learned from this " + first.Kind
		if first.KeepsWriting() {
			verdict = "this " + first.Kind + " never comes to rest, so it gives only values"
		}
		notices = append(notices, fmt.Sprintf("%s%s: %s: %v", first.Manifests[0].Position, others, verdict, first.Err))
	}
	return notices
}

// IsOthersBusiness reports whether another stand-in's turn says all that there is to say of a sample's manifest.
func (l *Lab) IsOthersBusiness(s *Sample) bool {
	if before := l.before.sampleLike(s); before != nil {
		return before.Err == nil || before.Reported
	}
	after := l.after.sampleLike(s)
	return after != nil && (after.Err == nil && len(l.Bases(s.Kind)) == 0 || !verdict.BlamesController(s.Err) || l.IsItsOwnFault(s) && after.Err != nil)
}

// sampleLike returns the lab's sample of the same manifest as another's, or nil. The lab may be nil too.
func (l *Lab) sampleLike(other *Sample) *Sample {
	if l == nil {
		return nil
	}
	for _, s := range l.samples {
		if !s.isRepair && slices.Contains(s.Manifests, other.Manifests[0]) {
			return s
		}
	}
	return nil
}

// FailsLike reports whether two samples of a kind have failed for one cause.
func (s *Sample) FailsLike(other *Sample) bool {
	if s.Kind != other.Kind || s.Err == nil || other.Err == nil {
		return false
	}
	own, isFailure := errors.AsType[*verdict.Failure](s.Err)
	others, otherIsFailure := errors.AsType[*verdict.Failure](other.Err)
	if isFailure && otherIsFailure && own.Fails != verdict.BadScenario {
		return own.Cause().Covers(others.Cause())
	}
	return isDroppedValue(s.Err) && isDroppedValue(other.Err) || s.Err.Error() == other.Err.Error()
}
