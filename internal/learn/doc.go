// Package learn makes scenarios from manifests. A controller already knows how to change and read each
// of its fields, and the journal sees it do so.
//
// Learning has five steps.
//
//  1. Each manifest is made independent of its author's account (resolve.go) and created once. One that the
//     controller brings to rest is a base for what follows (samples.go). Any trouble before an edit is the
//     manifest's or the kind's, and is never held against a field.
//  2. Each mutable field is edited from one value to the next, on a resource of its own (probe.go). The values
//     come from the hints, the manifests, the CRD and the service's model (candidates.go).
//  3. The writes that took the first value to the second are a drift that anyone can make (proposals.go).
//  4. The part of the controller's reads that follows the value is the query (observation.go).
//  5. The scenario is written (write.go), and is offered only once it has held on a fresh resource (prove.go).
//
// If the controller mishandles the edit, the field gets a scenario with only that edit, which fails. So does a
// manifest that it cannot bring to rest (faults.go).
//
// Specs, inputs and replies are decoded JSON here, because their shapes come from a CRD or a model at run
// time. Their text is as a scenario file has it, with ${variables} in place of all that differs between runs.
package learn
