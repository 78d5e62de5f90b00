package verdict

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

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
			return ReadingOf(document.Object{"items": list(c.from)}, document.Object{"items": list(c.to)}, nil, nil, round)
		}
		after := reading(c.after)
		got, _, _ := strings.Cut(after.Unlike(reading(c.created), after.Unmoved(reading(c.before))), ",")
		if got != c.want {
			t.Errorf("%s: got %q; want %q", name, got, c.want)
		}
	}
}

func TestAReadingIsOfOneResourceAndCountsEachReadOnce(t *testing.T) {
	thing := func(name, size, mode, version string) document.Object {
		return document.Object{"Name": name, "Size": size, "Mode": mode, "Version": version}
	}
	reading := func(replies ...[]any) Reading {
		var round gateway.Calls
		for _, things := range replies {
			round = append(round, &gateway.Call{Caller: gateway.Controller, Action: "ListThings", Reply: document.Object{"Things": things}})
		}
		return ReadingOf(document.Object{"size": "small"}, document.Object{"size": "large"}, nil, []string{"mine"}, round)
	}
	g, members, old := NewWithT(t), []string{"size", "mode"}, thing("mine", "small", "fast", "1")
	before := reading([]any{old}, []any{old})
	g.Expect(reading([]any{old}).HasMoved(before)).To(BeFalse(), "a read that is not repeated")
	g.Expect(reading([]any{old, thing("other", "large", "fast", "1")}).HasMoved(before)).To(BeFalse(), "a neighbour")

	after := reading([]any{thing("mine", "large", "fast", "2")})
	g.Expect(after.Unmoved(before)).To(BeEmpty())
	g.Expect(after.Lost(before, members)).To(BeEmpty(), "a version")
	lost := reading([]any{thing("mine", "large", "slow", "2")}).Lost(before, members)
	g.Expect(after.Kept(lost)).To(HavePrefix(`AWS no longer has "fast" as listthings.things.mode`))
}
