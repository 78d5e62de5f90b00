package drift

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

// adoptedSteps are one more script of `applied`, for a scenario that adopts with no spec.
var adoptedSteps = []step{(*Field).givenPlain, (*Field).ExpectDescribed}

// deletionSteps take the place of the checks' own, for a scenario whose drift is a deletion.
var deletionSteps = map[string][]step{
	"applied":  {(*Field).givenPlain, (*Field).ExpectApplied},
	"quiet":    {(*Field).givenPlain, (*Field).Reconcile, (*Field).ExpectNoWrite},
	"reverted": {(*Field).givenPlain, (*Field).ExpectApplied, (*Field).expectDeletionNoticed},
}

// adaptTo fits one of a scenario's specs to its adoption policy, and to its kind of drift.
func (spec *Spec) adaptTo(s *scenario.Scenario) {
	if s.DriftDeletes {
		if steps, applies := deletionSteps[spec.Check]; applies {
			spec.Scripts = []*Script{newScript(s, spec.ID, steps)}
		} else {
			spec.Skip = "the drift is a deletion, which no annotation ignores"
		}
	}
	if spec.Check == "applied" && s.Adoption == scenario.Adopt {
		spec.Scripts = append(spec.Scripts, newScript(s, spec.ID+", adopted", adoptedSteps))
	}
}

// expectDeletionNoticed deletes the resource in AWS. The controller must create its own again, and must not create an adopted one.
func (f *Field) expectDeletionNoticed(ctx context.Context) error {
	l, err := f.Life(ctx)
	if err != nil {
		return err
	}
	if err := l.DeleteInAWS(ctx); err != nil {
		return err
	}
	if f.scenario.Adoption != "" {
		f.SkipJudge()
		return f.run(ctx, (*Field).Reconcile, (*Field).ExpectNoWrite, (*Field).expectNotSynced)
	}
	if err := f.Settle(ctx); err != nil {
		return err
	}
	count, err := l.Count(ctx)
	switch {
	case err != nil:
		return err
	case count == 0:
		return f.Failf(NotReverted, "%s was deleted in AWS, and the controller has not created it again; %s", f, f.seen)
	case count > 1:
		return f.Failf(Duplicated, "%s was deleted in AWS, which now has %d of it", f, count)
	default:
		return f.ExpectApplied(ctx)
	}
}

func (f *Field) expectNotSynced(context.Context) error {
	if f.seen.synced() {
		return f.Failf(FalselySynced, "the adopted %s was deleted in AWS, and stays Synced", f)
	}
	return nil
}
