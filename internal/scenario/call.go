package scenario

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/document"
)

// Call is an AWS operation with its input.
type Call struct {
	Action string
	Input  Template
	// lookups are made before each call, in order. Input has their results as variables.
	lookups []lookup
}

type lookup struct {
	name string
	Observation
}

// Sender makes one call to AWS.
type Sender func(action string, input document.Object) (reply document.Object, err error)

// Send makes the call's look-ups, and then the call.
func (c Call) Send(vars Variables, send Sender) (document.Object, error) {
	found := map[string]string{}
	withFound := func(v Variable) (string, error) {
		if value, lookedUp := found[v.Name]; lookedUp && v.Fixture == nil {
			return value, nil
		}
		return vars(v)
	}
	for _, lookup := range c.lookups {
		value, err := lookup.find(withFound, send)
		if err != nil {
			return nil, err
		}
		found[lookup.name] = value
	}
	input, err := c.Input.Document(withFound)
	if err != nil {
		return nil, err
	}
	return send(c.Action, input)
}

func (l lookup) find(vars Variables, send Sender) (string, error) {
	reply, err := l.Send(vars, send)
	if err != nil {
		return "", err
	}
	value, err := l.Pick(reply, vars)
	if err != nil {
		return "", err
	}
	text, single := value.Scalar()
	if !single {
		return "", l.query.node.Errorf("the look-up of ${%s} must give a single value, and on the reply to %s it gave %.200s", l.name, l.Action, value)
	}
	return text, nil
}

// Observation is a read, and the JMESPath query that picks a value from its reply.
type Observation struct {
	Call
	query   Template
	compare comparison
	absent  []string
}

// Absent reports whether AWS refuses the read with this error code when the field is not set. Its value is then null.
func (o Observation) Absent(code string) bool { return slices.Contains(o.absent, code) }

// Pick applies the query to a reply.
func (o Observation) Pick(reply document.Object, vars Variables) (document.Value, error) {
	text, err := o.query.text(o.query.node, vars.limited())
	if err != nil {
		return document.Value{}, err
	}
	found, err := search(text, o.compare.decoded(reply))
	if err != nil {
		return document.Value{}, o.query.node.Errorf("the query failed on the reply to %s: %w", o.Action, err)
	}
	return document.ValueOf(o.compare.normal(found)), nil
}
