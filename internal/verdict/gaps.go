package verdict

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Gap is a list's statement that something has no verdict. Whatever loses its verdict later is not in it, and so fails the run.
type Gap struct {
	Reason string
	// Fields, each as KIND.spec.FIELD, have no scenario, and no run tries to learn one.
	Fields []string `yaml:",omitempty"`
	// Specs are skipped if they end in this way.
	Fails Fails    `yaml:",omitempty"`
	Specs []string `yaml:",omitempty"`
}

// gapWays are the ways of reaching no verdict that may be the same in every run.
var gapWays = []Fails{NotEmulated, BadScenario, NeverShown, NoFixture, NoReconcile}

func (k Fails) mayBeGap() bool { return slices.Contains(gapWays, k) }

func readGap(r *yamltree.Reader, n *yamltree.Node) Gap {
	r.Keys(n, "reason", "fields", "fails", "specs")
	gap := Gap{Reason: r.Text(r.Need(n, "reason")), Fields: readSet(r, n.Get("fields")), Specs: readSet(r, n.Get("specs"))}
	if len(gap.Specs) == 0 {
		return gap
	}
	fails := r.Need(n, "fails")
	if gap.Fails = Fails(r.Text(fails)); fails != nil && !gap.Fails.mayBeGap() {
		r.Fail(fails.Errorf("%q is not a way to reach no verdict; want one of %v, or list it under `defects`", fails.Text, gapWays))
	}
	return gap
}

func (d *Defects) hasGap(id string, f *Failure) bool {
	return f.Party != Environment && slices.ContainsFunc(d.Gaps, func(gap Gap) bool { return gap.Fails == f.Fails && slices.Contains(gap.Specs, id) })
}

// GapOf returns the reason why a field, given as KIND.spec.FIELD, has no scenario. It reports false if the list does not state one.
func (d *Defects) GapOf(field string) (reason string, stated bool) {
	i := slices.IndexFunc(d.Gaps, func(gap Gap) bool { return slices.Contains(gap.Fields, field) })
	if i < 0 {
		return "", false
	}
	return d.Gaps[i].Reason, true
}

// amendedGaps drops the fields that have a scenario now and the specs that have a verdict, and adds those that the run found without one.
func (d *Defects) amendedGaps(run Draft) (gaps []Gap) {
	isClosed := map[string]bool{}
	for _, field := range run.Coverage {
		isClosed[field.ID()] = len(field.Scenarios) > 0
	}
	for _, spec := range run.Specs {
		lacksVerdict := slices.ContainsFunc(spec.Failures, func(f report.Failure) bool { return !Fails(f.Cause.Fails).IsVerdict() })
		isClosed[spec.ID] = spec.Outcome != report.Skipped && !lacksVerdict
	}
	stillOpen := func(ids []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return isClosed[id] })
	}
	for _, gap := range d.Gaps {
		gaps = append(gaps, Gap{gap.Reason, stillOpen(gap.Fields), gap.Fails, stillOpen(gap.Specs)})
	}
	gapFor := func(reason string, fails Fails) *Gap {
		reason = document.OneLine(reason)
		i := slices.IndexFunc(gaps, func(gap Gap) bool { return gap.Reason == reason && gap.Fails == fails })
		if i < 0 {
			i, gaps = len(gaps), append(gaps, Gap{Reason: reason, Fails: fails})
		}
		return &gaps[i]
	}
	for _, field := range run.Coverage {
		if _, stated := d.GapOf(field.ID()); field.State == report.NotLearned && !field.Unselected && !stated {
			gap := gapFor(field.Reason, "")
			gap.Fields = append(gap.Fields, field.ID())
		}
	}
	for _, spec := range run.Specs {
		for _, f := range spec.Failures {
			fails := Fails(f.Cause.Fails)
			if f.MayBeGap && !(&Defects{Gaps: gaps}).hasGap(f.ListedAs, &Failure{Fails: fails}) {
				gap := gapFor(f.Text, fails)
				gap.Specs = append(gap.Specs, f.ListedAs)
			}
		}
	}
	return slices.DeleteFunc(gaps, func(gap Gap) bool { return len(gap.Fields)+len(gap.Specs) == 0 })
}
