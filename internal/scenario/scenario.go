// Package scenario reads and validates scenario files, whose format docs/scenarios.md gives.
// It knows no AWS service: the operations and the CRDs are passed in.
package scenario

import (
	"maps"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// FormatVersion is the version of the scenario files that this package reads.
const FormatVersion = 1

// Scenario says how to declare, observe, drift and edit one field.
type Scenario struct {
	Name     string
	Position string
	Labels   []string
	Resource Resource
	// Field is the dotted path under test. Paths is what the annotation lists: Field, then alsoIgnore.
	Field string
	Paths []string
	// Observe reads the field in AWS, and gives Declared for the resource as it is declared.
	Observe  Observation
	Declared Template
	Drift    []Call
	// Edit changes the field, and UnrelatedEdit another one. Either may be nil.
	Edit, UnrelatedEdit *Edit
	Uses
	// Collision, if set, says why no two of its checks can run at the same time.
	Collision error
}

// Fixture is a custom resource that scenarios share, and never change.
type Fixture struct {
	Name     string
	Resource Resource
	Uses
}

// Uses is what must exist before a resource can be tested.
type Uses struct {
	// Fixtures are those named directly.
	Fixtures []*Fixture
	// Network lists the network's variables that are used, also by way of fixtures.
	Network []string
}

// Resource is a custom resource to create.
type Resource struct {
	Kind string
	// layers are specs whose top-level fields replace those of earlier ones.
	layers []Template
}

// Spec renders the resource's spec.
func (r Resource) Spec(vars Variables) (cloud.Document, error) {
	spec := cloud.Document{}
	for _, layer := range r.layers {
		fields, err := layer.Document(vars)
		if err != nil {
			return nil, err
		}
		maps.Copy(spec, fields)
	}
	maps.DeleteFunc(spec, func(_ string, value any) bool { return value == nil })
	return spec, nil
}

// Call is an AWS operation with its input.
type Call struct {
	Action string
	Input  Template
}

// Observation is a read, and the JMESPath query that picks a value from its reply.
type Observation struct {
	Call
	query Template
}

// Pick applies the query to a reply.
func (o Observation) Pick(reply cloud.Document, vars Variables) (Value, error) {
	text, err := o.query.text(o.query.node, vars.limited())
	if err != nil {
		return Value{}, err
	}
	found, err := search(text, reply)
	if err != nil {
		return Value{}, o.query.node.Errorf("the query failed on the reply to %s: %w", o.Action, err)
	}
	return Value{found}, nil
}

// Edit is a merge patch of the spec, and what Observe must give once it has reached AWS.
type Edit struct {
	Spec    Template
	Observe Observation
	Expect  Template
}
