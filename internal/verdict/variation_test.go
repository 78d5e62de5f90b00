package verdict

import (
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestAnEditedResourceIsHeldToOneThatIsCreatedSo(t *testing.T) {
	list := func(words string) (items []any) {
		for word := range strings.FieldsSeq(words) {
			items = append(items, word)
		}
		return items
	}
	for name, c := range map[string]struct{ from, to, before, after, created, want string }{
		"it is removed":              {"a b", "a", "a b", "a", "a", ""},
		"it stays":                   {"a b", "a", "a b", "a b", "a", `AWS still has "b"`},
		"it is AWS's default":        {"a b", "a", "a b", "a b", "a b", ""},
		"another member has it too":  {"a b", "a", "a b b", "a b b", "a b", `AWS still has "b"`},
		"it is added":                {"a", "a b", "a", "a b", "a b", ""},
		"it is dropped":              {"a", "a b", "a", "a", "a b", `AWS lacks "b"`},
		"creation shows it no other": {"a", "a b", "a", "a", "a", ""},
	} {
		reading := func(shown string) Reading {
			round := gateway.Calls{{Caller: gateway.Controller, Action: "GetThing", Reply: document.Object{"Items": list(shown)}}}
			return ReadingOf("spec.items", document.ValueOf(list(c.from)), document.ValueOf(list(c.to)), nil, round)
		}
		after := reading(c.after)
		got, _, _ := strings.Cut(after.Unlike(reading(c.created), after.Unmoved(reading(c.before))), ",")
		if got != c.want {
			t.Errorf("%s: got %q; want %q", name, got, c.want)
		}
	}
}
