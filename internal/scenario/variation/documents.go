package variation

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
)

// addRespelled is for each document in the scenario's field that AWS gives back in a spelling of its own.
func (p *planner) addRespelled() {
	for _, member := range p.kind.Paths() {
		t := target{path: "spec." + member}
		if !strings.HasPrefix(t.path+".", p.scenario.Field+".") || !p.kind.IsRespelled(member) {
			continue
		}
		t.place = placeOf(p.kind, t.path)
		text, _ := t.in(p.declared.preview).(string)
		if _, isDocument := document.Decode(text).(document.Object); isDocument {
			spec := p.declared.then(func(spec any) any { return t.with(spec, withLists(t.in(spec))) })
			p.addAt(t, Respelled, spec, spec)
		}
	}
}

// withLists gives the first statement of a policy a list of one item and a list of two, which AWS may each give back otherwise.
// It returns any other document as it is.
func withLists(text any) any {
	policy, _ := document.Decode(document.Text(text)).(document.Object)
	statements, isList := policy["Statement"].([]any)
	if !isList {
		statements = []any{policy["Statement"]}
	}
	if len(statements) == 0 {
		return text
	}
	first, isPolicy := statements[0].(document.Object)
	if !isPolicy {
		return text
	}
	if action, isSingle := first["Action"].(string); isSingle {
		first["Action"] = []any{action}
	}
	// The condition must not allow more, nor deny much less.
	operator := "StringEquals"
	if first["Effect"] == "Deny" {
		operator = "StringNotEquals"
	}
	first["Condition"] = document.Merge(first["Condition"], document.Object{operator: document.Object{"aws:UserAgent": []any{"one", "two"}}})
	return document.Text(policy)
}
