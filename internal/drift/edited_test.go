package drift

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

func TestEditEffect(t *testing.T) {
	const (
		readOld  = `GetThing {"V":"old","At":"2020-01-01T00:00:00Z"}`
		touched  = `GetThing {"V":"old","At":"2020-01-01T00:00:01Z"}`
		readNew  = `GetThing {"V":"new"}`
		writeNew = `ModifyThing {"V":"new"}`
	)
	for name, tc := range map[string]struct {
		to                any
		first, roundAfter []string
		onStandIn         bool
		want              FailureKind
	}{
		"pushed":                     {"new", []string{writeNew}, []string{readNew}, true, ""},
		"no write":                   {"new", nil, []string{readOld}, true, EditNotPushed},
		"a second resource":          {"new", []string{"CreateThing"}, []string{readNew}, true, NotDeleted},
		"replaced":                   {"new", []string{"CreateThing", "DeleteThing"}, []string{readNew}, true, ""},
		"dropped by the stand-in":    {"new", []string{writeNew}, []string{readOld}, true, NotEmulated},
		"dropped by AWS itself":      {"new", []string{writeNew}, []string{readOld}, false, NeverRead},
		"a boolean is anybody's":     {true, []string{`ModifyThing {"Other":true}`}, []string{readOld}, true, NeverRead},
		"only a time has changed":    {"new", []string{"ModifyThing"}, []string{touched}, true, NeverRead},
		"the wrong write, each time": {"new", []string{"ModifyThing"}, []string{readOld, "ModifyThing"}, true, EditNotPushed},
	} {
		edit := editEffect{
			from: scenario.ValueOf("old"), to: scenario.ValueOf(tc.to), seen: syncedState, onStandIn: tc.onStandIn,
			creation: journal(t, "CreateThing"), roundBefore: journal(t, readOld),
			since: journal(t, append(tc.first, tc.roundAfter...)...), roundAfter: journal(t, tc.roundAfter...),
		}
		if got := kindOf(edit.failure()); got != tc.want {
			t.Errorf("%s: got %q; want %q", name, got, tc.want)
		}
	}
}
