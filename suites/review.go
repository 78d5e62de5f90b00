package suites

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Coverage says of each spec field of the CRDs whether a loaded scenario drifts it or only edits it, whatever the filters.
func (s *Suite) Coverage() []report.Coverage {
	var all []report.Coverage
	for _, kind := range slices.Sorted(maps.Keys(s.sources.Kinds)) {
		for _, field := range s.sources.Kinds[kind].Fields() {
			all = append(all, s.coverageOf(kind, field))
		}
	}
	return all
}

func (s *Suite) coverageOf(kind, field string) report.Coverage {
	c := report.Coverage{Kind: kind, Field: "spec." + field, State: report.NotCovered}
	if s.kinds[kind].Is(ack.Immutable, field) {
		c.State = report.Immutable
	}
	for _, each := range s.scenarios {
		if each.Resource.Kind != kind || each.CreateOnly || path.Base(each.Name) == learn.AtRest {
			continue
		}
		if tested := strings.Split(each.Field, ".")[1]; tested != field && tested != s.kinds[kind].Target(field) {
			continue
		}
		c.Scenarios = append(c.Scenarios, each.Name)
		if each.EditOnly == nil {
			c.State = report.Covered
		} else if c.State != report.Covered {
			c.State = report.EditOnly
		}
	}
	if reason, stated := s.defects.GapOf(c.ID()); stated && c.State == report.NotCovered {
		c.Reason, c.Remedy = reason, "deal with that, and take the field out of `gaps` in the known-defect list, so that it is learned again"
	}
	return c
}

// KnownDefects gives the list in force, with all that it inherits, as a file that stands by itself.
func (s *Suite) KnownDefects() []byte {
	return s.defects.Amended(verdict.Draft{IsFixed: s.isFixedIn(nil)}).YAML()
}

// isFixedIn returns the test of whether results show that an entry no longer holds. A spec that passed
// without what its entry needs does not.
func (s *Suite) isFixedIn(results []report.Spec) func(verdict.Entry) bool {
	byID := map[string]report.Spec{}
	for _, result := range results {
		byID[result.ID] = result
	}
	return func(entry verdict.Entry) bool {
		// With the gate off these go on without the annotation's effect. The others that use it are skipped.
		usesAnnotation := path.Base(entry.ID) == "applied" || strings.HasPrefix(entry.ID, "feature/deleted-")
		untested := s.gateOff && usesAnnotation || s.isolated && entry.OnlyInSequence
		// The built-in lists are from stand-ins that know more of AWS's ways than the store does.
		standIn := byID[entry.ID].StandIn
		untested = untested || entry.StandIn != standIn && (entry.StandIn != "" || entry.BuiltIn && standIn == cloud.Store)
		return byID[entry.ID].Outcome == report.Passed && !untested
	}
}

// Notices says which entries of the known-defect list should go.
func (s *Suite) Notices(results []report.Spec) []string {
	var notices []string
	isFixed := s.isFixedIn(results)
	for _, entry := range s.defects.Entries(func(string) bool { return true }) {
		if !isFixed(entry) {
			continue
		}
		notice := fmt.Sprintf("%s now passes; remove its entry at %s", entry.ID, entry.Position)
		if entry.BuiltIn {
			notice += ", or name it under `remove` in a list of your own with `extends: built-in`"
		}
		notices = append(notices, notice)
	}
	for _, entry := range s.defects.Entries(s.isMissing) {
		if !entry.BuiltIn {
			notices = append(notices, fmt.Sprintf("there is no spec %s; correct or remove its entry at %s", entry.ID, entry.Position))
		}
	}
	if closed := s.defects.Closed(results); len(closed) > 0 {
		notices = append(notices, "these now have a verdict, so take them out of the known-defect list's `gaps`: "+strings.Join(closed, ", "))
	}
	for _, unmatched := range s.defects.Remove {
		notices = append(notices, fmt.Sprintf("the built-in list has no entry for %s; correct or delete that id at %s", unmatched.ID, unmatched.Position))
	}
	excused := slices.ContainsFunc(results, func(r report.Spec) bool { return r.Outcome == report.KnownDefect })
	if listed := s.defects.Controller; excused && listed != "" && listed != s.sources.Controller.String() {
		notices = append(notices, fmt.Sprintf("the known defects are those of %s; a checkout can carry its own in %s/", listed, controller.TestDir))
	}
	return notices
}

// isMissing reports whether the run could have had a spec of this id, whatever the filters, and has none.
func (s *Suite) isMissing(id string) bool {
	exists := slices.ContainsFunc(s.all, func(spec schedule.Spec) bool { return spec.ID == id || spec.Scenario+"/"+schedule.DeletedCheck == id })
	if exists || strings.HasPrefix(id, engine.StrayWritePrefix) {
		return false
	}
	if len(s.sources.Scenarios) == 0 {
		return true
	}
	// One list may serve several sets of scenarios, and the default specs too. So this run can speak only
	// for its own scenarios, and for an id that no run could have.
	name, check := path.Dir(id), path.Base(id)
	loaded := slices.ContainsFunc(s.scenarios, func(each *scenario.Scenario) bool { return each.Name == name || each.Name == path.Dir(name) })
	possible := slices.Contains(checks.Names, check) || name == "feature" || name == "traffic"
	return loaded || !possible
}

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
	for _, field := range s.WithLeaves(s.Coverage(), results) {
		if field.Leaves != nil {
			proved.Leaves, proved.OfLeaves = proved.Leaves+field.Leaves.Proved, proved.OfLeaves+field.Leaves.Total
		}
	}
	return proved
}

// WithLeaves says in some coverage which of each field's leaves have a verdict among results.
func (s *Suite) WithLeaves(coverage []report.Coverage, results []report.Spec) []report.Coverage {
	type leafOfKind struct{ kind, path string }
	proved, faulty := map[leafOfKind]bool{}, map[leafOfKind]bool{}
	for _, result := range results {
		for _, path := range result.Leaves {
			key := leafOfKind{result.Kind, path}
			proved[key] = proved[key] || provesSomething(result)
			faulty[key] = faulty[key] || provesSomething(result) && result.Outcome != report.Passed
		}
	}
	for i := range coverage {
		field, leaves := &coverage[i], &report.Leaves{}
		for _, leaf := range s.kinds[field.Kind].Leaves() {
			path := "spec." + leaf
			switch {
			case field.State == report.Immutable || !strings.HasPrefix(path+".", field.Field+"."):
				continue
			case faulty[leafOfKind{field.Kind, path}]:
				leaves.Faulty = append(leaves.Faulty, path)
			case proved[leafOfKind{field.Kind, path}]:
				leaves.Sound = append(leaves.Sound, path)
			default:
				leaves.Unproved = append(leaves.Unproved, path)
			}
			leaves.Total, leaves.Proved, field.Leaves = leaves.Total+1, len(leaves.Sound)+len(leaves.Faulty), leaves
		}
	}
	return coverage
}

// provesSomething reports whether a spec has passed, or has itself shown a fault of the controller's.
func provesSomething(result report.Spec) bool {
	if result.Cause == nil {
		return result.Outcome == report.Passed
	}
	return verdict.Fails(result.Fails).IsVerdict() && !result.OnlyIfFailed && !result.Cause.Control && result.Cause.CleanRun == ""
}
