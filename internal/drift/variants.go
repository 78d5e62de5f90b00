package drift

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

// The scripts that take the place of a check's own, for a scenario that adopts or whose drift is a deletion.
var (
	described = []step{
		(*Field).givenPlain,
		(*Field).ExpectDescribed,
	}
	afterDeletion = map[string][]step{
		"applied":  {(*Field).givenPlain, (*Field).ExpectApplied},
		"quiet":    {(*Field).givenPlain, (*Field).Reconcile, (*Field).ExpectNoWrite},
		"reverted": {(*Field).givenPlain, (*Field).ExpectApplied, (*Field).expectDeletionNoticed},
	}
)

// varied fits the specs of a scenario to its adoption policy, and to its kind of drift.
func varied(s *scenario.Scenario, specs []Spec) []Spec {
	script := func(id string, steps []step) *Script {
		return &Script{ID: id, Uses: s.Uses, exclusive: specs[0].Scripts[0].exclusive, Run: func(ctx context.Context, t *Trial) error {
			field, err := t.Field(ctx, s)
			if err != nil {
				return err
			}
			return field.run(ctx, steps...)
		}}
	}
	for i := range specs {
		spec := &specs[i]
		if steps, applies := afterDeletion[spec.Check]; s.DriftDeletes && applies {
			spec.Scripts = []*Script{script(spec.ID, steps)}
		} else if s.DriftDeletes {
			spec.Skip = "the drift is a deletion, which no annotation ignores"
		}
		if spec.Check == "applied" && s.Adoption == scenario.Adopt {
			spec.Scripts = append(spec.Scripts, script(spec.ID+", adopted", described))
		}
	}
	return specs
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
