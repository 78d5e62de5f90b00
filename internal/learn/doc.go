// Package learn makes scenarios from manifests. A controller already knows how to change and read each
// of its fields, and the journal sees it do so.
//
// Learning has five steps.
//
//  1. Package manifest makes each manifest independent of its author's account.
//  2. Package lab creates it once. One that the controller brings to rest is a base for what follows. Any trouble
//     before an edit is the manifest's or the kind's, and is never held against a field.
//  3. Package probe edits each mutable field from one value to the next, on a resource of its own. The values come
//     from the hints, the manifests and package values. The writes that took the first value to the second are a
//     drift that anyone can make, and the part of the controller's reads that follows the value is the query.
//  4. Package proposal writes that as a scenario.
//  5. This package offers the scenario only once it has held on a fresh resource.
//
// If the controller mishandles the edit, the field gets a scenario with only that edit, which fails. So does a
// manifest that it cannot bring to rest.
//
// Specs, inputs and replies are decoded JSON here, because their shapes come from a CRD or a model at run
// time. Their text is as a scenario file has it, with ${variables} in place of all that differs between runs.
package learn
