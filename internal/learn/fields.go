package learn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// ScenarioNames lists the scenarios of fields that learning may give.
func (in *Input) ScenarioNames() []string {
	var names []string
	for _, kind := range in.kindsWithManifests() {
		for _, field := range in.mutableFields(kind) {
			names = append(names, scenarioName(kind, field))
		}
	}
	return names
}

// KindScenarioNames lists the scenarios that learning may give besides the fields' own.
func (in *Input) KindScenarioNames() []string {
	var names []string
	for _, kind := range in.kindsWithManifests() {
		names = append(names, in.faultNames(kind)...)
	}
	return names
}

func (in *Input) kindsWithManifests() []string {
	return slices.DeleteFunc(sortedKeys(in.Kinds), func(kind string) bool { return !in.hasManifest(kind) })
}

func (in *Input) hasManifest(kind string) bool {
	return slices.ContainsFunc(in.manifests, func(m *manifest) bool { return m.kind == kind })
}

// mutableFields leaves out the references that only fill in another field.
func (in *Input) mutableFields(name string) []string {
	kind := in.Kinds[name]
	return slices.DeleteFunc(kind.Fields(), func(field string) bool { return kind.Is(ack.Immutable, field) || kind.Target(field) != "" })
}

// tasksOf returns a task for each of a kind's mutable fields. One that the hints skip has its reason already.
func (l *learner) tasksOf(kind string) []*task {
	var tasks []*task
	for _, field := range l.mutableFields(kind) {
		t := &task{Field: Field{Kind: kind, Name: field, Scenario: scenarioName(kind, field)}}
		if reason, skipped := l.hints.skip[kind+"."+field]; skipped {
			t.Reason = "the hints skip it: " + reason
		}
		tasks = append(tasks, t)
	}
	return tasks
}

func (l *learner) isWanted(kind string) bool {
	wantsField := slices.ContainsFunc(l.mutableFields(kind), func(field string) bool { return l.opts.Wanted(scenarioName(kind, field)) })
	return wantsField || slices.ContainsFunc(l.faultNames(kind), l.opts.Wanted)
}

// whyKindIsLeftOut returns "" if the kind's fields can be probed.
func (l *learner) whyKindIsLeftOut(kind string) string {
	switch {
	case !l.hasManifest(kind):
		return fmt.Sprintf("there is no manifest of a %s; give one with --learn, or put one in %s", kind, scenario.HintsFile)
	case !l.isWanted(kind):
		return "the filters select no spec of its kind"
	case len(l.bases(kind)) == 0:
		first := l.samplesOf(kind)[0]
		return fmt.Sprintf("no %s came to rest; correct its manifest, or give its $VARIABLES under `variables` in %s. %s: %v",
			kind, scenario.HintsFile, first.manifests[0].position, first.err)
	default:
		return ""
	}
}

// giveUp gives the reason why a field is not learned, and what would help.
func (t *task) giveUp(err error) {
	if failsAs(err, verdict.NotEmulated) {
		t.Reason = fmt.Sprintf("%v; no hint helps, but another stand-in may, with --aws=endpoint", err)
		return
	}
	t.Reason = fmt.Sprintf("%v; give two or three values as `values: {%s.%s: [A, B, C]}` in %s, or a manifest that has the field",
		err, t.Kind, t.Name, scenario.HintsFile)
}

// failsAs reports whether err is a failure in one of some ways.
func failsAs(err error, ways ...verdict.Fails) bool {
	failure, classified := errors.AsType[*verdict.Failure](err)
	return classified && slices.Contains(ways, failure.Fails)
}

// isControllers reports whether err is a failure of the controller's with the resource itself, and not with a fixture.
func isControllers(err error) bool {
	failure, classified := errors.AsType[*verdict.Failure](err)
	return classified && failure.Party == verdict.Controller && failure.Fails != verdict.NoFixture
}
