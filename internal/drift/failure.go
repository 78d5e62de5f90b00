package drift

// Way is the way in which a trial failed.
type Way string

// What the controller can get wrong. A known-defect list may name these.
const (
	NotApplied    Way = "not-applied"
	NeverRead     Way = "never-read"
	NotReverted   Way = "not-reverted"
	Wrote         Way = "wrote"
	NotSynced     Way = "not-synced"
	SpecRewritten Way = "spec-rewritten"
	DriftLost     Way = "drift-lost"
	EditPushed    Way = "edit-pushed"
	EditNotPushed Way = "edit-not-pushed"
	NotDeleted    Way = "not-deleted"
	WrongTraffic  Way = "wrong-traffic"
)

// Ways of reaching no verdict. No list can excuse them.
const (
	NoReconcile Way = "no-reconcile"
	NeverShown  Way = "never-shown"
	BadScenario Way = "bad-scenario"
	NoFixture   Way = "no-fixture"
	Broken      Way = "error"
	Stopped     Way = "stopped"
)

// Listable are the ways that a known-defect list may name.
var Listable = []Way{NotApplied, NeverRead, NotReverted, Wrote, NotSynced, SpecRewritten,
	DriftLost, EditPushed, EditNotPushed, NotDeleted, WrongTraffic}

type failure struct {
	way     Way
	message string
}
