package verdict

import (
	"cmp"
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
	// Specs do not fail the run if they end in this way. Blame is set only if it is not the usual one for that.
	Fails Fails    `yaml:",omitempty"`
	Blame Party    `yaml:",omitempty"`
	Specs []string `yaml:",omitempty"`
}

// gapWays are the ways of reaching no verdict that may be the same in every run.
var gapWays = []Fails{NotEmulated, BadScenario, NeverShown, NoFixture, NoReconcile}

func (k Fails) mayBeGap() bool { return slices.Contains(gapWays, k) }

func readGap(r *yamltree.Reader, n *yamltree.Node) Gap {
	r.Keys(n, "reason", "fields", "fails", "blame", "specs")
	gap := Gap{Reason: r.Text(r.Need(n, "reason")), Fields: readSet(r, n.Get("fields")), Specs: readSet(r, n.Get("specs"))}
	if len(gap.Specs) == 0 {
		return gap
	}
	fails := r.Need(n, "fails")
	if gap.Fails = Fails(r.Text(fails)); fails != nil && !gap.Fails.mayBeGap() {
		r.Fail(fails.Errorf("%q is not a way to reach no verdict; want one of %v, or list it under `defects`", fails.Text, gapWays))
	}
	parties := []string{string(Controller), string(ScenarioFile), string(StandIn)}
	blame := n.Get("blame")
	if gap.Blame = Party(r.Text(blame)); blame != nil && !slices.Contains(parties, blame.Text) {
		r.Fail(blame.Unknown("party", parties))
	}
	return gap
}

// gapFor returns the one that states a failure of a spec, or nil.
func gapFor(gaps []Gap, id string, fails Fails, party Party) *Gap {
	for i, gap := range gaps {
		if gap.Fails == fails && cmp.Or(gap.Blame, fails.party()) == party && slices.Contains(gap.Specs, id) {
			return &gaps[i]
		}
	}
	return nil
}

// GapOf returns the reason why a field, given as KIND.spec.FIELD, has no scenario. It reports false if the list does not state one.
func (d *Defects) GapOf(field string) (reason string, stated bool) {
	i := slices.IndexFunc(d.Gaps, func(gap Gap) bool { return slices.Contains(gap.Fields, field) })
	if i < 0 {
		return "", false
	}
	return d.Gaps[i].Reason, true
}

// closedGaps returns the test of whether a field has a scenario now, or a spec a verdict.
func closedGaps(specs []report.Spec, coverage []report.Coverage) func(id string) bool {
	isClosed := map[string]bool{}
	for _, field := range coverage {
		isClosed[field.ID()] = len(field.Scenarios) > 0
	}
	for _, spec := range specs {
		lacksVerdict := slices.ContainsFunc(spec.Failures, func(f report.Failure) bool { return !Fails(f.Cause.Fails).IsVerdict() })
		isClosed[spec.ID] = spec.Outcome != report.Skipped && !lacksVerdict
	}
	return func(id string) bool { return isClosed[id] }
}

// Closed lists the specs that have a verdict, although a gap names them. While it does, they could lose that unnoticed.
func (d *Defects) Closed(specs []report.Spec) (ids []string) {
	isClosed := closedGaps(specs, nil)
	for _, gap := range d.Gaps {
		ids = append(ids, slices.DeleteFunc(slices.Clone(gap.Specs), func(id string) bool { return !isClosed(id) })...)
	}
	return ids
}

// amendedGaps drops those that have closed, and adds what the run has left without a verdict.
func (d *Defects) amendedGaps(run Draft) (gaps []Gap) {
	isClosed := closedGaps(run.Specs, run.Coverage)
	for _, gap := range d.Gaps {
		gap.Fields, gap.Specs = slices.DeleteFunc(slices.Clone(gap.Fields), isClosed), slices.DeleteFunc(slices.Clone(gap.Specs), isClosed)
		gaps = append(gaps, gap)
	}
	add := func(next Gap) {
		next.Reason = document.OneLine(next.Reason)
		i := slices.IndexFunc(gaps, func(gap Gap) bool {
			return gap.Reason == next.Reason && gap.Fails == next.Fails && gap.Blame == next.Blame
		})
		if i < 0 {
			gaps = append(gaps, next)
			return
		}
		gaps[i].Fields, gaps[i].Specs = append(gaps[i].Fields, next.Fields...), append(gaps[i].Specs, next.Specs...)
	}
	for _, field := range run.Coverage {
		if _, stated := d.GapOf(field.ID()); field.State == report.NotLearned && !field.Unselected && !stated {
			add(Gap{Reason: field.Reason, Fields: []string{field.ID()}})
		}
	}
	for _, spec := range run.Specs {
		for _, f := range spec.Failures {
			gap := Gap{Reason: f.Text, Fails: Fails(f.Cause.Fails), Specs: []string{f.ListedAs}}
			if party := Party(f.Blame); party != gap.Fails.party() {
				gap.Blame = party
			}
			if f.MayBeGap && gapFor(gaps, f.ListedAs, gap.Fails, Party(f.Blame)) == nil {
				add(gap)
			}
		}
	}
	return slices.DeleteFunc(gaps, func(gap Gap) bool { return len(gap.Fields)+len(gap.Specs) == 0 })
}
