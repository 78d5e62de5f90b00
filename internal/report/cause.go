package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Cause is a failure as data. It has what tells one failure from another, and none of the values and
// timings that can differ between two runs of one controller. The keys for YAML are those of a known-defect list.
type Cause struct {
	// Fails is the way in which the spec failed.
	Fails string `json:"fails" yaml:"-"`
	// Control means that it was the spec's control that failed.
	Control bool `json:"control,omitempty" yaml:"-"`
	// Fixture names the fixture that failed, and CleanRun the scenario whose clean run did.
	Fixture  string `json:"fixture,omitempty" yaml:"-"`
	CleanRun string `json:"cleanRun,omitempty" yaml:"-"`
	// Annotated means that the declared value was not applied to a resource that ignores its drift.
	Annotated bool `json:"annotated,omitempty" yaml:"annotated,omitempty"`
	// CreateOnly means that the controller passed over an edit that AWS cannot take or cannot show. All such failures of a kind are one defect.
	CreateOnly bool `json:"createOnly,omitempty" yaml:"-"`
	// NotInCreation means that the call which creates the kind has no place for the field of an annotated resource.
	NotInCreation bool `json:"-" yaml:"-"`
	// Fault is the injected one after which the spec failed.
	Fault Fault `json:"fault,omitzero" yaml:"fault,omitempty"`
	// Calls are the operations that the failure blames, sorted and each once.
	Calls []string `json:"calls,omitempty" yaml:"calls,omitempty"`
	// Refusals are all the writes of the controller's that AWS refused, sorted and each once.
	Refusals []Refusal `json:"refusals,omitempty" yaml:"refusals,omitempty"`
	// Leaves are the paths in the spec that the failure is about, sorted.
	Leaves []string `json:"leaves,omitempty" yaml:"leaves,omitempty"`
	// Partial marks a cause that was migrated from a report which had only a message. It then has at most
	// one refusal and no leaves, and a nil list means that the message did not say.
	Partial bool `json:"-" yaml:"-"`
}

// Refusal is a write, and the code of AWS's error.
type Refusal struct {
	Action string `json:"action"`
	Code   string `json:"code"`
}

func (r Refusal) String() string { return r.Action + ": " + r.Code }

// Fault is a call that the tester made fail.
type Fault struct {
	Kind   FaultKind `json:"kind"`
	Action string    `json:"action"`
	// Skip is how many calls of that action went through first.
	Skip int `json:"skip,omitempty" yaml:"skip,omitempty"`
}

// FaultKind is a way in which the gateway makes a call fail. The SDK retries neither, so each reaches the controller at once.
type FaultKind string

// The kinds of fault.
const (
	// CallRefused means that the call never reaches AWS, and is answered with AccessDenied.
	CallRefused FaultKind = "refused"
	// ReplyLost means that AWS carries the call out, and the connection breaks before the body of its reply.
	ReplyLost FaultKind = "reply lost"
)

// String gives the fault as in "lost CreateRule" or "denied call 2 of DescribeRules".
func (f Fault) String() string {
	call := f.Action
	if f.Skip > 0 {
		call = fmt.Sprintf("call %d of %s", f.Skip+1, call)
	}
	if f.Kind == ReplyLost {
		return "lost " + call
	}
	return "denied " + call
}

// Covers reports whether other is the same misbehaviour, whether it was seen in a spec, in its control or in a clean run.
func (c Cause) Covers(other Cause) bool {
	if c.Partial {
		other = c.asFarAsKnown(other)
	}
	return c.Fails == other.Fails && c.Annotated == other.Annotated && c.Fault == other.Fault &&
		slices.Equal(c.Calls, other.Calls) && slices.Equal(c.Refusals, other.Refusals) && slices.Equal(c.Leaves, other.Leaves)
}

// IsAmong reports whether one of causes covers c. Here a control's failure differs from the spec's own.
func (c Cause) IsAmong(causes []Cause) bool {
	return slices.ContainsFunc(causes, func(other Cause) bool { return other.Control == c.Control && other.Covers(c) })
}

// asFarAsKnown takes out of other what a partial cause cannot speak of.
func (c Cause) asFarAsKnown(other Cause) Cause {
	other.Leaves = nil
	if c.Fails == "" {
		other.Fails = ""
	}
	if c.Calls == nil {
		other.Calls = nil
	}
	if c.Refusals == nil || len(c.Refusals) == 1 && slices.Contains(other.Refusals, c.Refusals[0]) {
		other.Refusals = c.Refusals
	}
	return other
}

// String gives the cause in a few words, such as "fails as wrote (ModifyRule)".
func (c Cause) String() string {
	text := "fails as " + cmp.Or(c.Fails, "something unknown")
	if c.Control {
		text = "its control " + text
	}
	if c.Annotated {
		text += " with the annotation"
	}
	if c.Fault != (Fault{}) {
		text += " after the " + c.Fault.String()
	}
	if len(c.Calls) > 0 {
		text += " (" + strings.Join(c.Calls, ", ") + ")"
	}
	for _, refusal := range c.Refusals {
		text += " (AWS refused " + refusal.String() + ")"
	}
	return text
}
