package probe

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
)

func TestProposalsOfAFieldsStates(t *testing.T) {
	// at is a state in which AWS shows some text, after a write.
	at := func(value any, shown string) *state {
		columns := columnsOf(document.Object{"Note": shown}, newGeneralizer(map[string]string{"name": "ad-1"}, ""))
		return &state{value: value, reads: []*read{{original: &gateway.Call{}, columns: columns}}, writes: []proposal.Call{{Action: "Put" + shown}}}
	}
	keepsWriting := func(s *state) *state { s.keepsWriting = true; return s }
	dropped := func(value any) *state { s := at(value, ""); s.writes = nil; return s }

	for _, test := range []struct {
		name   string
		states []*state
		whole  bool
		want   string
	}{
		{"three values", []*state{at("a", "a"), at("b", "b"), at("c", "c")}, true, `["a","b","c"]`},
		{"an edit that ends the rest is one finding", []*state{at("a", "a"), keepsWriting(at("b", "b"))}, false, `["a","b"]`},
		{"so is a first value that does", []*state{at(nil, ""), keepsWriting(at("a", "a"))}, false, `[null,"a"]`},
		{"a dropped edit", []*state{dropped(nil), dropped("/a/"), dropped("/b/")}, false, `["/a/","/b/"]`},
		{"a member that counts for nothing, beside one that is written", []*state{dropped(document.Object{"a": 1.0}), dropped(document.Object{"a": 2.0}), at(document.Object{"b": "b"}, "")},
			false, `[{"a":2},{"b":"b"}]`},
		{"no resource is created with a mere word", []*state{dropped(nil), dropped("declared"), dropped("drifted")}, false, `[null,"declared"]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := &probe{field: values.Member{Kind: "Thing", Name: "note"}, states: test.states}
			proposals := p.proposals()
			if len(proposals) == 0 {
				t.Fatal("there is no proposal")
			}
			if got := document.JSON(proposals[0].Values); got != test.want || proposals[0].IsWhole() != test.whole {
				t.Errorf("the first proposal has the values %s, and whole is %t", got, proposals[0].IsWhole())
			}
		})
	}
}

func TestAnObjectGetsMoreTriesBeforeItsEditsCountAsDropped(t *testing.T) {
	for _, test := range []struct {
		value any
		edits int
	}{{"text", 2}, {document.Object{}, 4}, {[]any{document.Object{}}, 4}} {
		p := &probe{states: []*state{{}}}
		for !p.isDone() {
			p.states = append(p.states, &state{value: test.value})
		}
		if got := len(p.states) - 1; got != test.edits {
			t.Errorf("%v gets %d edits, want %d", test.value, got, test.edits)
		}
	}
}
