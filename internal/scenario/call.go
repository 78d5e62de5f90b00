package scenario

import (
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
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

// comparison says which differences between two values do not count. What a query gives and what a
// scenario expects of it are both brought to a normal form, so Value.Equal needs to know nothing of this.
type comparison struct{ json, unordered bool }

func (p *parser) comparison(list *yamltree.Node) comparison {
	var c comparison
	for _, n := range list.OneOrMany() {
		switch p.Text(n) {
		case "json":
			c.json = true
		case "unordered":
			c.unordered = true
		default:
			p.Fail(n.Unknown("way to compare", []string{"json", "unordered"}))
		}
	}
	return c
}

func (c comparison) normal(data any) any {
	data = c.decoded(data)
	if c.unordered {
		data = document.Unordered(data)
	}
	return data
}

func (c comparison) decoded(data any) any {
	if c.json {
		return document.Expand(data)
	}
	return data
}

// call reads the keys call, input and lookup.
func (u *itemParser) call(n *yamltree.Node) Call {
	action := u.Need(n, "call")
	operation := u.operation(action)
	if u.Err != nil {
		return Call{}
	}
	input := n.Get("input")
	if u.pastedName != "" {
		if stale := input.Find(func(_ string, value *yamltree.Node) bool { return value.Text == u.pastedName }); stale != nil {
			u.Fail(stale.Errorf("%q is the manifest's spec.name, which the tester replaces for each check; write ${name} in both places", stale.Text))
		}
	}
	// The names of the look-ups are known to this call alone.
	inner := *u
	call := Call{Action: action.Text, lookups: inner.readLookups(n.Get("lookup"))}
	// Required members are left to the client, which names one that is missing, so that the file's other scenarios still run.
	call.Input = inner.template(input, operation.Input.Shape, action.Text)
	return call
}

// operation returns the one that a scalar names, or fails and returns nil.
func (p *parser) operation(n *yamltree.Node) *model.Operation {
	operation := p.operations[p.Text(n)]
	if operation == nil && p.Err == nil {
		p.Fail(n.Unknown(p.service+" operation", slices.Collect(maps.Keys(p.operations))))
	}
	return operation
}

// maxLookups is small, because look-ups are made again before every call, and an observation is made many times.
const maxLookups = 8

func (u *itemParser) readLookups(n *yamltree.Node) []lookup {
	entries := u.Entries(n)
	if len(entries) > maxLookups {
		u.Fail(n.Errorf("one call has more than the limit of %d look-ups", maxLookups))
	}
	var lookups []lookup
	for _, entry := range entries {
		name := entry.Key.Text
		if !validIdentifier.MatchString(name) || slices.Contains(builtinVariables, name) {
			u.Fail(entry.Key.Errorf("%q cannot name a look-up: use letters, digits and hyphens, and no built-in variable's name", name))
		}
		u.Keys(entry.Value, "call", "input", "query")
		lookups = append(lookups, lookup{name, u.read(entry.Value)})
		u.lookups = append(u.lookups, name)
	}
	return lookups
}

func (u *itemParser) observation(n *yamltree.Node) Observation {
	u.Keys(n, "call", "input", "lookup", "query", "compare", "absent")
	o := u.read(n)
	o.compare = u.comparison(n.Get("compare"))
	for _, code := range n.Get("absent").OneOrMany() {
		o.absent = append(o.absent, u.Text(code))
	}
	return o
}

// read reads a call that changes nothing, and its query.
func (u *itemParser) read(n *yamltree.Node) Observation {
	query := u.Need(n, "query")
	o := Observation{Call: u.call(n), query: u.template(query, textShape, "query")}
	u.Is(query, yamltree.Scalar)
	if u.Err != nil {
		return o
	}
	if !cloud.IsRead(o.Action) {
		u.Fail(n.Get("call").Errorf("%s is a write; only a drift may change anything, so use a Describe, Get or List operation", o.Action))
	}
	text, _ := o.query.text(query, func(Variable) (string, error) { return placeholder, nil })
	if err := checkQuery(text, typicalReply); err != nil {
		u.Fail(query.Errorf("%w", err))
	}
	return o
}
