package drift

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// ExpectNoWrite fails if the controller has made a write since the resource settled, or since it last reverted a drift.
func (r *Resource) ExpectNoWrite(context.Context) error {
	return r.expectNoWriteIn(r.subject.Calls(r.accounted))
}

func (r *Resource) expectNoWriteIn(calls []*gateway.Call) error {
	if actions := writes(calls); actions != "" {
		return r.Failf(Wrote, "the controller had nothing to change, and called %s", actions)
	}
	return nil
}

// ExpectSynced fails unless the last reconcile left the resource Synced.
func (r *Resource) ExpectSynced(context.Context) error {
	if !r.seen.synced() {
		return r.Failf(NotSynced, "%s is not Synced: %s", r, r.seen)
	}
	return nil
}

// ExpectTerminal fails unless the last reconcile left the resource Terminal, with a message that holds text.
// Judge then does not hold that against the controller.
func (r *Resource) ExpectTerminal(text string) error {
	terminal := r.seen.condition(terminalCondition)
	if !terminal.holds() {
		return r.Failf(NotSynced, "%s did not become Terminal; last seen: %s", r, r.seen)
	}
	if !strings.Contains(terminal.message, text) {
		return r.Failf(NotSynced, "the Terminal condition does not name %q: %s", text, oneLine(terminal.message))
	}
	r.terminal, r.expectedTerminal = nil, terminal.message
	return nil
}

// ExpectSpecDeclared fails unless the spec still has all that was declared.
func (r *Resource) ExpectSpecDeclared() error {
	return r.expectInSpec(state{r.manifest}.part("spec"), "was declared as")
}

func (r *Resource) expectInSpec(fields cloud.Document, was string) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		want, got := scenario.ValueOf(fields[name]), r.seen.at("spec."+name)
		if !want.Within(got) {
			return r.Failf(SpecRewritten, "spec.%s %s %s, and now is %s", name, was, want, got)
		}
	}
	return nil
}
