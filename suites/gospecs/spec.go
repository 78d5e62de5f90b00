// Package gospecs holds the built-in specs that are written in Go. They use the harness, and nothing beneath it.
//
// A script is a plain list of steps. The functions check and must end it at its first failure.
//
// These specs are written once, and run for every kind of every service:
//
//	kind.go       choosing a scenario for each, and its id
//	lifecycle.go  deletion, retention, read-only, a lost status and late references
//	adoption.go   the two adoption policies
//	fault.go      calls that fail
//	steps.go      the steps that they share; status.go reads the conditions
//
// These are for ELBv2 alone:
//
//	feature.go    the ignore-field-drift annotation itself
//	order.go      the order of weighted target groups
//	traffic*.go   what clients see; client.go sends the requests, backends.go answers, and targets.go registers
package gospecs

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/harness"
)

// Spec holds if its script does, and its control too.
type Spec struct {
	// ID starts with the spec's label.
	ID string
	// Labels are those that it has besides.
	Labels []string
	// Scenario names the one from which the scripts take their resource.
	Scenario string
	// Gates must not have been set otherwise.
	Gates     map[string]bool
	DataPlane bool
	// Control is the same as Script without the annotation, or nil.
	Script, Control Script
	// ControlID, if set, names the spec whose script is the control.
	ControlID string
	// Cases, if set, take the place of Script.
	Cases Cases
}

// Cases works out scripts that all must hold. Each gets a resource of its own.
type Cases func(context.Context, *harness.Life) []Case

// Case is one of them.
type Case struct {
	Name   string
	Script Script
}

// List returns the cases for the resource of a scenario.
func (c Cases) List(ctx context.Context, trial *harness.Trial, scenario string) (cases []Case, err error) {
	err = onLife(func(ctx context.Context, l *harness.Life) { cases = c(ctx, l) }).Run(ctx, trial, scenario)
	return cases, err
}

// Script is what happens to a scenario's resource, which is yet to be created.
type Script func(context.Context, *harness.Trial, *harness.Field)

// For returns the specs that only one service has, which may be none.
func For(service string) []Spec {
	if service != "elbv2" {
		return nil
	}
	return slices.Concat(featureSpecs(), orderSpecs(), trafficSpecs(&backends{}))
}

// Run runs a script on the resource of a scenario, up to its first failure.
func (s Script) Run(ctx context.Context, trial *harness.Trial, scenario string) (err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case failure:
			err = stop.error
		default:
			panic(stop)
		}
	}()
	s(ctx, trial, must(trial.Scenario(ctx, scenario)))
	return nil
}

// failure ends a script as Ginkgo's Fail ends an It, so that a script is a plain list of steps.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
