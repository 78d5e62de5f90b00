package drift

import (
	"slices"
	"strings"
	"testing"
)

// replay feeds events to the decision as admitUntilEnd does, and returns every move other than waiting.
// The conditions were cleared in version 10. An event is "call ACTION", "watch VERSION" or "server VERSION",
// the last being the answer to a question. A version that ends in + has conditions.
func replay(t *testing.T, opening string, events []string) (moves []string) {
	p := progress{opening: opening, clearedAt: "10", held: opening, current: true}
	for {
		move := p.next()
		if move != await {
			moves = append(moves, strings.TrimSpace(string(move)+" "+p.held))
		}
		if move == admit {
			p = p.admitted()
			continue
		}
		if move == finish || len(events) == 0 {
			return moves
		}
		source, value, _ := strings.Cut(events[0], " ")
		events = events[1:]
		if (source == "server") != (move == askServer) {
			t.Fatalf("after %q the move is %s, and the next event comes from the %s", moves, move, source)
		}
		if source == "call" {
			p.held = value
		} else {
			p.version, p.hasConditions = strings.CutSuffix(value, "+")
			p.current = source == "server"
		}
	}
}

func TestOrdersOfEvents(t *testing.T) {
	for _, tc := range []struct {
		name, opening string
		events, want  []string
	}{
		{"the watch shows the end", "Describe",
			[]string{"call GetTags", "call Modify", "watch 11+"},
			[]string{"admit Describe", "admit GetTags", "admit Modify", "finish"}},
		{"the watch still has the conditions from before", "Describe",
			[]string{"watch 9+", "call Modify", "watch 10", "watch 11+"},
			[]string{"admit Describe", "admit Modify", "finish"}},
		{"a patch of the spec is not the end", "Describe",
			[]string{"watch 11", "watch 12+"},
			[]string{"admit Describe", "finish"}},
		{"the next reconcile calls before the watch has caught up", "Describe",
			[]string{"call Describe", "server 11+"},
			[]string{"admit Describe", "ask-server Describe", "finish Describe"}},
		{"the same reconcile repeats its first read", "Describe",
			[]string{"call Modify", "call Describe", "server 10", "watch 11+"},
			[]string{"admit Describe", "admit Modify", "ask-server Describe", "admit Describe", "finish"}},
		{"one answer does not serve for two calls", "Describe",
			[]string{"call Describe", "server 10", "call Describe", "server 11+"},
			[]string{"admit Describe", "ask-server Describe", "admit Describe", "ask-server Describe", "finish Describe"}},
		{"a reconcile that opens with a creation is followed by one that opens with a read", "Create",
			[]string{"call Describe", "server 11", "call Describe", "server 12+"},
			[]string{"admit Create", "ask-server Describe", "admit Describe", "ask-server Describe", "finish Describe"}},
		{"after a creation the first read may be another", "List",
			[]string{"call Create", "call Get", "server 12+"},
			[]string{"admit List", "admit Create", "ask-server Get", "finish Get"}},
		{"versions are numbers", "Describe",
			[]string{"watch 9+", "watch 100+"},
			[]string{"admit Describe", "finish"}},
		{"a reconcile that never ends", "Describe",
			[]string{"watch 9+", "watch 11"},
			[]string{"admit Describe"}},
	} {
		if got := replay(t, tc.opening, tc.events); !slices.Equal(got, tc.want) {
			t.Errorf("%s: the moves are %q; want %q", tc.name, got, tc.want)
		}
	}
}
