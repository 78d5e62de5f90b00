// Package gateway stands between a run and its AWS back end, for any service. It has four jobs.
//
// It serves only requests that are signed with the run's own keys. The controller and the tester have
// different keys, so each call has a known Caller (signature.go).
//
// It attributes each call to a custom resource, which the engine has registered as a Subject (attribute.go).
// A write of the controller's that is about no subject is a stray.
//
// It holds the controller's calls about a subject until the barrier admits them, which is how that
// lets one reconcile through at a time. It can also make one of them fail (hold.go), or answer as only AWS would (habit.go).
//
// It writes each call, with its reply, to the journal (journal.go).
//
// serve.go takes one call through all four.
package gateway
