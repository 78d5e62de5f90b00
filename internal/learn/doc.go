// Package learn makes scenarios from manifests. A controller already knows how to change and read each
// of its fields, and the journal sees it do so.
//
// First each manifest is made independent of its author's account and created once (models.go). Then each
// mutable field is edited from one value to the next on a resource of its own (probe.go), with values from
// the hints, the manifests, the CRD and the service's model (values.go). The writes that took the first
// value to the second are a drift that anyone can make, and the part of the controller's reads that follows
// the value is the query (derive.go). A scenario is offered only once it has held on a fresh resource.
//
// A field that cannot be learned because the controller mishandles the edit gets a scenario with only that
// edit, which fails.
//
// Specs, inputs and replies are decoded JSON here, because their shapes come from a CRD or a model at run
// time. Their text is as a scenario file has it, with ${variables} in place of all that differs between runs.
package learn
