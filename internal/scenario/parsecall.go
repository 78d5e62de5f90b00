package scenario

import (
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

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
