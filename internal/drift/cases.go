package drift

import (
	"cmp"
	"context"
)

// RunCases runs scripts one after another, each in a trial of its own, and returns the first failure.
// It goes on past one that is a known defect of the spec whose id the trial has, so that this hides no other.
func (t *Trial) RunCases(ctx context.Context, cases []*Script) error {
	var firstListed error
	for _, script := range cases {
		own := t.engine.NewTrial(t.record.ID + ", " + script.ID)
		own.spec = t.spec
		failure := own.run(ctx, script)
		own.Close(ctx)
		t.cite(own.record.ID)
		if failure == nil {
			continue
		}
		failure = failure.within(script.ID)
		if t.engine.Defects.find(t.record.ID, failure) == nil {
			return failure
		}
		firstListed = cmp.Or[error](firstListed, failure)
	}
	return firstListed
}
