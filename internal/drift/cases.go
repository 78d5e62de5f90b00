package drift

import (
	"cmp"
	"context"
)

// RunCases runs scripts one after another, each in a trial of its own, and returns the first failure.
// It goes on past one that is a known defect of the spec whose id the trial has, so that this hides no other.
func (t *Trial) RunCases(ctx context.Context, cases []*Script) error {
	var known error
	for _, script := range cases {
		own := t.engine.NewTrial(t.record.ID + ", " + script.ID)
		failure := own.conclude(ctx, own.run(ctx, script))
		own.Close(ctx)
		t.cite(own.record.ID)
		if failure == nil {
			continue
		}
		failure = failure.within(script.ID)
		if t.engine.Defects.explain(t.record.ID, failure) == nil {
			return failure
		}
		known = cmp.Or[error](known, failure)
	}
	return known
}

// cite adds another trial to the evidence for this one.
func (t *Trial) cite(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cited = append(t.cited, id)
}
