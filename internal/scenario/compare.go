package scenario

import (
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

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
