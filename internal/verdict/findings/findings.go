// Package findings says what a run has found: one finding for each cause of failure, and the gaps in what was proved.
//
// It knows no controller's source, so it takes failures to have one cause if they look alike. It joins them in three steps:
// those about one field or topic of a kind, then the fields of a kind that show one symptom, and then the kinds.
package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/recipe"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// sighting is one failure of one spec.
type sighting struct {
	report.Failure
	symptom
	spec *report.Spec
	// kind is empty for a spec about the runtime. Field is a top-level one, or empty if the failure is about the whole resource.
	kind, field string
	size        int
}

// group has its most telling sighting first.
type group []sighting

// Of returns the findings that fail a run, and those that its list or its baseline excuses. Each list starts with the worst.
func Of(r *report.Report, controller recipe.Controller) (failing, known []report.Finding) {
	failing = []report.Finding{}
	all := sightingsOf(r)
	isExcused := func(s sighting) bool {
		return !s.spec.FailsRun(r.Settings.Strict) || s.Known != nil && s.spec.Outcome == report.Failed && !r.Settings.Strict
	}
	for _, part := range report.GroupBy(all, func(s sighting) string { return fmt.Sprint(isExcused(s)) }) {
		for _, g := range groupsOf(part) {
			if isExcused(g[0]) {
				known = append(known, g.finding(controller))
			} else {
				failing = append(failing, g.finding(controller))
			}
		}
	}
	worstFirst := func(a, b report.Finding) int {
		return cmp.Or(first(a.Confidence == report.Confirmed, b.Confidence == report.Confirmed), a.Severity.Rank()-b.Severity.Rank(), strings.Compare(a.Specs[0], b.Specs[0]))
	}
	slices.SortStableFunc(failing, worstFirst)
	slices.SortStableFunc(known, worstFirst)
	return failing, known
}

// first orders what is true before what is not.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

// sightingsOf leaves out the gaps, and the specs that were only stopped, which a diagnosis explains.
func sightingsOf(r *report.Report) (all []sighting) {
	evidence := evidenceOf(r)
	for i := range r.Specs {
		spec := &r.Specs[i]
		for _, f := range spec.Failures {
			if f.IsGap || verdict.Fails(f.Cause.Fails) == verdict.Stopped {
				continue
			}
			s := sighting{Failure: f, spec: spec, kind: cmp.Or(f.Scene.Kind, spec.Kind), size: sizeOf(f.Scene)}
			// A name of the run's says nothing to a reader, and would be another in the next run.
			if edit := &s.Scene.Edit; r.RunID != "" && strings.Contains(edit.From+edit.To, r.RunID) && edit.From != "null" && edit.To != "null" {
				edit.From, edit.To = "", ""
			}
			s.Confidence, s.SecondOpinion = confidenceOf(s)
			s.field, s.symptom = evidence.fieldOf(s), symptomOf(s, evidence)
			all = append(all, s)
		}
	}
	return all
}

func confidenceOf(s sighting) (report.Confidence, string) {
	switch {
	case s.Known != nil && s.Known.Unconfirmed:
		return report.Unconfirmed, "so the list has it"
	case s.Known != nil:
		return report.Confirmed, "it is listed"
	case s.Confidence != "":
		return s.Confidence, s.SecondOpinion
	case !verdict.Fails(s.Cause.Fails).IsVerdict():
		return report.Unconfirmed, "it is no verdict on the controller"
	case s.spec.StandIn == "emulator" || s.spec.StandIn == "account":
		return report.Confirmed, "it happens on the " + s.spec.StandIn
	default:
		return report.Unconfirmed, "no other stand-in was asked"
	}
}

func groupsOf(sightings []sighting) []group {
	var groups []group
	for _, s := range sightings {
		groups = append(groups, group{s})
	}
	groups = join(groups, func(g group) string { return g[0].kind + "\n" + cmp.Or(g[0].topic(), g[0].key) })
	groups = join(groups, func(g group) string { return g[0].kind + "\n" + g[0].key })
	return join(groups, func(g group) string {
		switch fields := g.fields(); {
		case g[0].spansKinds:
			return g[0].key
		case len(fields) > 0:
			return fmt.Sprint(g[0].key, fields) // Kinds that mishandle the same fields in the same way have them from the same code.
		default:
			return g[0].kind + "\n" + g[0].key
		}
	})
}

// topic names the failures of a kind that have one cause whatever their symptoms, or is empty if only the same symptom does.
func (s sighting) topic() string {
	if s.standsAlone {
		return ""
	}
	return cmp.Or(s.field, string(s.Scene.Situation.Topic))
}

func join(groups []group, keyOf func(group) string) (joined []group) {
	for _, same := range report.GroupBy(groups, keyOf) {
		g := slices.Concat(same...)
		slices.SortStableFunc(g, moreTelling)
		joined = append(joined, g)
	}
	return joined
}

// moreTelling prefers what is sure, then what is worse, and then what is easiest to repeat.
func moreTelling(a, b sighting) int {
	return cmp.Or(
		first(a.Confidence == report.Confirmed, b.Confidence == report.Confirmed),
		a.severity.Rank()-b.severity.Rank(),
		first(!a.Cause.Control, !b.Cause.Control),
		first(!recipe.NeedsTester(a.Scene), !recipe.NeedsTester(b.Scene)),
		first(!a.Scene.Ignoring, !b.Scene.Ignoring),
		a.size-b.size,
		len(a.spec.ID)-len(b.spec.ID),
		strings.Compare(a.spec.ID, b.spec.ID),
	)
}

func (g group) fields() (fields []string) {
	for _, s := range g {
		if s.field != "" {
			fields = append(fields, s.field)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(fields)))
}

func (g group) finding(controller recipe.Controller) report.Finding {
	lead := g[0]
	f := report.Finding{
		Severity: lead.severity, Blame: lead.Blame, Confidence: lead.Confidence, SecondOpinion: lead.SecondOpinion,
		Expected: lead.expected, Happened: lead.Text, Recipe: recipe.Of(lead.Scene, controller),
	}
	for _, s := range g {
		f.Failures = append(f.Failures, s.Failure)
		if !slices.Contains(f.Specs, s.spec.ID) {
			f.Specs = append(f.Specs, s.spec.ID)
		}
		if subject := strings.TrimSuffix(s.kind+"."+s.field, "."); s.kind != "" && !slices.Contains(f.Subjects, subject) {
			f.Subjects = append(f.Subjects, subject)
		}
	}
	f.Title = lead.title + g.others()
	if known := lead.Known; known != nil {
		f.Title, f.Explanation = known.Title, known.Explanation
		if known.OfRuntime {
			f.Blame = report.BlameRuntime
		}
	}
	return f
}

// maxNamed is how many other kinds or fields a title has room for.
const maxNamed = 3

// others names what the group is about besides its first sighting: the other kinds if there are any, and else the other fields.
func (g group) others() string {
	var kinds, fields []string
	for _, s := range g {
		if s.kind != g[0].kind && s.kind != "" {
			kinds = append(kinds, s.kind)
		} else if s.field != g[0].field && s.field != "" && g[0].field != "" {
			fields = append(fields, s.field)
		}
	}
	if len(kinds) == 0 {
		kinds = fields
	}
	switch names := slices.Compact(slices.Sorted(slices.Values(kinds))); {
	case len(names) == 0:
		return ""
	case len(names) > maxNamed:
		return fmt.Sprintf(" (also %s and %d more)", names[0], len(names)-1)
	default:
		return " (also " + strings.Join(names, ", ") + ")"
	}
}
