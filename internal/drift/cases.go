package drift

import "context"

// RunCases runs scripts one after another, each in a trial of its own. It keeps every failure for the
// spec's verdict, so that one hides no other, and returns only one that ends the run.
func (t *Trial) RunCases(ctx context.Context, cases []*Script) error {
	for _, script := range cases {
		own := t.engine.NewTrial(t.record.ID + ", " + script.ID)
		own.spec = t.spec
		failure := own.run(ctx, script)
		own.Close(ctx)
		t.cite(own.record.ID)
		switch {
		case failure == nil:
		case failure.Party == Environment:
			return failure
		default:
			t.caseFailures = append(t.caseFailures, failure)
			// The other cases would each wait as long, or meet the same obstacle, and no list can excuse this one.
			if !failure.Kind.IsVerdict() {
				return nil
			}
		}
	}
	return nil
}
