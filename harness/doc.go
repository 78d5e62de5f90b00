// Package harness is the way to write a spec of an ACK controller in Go.
//
// An Env runs the real controller against a real API server, with its AWS calls going through a gateway.
// The gateway holds the calls about each Resource until the spec asks for a reconcile. So a spec can
// change AWS, let exactly one reconcile through, and look at the calls that it made, with no sleep and no race.
//
// Start returns the Env, whose Trial makes resources and calls AWS. A Resource is made from a manifest.
// A Field is the resource of a scenario file, and adds its drift. A Life adds finding and deleting that
// resource in AWS, and making one of the controller's calls fail.
//
// The text of a failed expectation starts with the party at fault: the controller, the scenario, the
// stand-in for AWS, or the environment.
package harness
