package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// sample is the spec that one or more manifests come to, and what happened when it was created.
type sample struct {
	resource
	manifests []*manifest
	// err is nil if the resource came to rest, and nothing went wrong on the way.
	err error
	// sent is the spec with its variables filled in, and calls are those about the resource.
	sent  object
	calls gateway.Calls
	// reported means that a failing scenario shows err.
	reported bool
	// shown has the names of the members in AWS's replies about the resource, in lower case.
	shown map[string]bool
}

// keepsWriting reports whether the resource became Synced, and the controller went on writing it all the same.
func (s *sample) keepsWriting() bool { return failsAs(s.err, verdict.Wrote) || isDroppedValue(s.err) }

// samplesOf lists a kind's samples in the order in which they were tried.
func (l *learner) samplesOf(kind string) []*sample {
	return slices.DeleteFunc(slices.Clone(l.samples), func(s *sample) bool { return s.kind != kind })
}

// tryManifests creates each manifest once. It goes in rounds, because a manifest needs the fixtures that it refers to.
func (l *learner) tryManifests(ctx context.Context) {
	l.defineFixture(secretFixture, resource{spec: object{"value": "not-a-real-secret"}})
	waiting, unresolved := l.resolveAll()
	for {
		var ready []*sample
		ready, waiting = partition(waiting, func(s *sample) bool { return l.missingFixture(s.spec) == "" })
		if len(ready) == 0 {
			break
		}
		inParallel(l.engine.Parallel, ready, func(s *sample) {
			l.opts.Progress("creating the " + s.kind + " of " + filepath.Base(s.manifests[0].position))
			l.trySample(ctx, s)
		})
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
		return cmp.Or(len(a.spec)-len(b.spec), strings.Compare(jsonOf(a.spec), jsonOf(b.spec)))
	})
	return resolved, unresolved
}

// trySample gives a sample the first form of its spec that any number of checks can create side by side.
func (l *learner) trySample(ctx context.Context, s *sample) {
	if hasUniqueVariable(s.spec) {
		l.trySpec(ctx, s, s.spec, 1)
		if renamed := withWantedSuffix(s.spec, s.err); renamed != nil {
			l.trySpec(ctx, s, renamed, 1)
		}
		return
	}
	original, unique := s.spec, l.madeUnique(s.resource)
	if unique != nil {
		l.trySpec(ctx, s, unique, 1)
		if s.err == nil {
			return
		}
	}
	l.trySpec(ctx, s, original, 2)
}

// trySpec creates some copies of a spec, and notes in the sample how that went.
func (l *learner) trySpec(ctx context.Context, s *sample, spec object, copies int) {
	s.spec = spec
	s.err = l.experiment(ctx, "learn "+s.kind, func(ctx context.Context, t *engine.Trial) error {
		first, err := l.createAtRest(ctx, t, s.resource)
		s.sent, s.calls = nil, nil
		if first != nil && first.Manifest != nil {
			s.sent, s.calls = ack.Object{Unstructured: first.Manifest}.Spec(), first.Calls()
		}
		if err != nil {
			return err
		}
		s.shown = memberNamesIn(first.LastRound)
		if copies == 1 {
			return nil
		}
		_, err = l.createAtRest(ctx, t, s.resource)
		if err != nil {
			// That is no fault of the controller's, so the failure is only quoted.
			return errors.New("each check needs one of its own, and a second cannot exist beside the first: " + err.Error())
		}
		return nil
	})
}

// manifestNotices says which manifests are no base, and have no failing scenario either. Those of a kind that share a cause share a notice.
func (l *learner) manifestNotices() []string {
	var notices []string
	_, failed := partition(l.samples, func(s *sample) bool { return s.err == nil || s.reported })
	for len(failed) > 0 {
		first := failed[0]
		var alike []*sample
		alike, failed = partition(failed, func(s *sample) bool { return s.failsLike(first) })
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

var (
	nameVariable   = variable(scenario.Name)
	uniqueVariable = regexp.MustCompile(`\$\{(name|port|priority)\}`)
	// nameParts are a prefix such as alias/, the name itself, and a suffix that tells the sort of resource.
	nameParts    = regexp.MustCompile(`^([a-z/]*/)?.*?(\.[a-z]+)?$`)
	wantedSuffix = regexp.MustCompile(`(?i)end(?:s|ing)? (?:with|in) (?:the )?["']?(\.[a-z]+)`)
)

// hasUniqueVariable reports whether any two resources that are made from a spec differ.
func hasUniqueVariable(spec object) bool { return uniqueVariable.MatchString(jsonOf(spec)) }

// uniqueName puts ${name} in the place of a name, and keeps the parts that AWS may insist on.
func uniqueName(name string) string {
	return nameParts.ReplaceAllString(name, "${1}$${name}${2}")
}

// withWantedSuffix gives a spec's name the suffix that AWS asked for in a refusal, as it does for a FIFO queue.
// It returns nil if AWS asked for none.
func withWantedSuffix(spec object, refusal error) object {
	match := wantedSuffix.FindStringSubmatch(fmt.Sprint(refusal))
	if match == nil {
		return nil
	}
	for _, field := range sortedKeys(spec) {
		if spec[field] == nameVariable {
			spec = with(spec, field, nameVariable+match[1])
		}
	}
	return spec
}

// madeUnique puts ${name} into what identifies a resource that has no name: an immutable URL or suffix.
// It returns nil if there is no such field.
func (l *learner) madeUnique(r resource) object {
	kind := l.Kinds[r.kind]
	for _, field := range kind.Fields() {
		if !kind.Is(ack.Immutable, field) && !kind.Is(ack.Unique, field) {
			continue
		}
		text, _ := r.spec[field].(string)
		if strings.Contains(text, "://") {
			return with(r.spec, field, strings.Replace(text, "://", "://"+nameVariable+".", 1))
		}
		if endsIn(field, "suffix", "name") && (text == "" || kind.Is(ack.Unique, field)) {
			return with(r.spec, field, nameVariable)
		}
	}
	return nil
}
