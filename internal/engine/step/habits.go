package step

import (
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/habit"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// ShowOtherwise has AWS show a list or a document in another way. The controller must stay at rest.
func ShowOtherwise(v *variation.Variation) Func {
	return func(ctx context.Context, f *Field) error {
		e, err := f.varied(ctx, v)
		if err != nil {
			return err
		}
		declared := v.In(e.from)
		if v.Sort() == variation.Respelled {
			return e.expectRespellingIgnored(ctx, document.Text(declared.Data()))
		}
		if v.Sort() == variation.Reversed {
			return e.expectOrderIgnored(ctx, f.itemsOf(declared))
		}
		if err := e.start(ctx); err != nil {
			return err
		}
		return onlyAllowed(f.expectAtRestWhile(ctx, habit.OnePerPage(f.Trial.Engine.Service.Model(), f.itemsOf(declared)), "lists "+v.Paths[0]+" in pages of one", v.Paths...))
	}
}

// onlyAllowed marks a failure over a habit that AWS's documentation allows, and that nothing shows it to have with this list.
// The tester would stage the same on a second stand-in, so that could confirm nothing.
func onlyAllowed(err error) error {
	if failure, classified := errors.AsType[*verdict.Failure](err); classified && failure.Fails.IsVerdict() {
		return failure.Doubted("the tester staged that reply, which AWS may give, but is not known to")
	}
	return err
}

// expectRespellingIgnored does not ask for rest beforehand, since a stand-in may have a spelling of its own too.
func (e *varied) expectRespellingIgnored(ctx context.Context, declared string) error {
	if err := e.createWith(ctx, e.from); err != nil {
		return err
	}
	return e.expectAtRestWhile(ctx, habit.Respell(declared), "spells the same "+e.Paths[0]+" in another way", e.Paths...)
}

// expectOrderIgnored allows for a back end that has an order of its own, over which the controller already writes.
// It must then rest when it is shown the spec's order, or else something other than the order is wrong.
func (e *varied) expectOrderIgnored(ctx context.Context, items habit.Items) error {
	if err := e.start(ctx); err != nil {
		backwards := slices.Clone(items)
		slices.Reverse(backwards)
		if !e.WasApplied() || !e.Synced() || e.expectAtRestWhile(ctx, habit.Reverse(backwards), "shows "+e.Paths[0]+" in the spec's order") != nil {
			return err
		}
	}
	return onlyAllowed(e.expectAtRestWhile(ctx, habit.Reverse(items), "shows "+e.Paths[0]+" in another order", e.Paths...))
}

// itemsOf returns, for each item of a list or a map, the texts that no other has.
func (f *Field) itemsOf(collection document.Value) (items habit.Items) {
	parts, _ := collection.Data().([]any)
	entries, _ := collection.Data().(document.Object)
	for key, value := range entries {
		parts = append(parts, []any{key, value})
	}
	aliases := f.Aliases()
	for i, part := range parts {
		others := document.Texts(slices.Concat(parts[:i], parts[i+1:]))
		var own []string
		for _, text := range document.Texts(part) {
			if !slices.Contains(others, text) {
				own = append(append(own, text), aliases[text]...)
			}
		}
		items = append(items, own)
	}
	return items
}

// ExpectFoundOnSecondPage fails if the controller looks for its resource in a listing, and stops at the first page.
func ExpectFoundOnSecondPage(ctx context.Context, f *Field) error {
	return f.expectAtRestWhile(ctx, habit.OnSecondPage(f.Trial.Engine.Service.Model(), f.ids()), "lists the resource on a second page")
}

// expectAtRestWhile stages a habit for one reconcile. The words in does say what AWS does then.
func (f *Field) expectAtRestWhile(ctx context.Context, how gateway.Habit, does string, about ...string) error {
	f.Stage(how, does)
	defer f.Stage(nil, "")
	if err := f.Reconcile(ctx); err != nil {
		return err
	}
	writes, staged := f.Calls().After(f.StagedAt).Writes(), f.Calls().After(f.StagedAt).Staged()
	if len(staged) == 0 {
		return verdict.Failf(verdict.NotRun, "the controller makes no call in which AWS %s", does)
	}
	isRepeat := func(call *gateway.Call) bool {
		return call.Action == staged[0].Action && isSame(call.Parameters, staged[0].Parameters)
	}
	switch {
	case len(staged.Where(isRepeat)) >= habit.MaxListings:
		return f.Blame(verdict.Failf(verdict.Retried, "AWS %s, and the controller asks %s for the first page again and again", does, staged[0].Action).Calling(staged[0].Action).About(about...))
	case len(writes) > 0:
		return f.Blame(verdict.Failf(verdict.Wrote, "AWS %s, and the controller takes that for a change: it calls %s", does, writes).Calling(writes.Actions()...).About(about...))
	case !f.Synced():
		return f.Blame(verdict.Failf(verdict.NotSynced, "AWS %s, and the resource is no longer Synced: %s", does, f.Seen).About(about...))
	default:
		return nil
	}
}
