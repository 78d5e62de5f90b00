package drift

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

func TestRevertFailure(t *testing.T) {
	for name, tc := range map[string]struct {
		inAWS     string
		calls     []string
		neverRead bool
		want      FailureKind
		party     Party
	}{
		"reverted":                   {"declared", []string{"ModifyThing"}, false, "", ""},
		"written without a read":     {"declared", []string{"ModifyThing"}, true, "", ""},
		"never read":                 {"drifted", []string{"GetOther"}, true, NeverRead, Controller},
		"read, and left":             {"drifted", []string{"GetThing"}, false, NotReverted, Controller},
		"written in vain":            {"drifted", []string{"ModifyThing"}, false, NotReverted, Controller},
		"back with no write":         {"declared", []string{"GetThing"}, false, NeverShown, Environment},
		"back by the tester's write": {"declared", []string{"tester ModifyThing"}, false, NeverShown, Environment},
	} {
		f := &Field{scenario: &scenario.Scenario{}, neverRead: tc.neverRead}
		got := f.revertFailure(document.ValueOf("declared"), document.ValueOf(tc.inAWS), journal(t, tc.calls...))
		if kindOf(got) != tc.want || got != nil && got.Party != tc.party {
			t.Errorf("%s: got %q, %v; want %q of the %s", name, kindOf(got), got, tc.want, tc.party)
		}
	}
}
