package suites

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Proved counts the kinds and the fields on which some results have a verdict.
func (s *Suite) Proved(results []report.Spec) report.Proved {
	proved := report.Proved{OfKinds: len(s.sources.Kinds)}
	kinds := map[string]bool{}
	byScenario := map[string][]report.Spec{}
	for _, result := range results {
		if !provesSomething(result) {
			continue
		}
		byScenario[result.Scenario] = append(byScenario[result.Scenario], result)
		// A resource that is created and then left alone shows some of its kind's lifecycle. One that is not shows nothing else.
		if result.Kind != "" && (result.Scenario == "" || result.Outcome == report.Passed) {
			kinds[result.Kind] = true
		}
	}

	for _, field := range s.Coverage() {
		isReference := s.kinds[field.Kind].Target(strings.TrimPrefix(field.Field, "spec.")) != ""
		var verdicts []report.Spec
		for _, name := range field.Scenarios {
			verdicts = append(verdicts, byScenario[name]...)
		}
		if len(verdicts) > 0 {
			kinds[field.Kind] = true
		}
		if isReference || field.State == report.Immutable {
			continue
		}
		proved.OfFields++
		if len(verdicts) > 0 {
			proved.Fields++
		}
		if slices.ContainsFunc(verdicts, func(v report.Spec) bool { return v.Outcome != report.Passed }) {
			proved.Faulty++
		}
	}
	proved.Kinds = len(kinds)
	return proved
}

// provesSomething reports whether a spec has passed, or has itself shown a fault of the controller's.
func provesSomething(result report.Spec) bool {
	if result.Cause == nil {
		return result.Outcome == report.Passed
	}
	return verdict.Fails(result.Fails).IsVerdict() && !result.OnlyIfFailed && !result.Cause.Control && result.Cause.CleanRun == ""
}
