package vary

import (
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/habit"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// ShowOtherwise has AWS show a list or a document in another way. The controller must stay at rest.
func ShowOtherwise(v *variation.Variation) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		e, err := newEdit(ctx, f, v)
		if err != nil {
			return err
		}
		declared := v.In(e.From)
		if v.Sort() == variation.Respelled {
			return e.expectRespellingIgnored(ctx, document.Text(declared.Data()))
		}
		if v.Sort() == variation.Reversed {
			return e.expectOrderIgnored(ctx, e.itemsOf(declared))
		}
		if err := e.start(ctx); err != nil {
			return err
		}
		return onlyAllowed(f.ExpectAtRestWhile(ctx, habit.OnePerPage(f.Trial.Engine.Service.Model(), e.itemsOf(declared)), "lists "+v.Paths[0]+" in pages of one", v.Paths...))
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
func (e *edit) expectRespellingIgnored(ctx context.Context, declared string) error {
	if err := e.createWith(ctx, e.From); err != nil {
		return err
	}
	return e.ExpectAtRestWhile(ctx, habit.Respell(declared), "spells the same "+e.Paths[0]+" in another way", e.Paths...)
}

// expectOrderIgnored allows for a back end that has an order of its own, over which the controller already writes.
// It must then rest when it is shown the spec's order, or else something other than the order is wrong.
func (e *edit) expectOrderIgnored(ctx context.Context, items habit.Items) error {
	if err := e.start(ctx); err != nil {
		backwards := slices.Clone(items)
		slices.Reverse(backwards)
		if !e.WasApplied() || !e.Synced() || e.ExpectAtRestWhile(ctx, habit.Reverse(backwards), "shows "+e.Paths[0]+" in the spec's order") != nil {
			return err
		}
	}
	return onlyAllowed(e.ExpectAtRestWhile(ctx, habit.Reverse(items), "shows "+e.Paths[0]+" in another order", e.Paths...))
}

// itemsOf returns, for each item of a list or a map, the texts that no other has.
func (e *edit) itemsOf(collection document.Value) (items habit.Items) {
	parts, _ := collection.Data().([]any)
	entries, _ := collection.Data().(document.Object)
	for key, value := range entries {
		parts = append(parts, []any{key, value})
	}
	aliases := e.Aliases()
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
