package scenario

// FormatVersion is the version of the scenario files that this package reads.
const FormatVersion = 1

// The adoption policies of ACK's runtime.
const (
	Adopt         = "adopt"
	AdoptOrCreate = "adopt-or-create"
)

// Scenario says how to declare, observe, drift and edit one field.
type Scenario struct {
	Name     string
	Position string
	Labels   []string
	// StandIn is the one on which it runs, unless --aws names a back end. It may be empty.
	StandIn string
	// BuiltIn means that it is one of the tester's own.
	BuiltIn  bool
	Resource Resource
	// Field is the dotted path under test. Paths is what the annotation lists: Field, then alsoIgnore.
	Field string
	Paths []string
	// Observe reads the field in AWS, and gives Declared for the resource as it is declared.
	Observe  Observation
	Declared Template
	Drift    []Call
	// DriftDeletes means that the drift is the deletion of the whole resource, and has no calls.
	DriftDeletes bool
	// Adoption, if set, is the policy by which the resource takes over one that is in AWS already.
	Adoption string
	// Edit changes the field, and UnrelatedEdit another one. Either may be nil.
	Edit, UnrelatedEdit *Edit
	// Edits add to those that follow from its values, or take some away.
	Edits []EditLine
	// NoEdits takes all of them away.
	NoEdits bool
	// EditOnly is a merge patch of the spec. A scenario that has it has no Observe, Declared, Drift, Edit or UnrelatedEdit.
	EditOnly *Template
	// CreateOnly means that the resource is only created. The scenario then has no Field either.
	CreateOnly bool
	Uses
	// Collision, if set, says why no two of its checks can run at the same time.
	Collision error
}

// Fixture is a custom resource or a Secret that scenarios share, and never change.
type Fixture struct {
	Name     string
	Resource Resource
	// IsOwn means that it is not shared after all: each resource that names it gets one.
	IsOwn bool
	Uses
}

// Uses is what must exist before a resource can be tested.
type Uses struct {
	// Fixtures are those named directly.
	Fixtures []*Fixture
	// Network lists the network's variables that are used, also by way of fixtures.
	Network []string
}

// Edit is a merge patch of the spec, and what Observe must give once it has reached AWS.
type Edit struct {
	Spec    Template
	Observe Observation
	Expect  Template
}
