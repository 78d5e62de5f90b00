package learn

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/smithy-go"
)

// absentCode returns the code of the error that AWS gives for an observation when the field is not set, or "".
// Without it, a field that the controller never applied would look like a fault of the scenario.
func (p *probe) absentCode(ctx context.Context, o *observation) string {
	isRequired := slices.Contains(p.Kinds[p.field.kind].Spec.Required, p.field.name)
	if isRequired || len(o.lookups) > 0 {
		return ""
	}
	start := p.states[0]
	atStart := start.read(o.call)
	if atStart != nil && atStart == start.reads[0] {
		// The first read of a reconcile finds the resource itself, so its error would mean that the resource is gone.
		return atStart.original.Code()
	}
	// Only the creation shows a field as unset if the controller sets it by itself, as it does tags.
	for _, made := range p.creation {
		if made.Action == o.action && made.Error != "" {
			return made.Code()
		}
	}
	if atStart != nil && start.value == nil {
		return atStart.original.Code()
	}

	// The base has the field, or the controller makes this read only for what exists. So the field is removed.
	atEnd := p.states[len(p.states)-1].read(o.call)
	if atEnd == nil {
		return ""
	}
	outcome, err := p.edit(ctx, nil)
	if err != nil || outcome.refusal != nil {
		return ""
	}
	_, err = p.engine.Call(ctx, atEnd.action, atEnd.original.Parameters)
	answer, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		return ""
	}
	return answer.ErrorCode()
}
