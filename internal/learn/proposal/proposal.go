// Package proposal has the scenarios that are yet to be proved, and writes their files.
package proposal

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Proposal is a scenario that is yet to be proved.
type Proposal struct {
	Resource
	// Field is empty if the proposal only creates its resource.
	Name, Field string
	// Observe is nil if the proposal has only an edit.
	Observe *Observation
	Drift   []Call
	// Values are the declared, the drifted and perhaps the edited value; or, with only an edit, the declared and the edited one.
	Values []any
	// IsConclusive means that the edit showed a fault that another base would not clear.
	IsConclusive bool
	// WasRefused means that the edit is there to show its refusal.
	WasRefused bool
	// WasCreated means that the probe's resource was created with the declared value, and did not get it by an edit.
	WasCreated bool
	Unrelated  *Proposal
	// Repairs are the controller's writes after an edit that are no part of the drift. They put back what the
	// drift does to the fields in AlsoIgnore.
	Repairs    []Call
	AlsoIgnore []string
}

// IsWhole reports whether the proposal has a query and a drift, and not only an edit.
func (prop *Proposal) IsWhole() bool { return prop.Observe != nil }

// Disturbs reports whether a change of one field moves another in AWS, so that the controller then writes that one too.
func (prop *Proposal) Disturbs(other *Proposal) bool {
	return slices.ContainsFunc(prop.Repairs, func(repair Call) bool {
		return slices.ContainsFunc(other.Drift, func(write Call) bool { return write.Action == repair.Action })
	})
}

// ScenarioName gives the name of the scenario of a top-level field.
func ScenarioName(kind, field string) string { return ack.Kebab(kind) + "/" + ack.Kebab(field) }

// Resource is a kind and a spec. One without a kind is a Secret.
type Resource struct {
	Kind string
	Spec document.Object
}

// Equal reports whether two resources have the same kind and spec.
func (r Resource) Equal(other Resource) bool {
	return r.Kind == other.Kind && document.Equal(r.Spec, other.Spec)
}

// Call is one of the controller's calls, as a scenario would make it.
type Call struct {
	Action  string
	Input   document.Object
	Lookups []Lookup
}

// Lookup reads an id that only AWS knows.
type Lookup struct {
	Name string
	Call
	Query string
}

func (c Call) String() string { return c.Action + document.JSON(c.Input) }

// Equal reports whether two calls have the same action and input.
func (c Call) Equal(other Call) bool { return c.String() == other.String() }

// Observation is a read whose query follows a field's value.
type Observation struct {
	Call
	Query  string
	InJSON bool
	Absent string
	// Results are what the query gives for each of a proposal's values.
	Results []any
}
