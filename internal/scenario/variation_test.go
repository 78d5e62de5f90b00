package scenario

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/document"
)

func TestTheItemsOfAVariationComeFromTheEdit(t *testing.T) {
	value := func(text string) document.Value {
		var data any
		if err := json.Unmarshal([]byte(text), &data); err != nil {
			t.Fatal(err)
		}
		return document.ValueOf(data)
	}
	for _, c := range []struct{ field, declared, edited, want string }{
		{"port", `80`, `81`, `unset null`},
		{"port", `null`, `81`, ``},
		{"subnets", `["a"]`, `["a","b"]`, `item-added ["a","b"]; reordered ["b","a"]; item-removed ["a"]; emptied []; unset null`},
		{"attributes", `[{"key":"k","value":"1"}]`, `[{"key":"k","value":"2"}]`, `emptied []; unset null`},
		{"attributes", `{"k":"1"}`, `{"k":"2"}`, `emptied {}; unset null`},
		{"labels", `{"k":"1"}`, `{"k":null,"l":"2"}`, `item-added {"k":"1","l":"2"}; item-removed {"k":"1"}; emptied {}; unset null`},
		{"tags", `{"k":"1"}`, `{"k":"2"}`, `item-added {"another":"2","k":"1"}; item-removed {"k":"1"}; emptied {}; unset null`},
		{"tags", `[{"key":"k"}]`, `[{"key":"l"}]`,
			`item-added [{"key":"k"},{"key":"another"}]; reordered [{"key":"another"},{"key":"k"}]; item-removed [{"key":"k"}]; emptied []; unset null`},
	} {
		all := variationsOf(c.field, value(c.declared), value(c.edited))
		var got []string
		for _, name := range VariationNames {
			if v, exists := all[name]; exists {
				got = append(got, name+" "+v.To.String())
			}
		}
		if text := strings.Join(got, "; "); text != c.want {
			t.Errorf("%s from %s to %s gives %s; want %s", c.field, c.declared, c.edited, text, c.want)
		}
	}
}

func TestAFileTurnsAVariationOff(t *testing.T) {
	for line, want := range map[string][]string{"": {Unset}, "edits: {unset: true}\n": {Unset}, "edits: {unset: false}\n": nil} {
		if got := load(t, valid+line)[0].Variations; !slices.Equal(got, want) {
			t.Errorf("%q gives %q; want %q", line, got, want)
		}
	}
}
