// Package drift runs specs against a controller, and decides their verdicts. It knows ACK's conventions, and no AWS service.
//
// A Spec runs scripts. One run of a script is a Trial, which creates custom resources and ends with a
// verdict. The gateway holds the controller's AWS calls about each Resource, and the trial lets them
// through one reconcile at a time: that is a round. A Field is a scenario's view of one field of a
// resource, and a Life is that resource as a whole, from its creation to its deletion.
//
// Two rules hold for every trial, whatever its script set out to see. Resource.Judge looks at the whole
// life of each resource, and blame decides whose fault a failure is.
//
// To follow a failed spec, find its steps in checks.go, and its message in expect.go or judge.go.
//
// Running specs:
//
//	engine.go     the configuration
//	spec.go       specs and scripts
//	schedule.go   their order, and the workers
//	sequence.go   scripts that share a resource
//	cases.go      a spec that is made of several scripts
//	trial.go      a trial's resources, and their clean-up
//	fixtures.go   shared resources; secret.go has those that are Secrets
//	evidence.go   the timelines
//
// The checks of a scenario:
//
//	checks.go     the seven checks, as lists of steps
//	given.go      the steps that set a state up
//	field.go      the drift
//	edit.go       the edits
//	expect.go     the expectations
//	variants.go   the checks of a scenario that adopts, or whose drift is a deletion
//	edited.go     the checks of a scenario that has no drift; valuechange.go follows an edit into the calls
//	resync.go     the reconcile of a Synced resource that the controller must start by itself
//	learning.go   the experiments of package learn
//
// One resource, and its reconciles:
//
//	resource.go   what is known of it; create.go, change.go and delete.go act on it
//	barrier.go    how many rounds are enough
//	round.go      one round; lockstep.go and silent.go decide when it has ended
//	retry.go      the reconcile that the controller must start by itself
//	object.go     the requests to the API server; state.go reads the conditions
//	aws.go        the tester's own calls to AWS
//	role.go       the role that tells the gateway whose a call is
//	variables.go  the values of ${…}
//
// Lifecycle and failed calls:
//
//	life.go       counting a resource in AWS, and deleting it there
//	cleanrun.go   the run with no fault, which shows the calls of a kind
//	kindcalls.go  making those calls about another resource
//	fault.go      making one call fail
//	difference.go comparing AWS with the clean run
//	adoption.go   adopting a resource
//	reference.go  applying a resource before what it refers to
//
// Verdicts:
//
//	judge.go      what must hold of every resource
//	replacement.go  an AWS resource that the controller deletes or makes twice
//	undeleted.go  a clean-up that fails
//	panics.go     a panic over a resource
//	stray.go      writes to what is not under test
//	failure.go    the kinds of failure, and the parties
//	blame.go      whose fault a failure is
//	verdict.go    the outcome of a spec, from the failures of its scripts
//	defects.go    known-defect lists; symptom.go has their entries, and draft.go writes one
//
// journal.go, facts.go and json.go pick things out of calls and replies.
package drift
