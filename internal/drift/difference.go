package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// Difference says how AWS differs from what the clean runs had for the same spec, or returns "".
func (l *Life) Difference(ctx context.Context) (string, error) {
	live, err := l.live(ctx)
	if err != nil {
		return "", err
	}
	if len(live) != 1 {
		return fmt.Sprintf("AWS has %d of it", len(live)), nil
	}
	difference, err := l.fieldDifference(ctx)
	if err != nil || difference != "" {
		return difference, err
	}
	return l.missingFact(ctx)
}

func (l *Life) fieldDifference(ctx context.Context) (string, error) {
	s := l.scenario
	if s.Field == "" {
		return "", nil
	}
	expected := s.Declared
	if l.edited {
		expected = s.Edit.Expect
	}
	want, err := l.value(expected)
	if err != nil {
		return "", err
	}
	got, err := l.observe(ctx, s.Observe, want.Equal)
	if err != nil || got.Equal(want) {
		return "", err
	}
	return fmt.Sprintf("AWS has %s for %s, not %s", got, s.Field, want), nil
}

// missingFact makes the controller's reads again. Only what two clean runs agree on can be expected of a third resource.
func (l *Life) missingFact(ctx context.Context) (string, error) {
	step := Creation
	if l.edited {
		step = Update
	}
	second := l.trial.cleanRun(ctx, cleanKey{scenario: l.scenario, second: true})
	if second.lastReads[step] == nil {
		return "", l.trial.failureOf(second)
	}
	agreed := factsIn(l.clean.lastReads[Creation]).common(factsIn(second.lastReads[Creation]))
	// The two runs may both have seen a third resource of the run's, which can have gone since.
	want := agreed.common(factsIn(second.lastReads[step])).without(l.engine.Prefix)
	got := facts{}
	for _, own := range second.instances(l.Calls()) {
		for _, read := range second.lastReads[step] {
			reply, err := l.engine.Call(l.subject.Context(ctx), read.Action, own.input(read))
			if err != nil && !cloud.IsNotFound(err) {
				return "", err
			}
			got.add(read.Action, reply)
			own.pair(read.Reply, reply) // A later read may name what this one found, such as a VPC's default group.
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(want)) {
		if !got[fact] {
			return "AWS lacks what the clean run had: " + fact, nil
		}
	}
	return "", nil
}
