package learn

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

func TestDraftsOfAFieldsStates(t *testing.T) {
	// at is a state in which AWS shows some text, after a write.
	at := func(value any, shown string) *state {
		columns := columnsOf(object{"Note": shown}, newGeneralizer(map[string]string{"name": "ad-1"}, ""))
		return &state{value: value, reads: []*read{{original: &gateway.Call{}, columns: columns}}, writes: []call{{action: "Put" + shown}}}
	}
	restless := func(s *state) *state { s.restless = true; return s }
	dropped := func(value any) *state { s := at(value, ""); s.writes = nil; return s }

	for _, test := range []struct {
		name   string
		states []*state
		whole  bool
		want   string
	}{
		{"three values", []*state{at("a", "a"), at("b", "b"), at("c", "c")}, true, `["a","b","c"]`},
		{"an edit that ends the rest is one finding", []*state{at("a", "a"), restless(at("b", "b"))}, false, `["a","b"]`},
		{"so is a first value that does", []*state{at(nil, ""), restless(at("a", "a"))}, false, `[null,"a"]`},
		{"a dropped edit", []*state{dropped(nil), dropped("/a/"), dropped("/b/")}, false, `["/a/","/b/"]`},
		{"a member that counts for nothing, beside one that is written", []*state{dropped(object{"a": 1.0}), dropped(object{"a": 2.0}), at(object{"b": "b"}, "")},
			false, `[{"a":2},{"b":"b"}]`},
		{"no resource is created with a mere word", []*state{dropped(nil), dropped("declared"), dropped("drifted")}, false, `[null,"declared"]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := &probe{slot: slot{kind: "Thing", name: "note"}, states: test.states}
			drafts := p.drafts()
			if len(drafts) == 0 {
				t.Fatal("there is no draft")
			}
			if got := jsonOf(drafts[0].values); got != test.want || drafts[0].isWhole() != test.whole {
				t.Errorf("the first draft has the values %s, and whole is %t", got, drafts[0].isWhole())
			}
		})
	}
}

func TestAnObjectGetsMoreTriesBeforeItsEditsCountAsDropped(t *testing.T) {
	for _, test := range []struct {
		value any
		edits int
	}{{"text", 2}, {object{}, 4}, {[]any{object{}}, 4}} {
		p := &probe{states: []*state{{}}}
		for !p.isDone() {
			p.states = append(p.states, &state{value: test.value})
		}
		if got := len(p.states) - 1; got != test.edits {
			t.Errorf("%v gets %d edits, want %d", test.value, got, test.edits)
		}
	}
}
