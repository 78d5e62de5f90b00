package scenario

import (
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// readKinds returns the library's kinds with what the documents say of them under the key `kinds`.
func (p *parser) readKinds(documents []*yamltree.Node) ack.Kinds {
	kinds := p.kinds.Clone()
	for _, document := range documents {
		for _, entry := range p.Entries(document.Get("kinds")) {
			kind := kinds[p.kind(entry.Key)]
			p.Keys(entry.Value, "immutable", "unique", "example")
			if p.Err != nil {
				return kinds
			}
			// These are not checked against the CRD, so that one list serves every version of a controller.
			for _, field := range entry.Value.Get("immutable").OneOrMany() {
				kind.Add(ack.Immutable, field.Position(), p.Text(field))
			}
			if unique := entry.Value.Get("unique"); unique != nil {
				kind.Override(ack.Unique, unique.Position(), p.specFields(unique, kind)...)
			}
			if example := entry.Value.Get("example"); example != nil {
				kind.Override(ack.Example, example.Position(), p.Text(example))
			}
		}
	}
	return kinds
}

func (p *parser) specFields(list *yamltree.Node, kind *ack.Kind) []string {
	var fields []string
	for _, field := range list.OneOrMany() {
		name := p.Text(field)
		if p.Err == nil && !slices.Contains(kind.Fields(), name) {
			p.Fail(field.Unknown("field", kind.Fields()))
		}
		if !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	return fields
}

// kind checks that a scalar names one of the controller's kinds.
func (p *parser) kind(n *yamltree.Node) string {
	name := p.Text(n)
	if _, known := p.kinds[name]; !known {
		p.Fail(n.Unknown("kind", slices.Collect(maps.Keys(p.kinds))))
	}
	return name
}
