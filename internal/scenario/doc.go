// Package scenario reads and validates scenario files, whose format docs/scenarios.md gives.
// It knows no AWS service: the operations and the CRDs are passed in.
//
// Library.Load turns files into Scenarios. Most parts of a scenario can hold ${variables}, whose values are
// known only once a check runs, so those parts stay Templates: YAML, with the shape that the CRD or the
// operation wants. Loading renders each template once, with a placeholder for every variable. That finds
// unknown fields and wrong types before anything is created, and shows which fixtures the scenario uses.
//
// While a check runs, the engine renders the templates with real Variables. An Observation picks a Value
// from AWS's reply, and that is compared with the Value that the file expects.
//
// The parser keeps only its first error, in yamltree.Reader's Err. So its methods return no error, and
// go on with zero values after one. They test Err only where going on would be unsafe or costly.
//
// A file may come from anybody's pull request, so each kind of work that a file can ask for has a limit.
package scenario
