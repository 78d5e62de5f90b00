package variation

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// value is a spec, or a part of one, whose variables each resource has yet to fill in. What it renders must not be modified.
type value struct {
	render func(*rendering) any
	// preview is what it gives for a made-up resource, which is enough to decide on its edits.
	preview any
	scenario.Uses
}

// rendering keeps the first error, so that values can be combined without a test after each step.
type rendering struct {
	vars scenario.Variables
	err  error
}

// newPreview gives each variable a number of its own, which fits any type and keeps different values apart.
func newPreview() *rendering {
	numbers := map[scenario.Variable]string{}
	return &rendering{vars: func(v scenario.Variable) (string, error) {
		numbers[v] = cmp.Or(numbers[v], strconv.Itoa(1_000_000+len(numbers)))
		return numbers[v], nil
	}}
}

func (r *rendering) valueOf(render func(scenario.Variables) (document.Value, error), uses scenario.Uses) value {
	v := value{Uses: uses, render: func(r *rendering) any {
		rendered, err := render(r.vars)
		r.err = cmp.Or(r.err, err)
		return rendered.Data()
	}}
	v.preview = v.render(r)
	return v
}

// then returns a value that is computed from this one.
func (v value) then(compute func(any) any) value {
	return value{func(r *rendering) any { return compute(v.render(r)) }, compute(v.preview), v.Uses}
}

// and returns a value that is computed from this one and another.
func (v value) and(w value, compute func(a, b any) any) value {
	return value{func(r *rendering) any { return compute(v.render(r), w.render(r)) }, compute(v.preview, w.preview), bothUses(v.Uses, w.Uses)}
}

func bothUses(a, b scenario.Uses) scenario.Uses {
	others := slices.DeleteFunc(slices.Clone(b.Fixtures), func(f *scenario.Fixture) bool { return slices.Contains(a.Fixtures, f) })
	return scenario.Uses{Fixtures: slices.Concat(a.Fixtures, others), Network: slices.Concat(a.Network, b.Network)}
}

func isEmpty(data any) bool { return document.Equal(data, nil) }
