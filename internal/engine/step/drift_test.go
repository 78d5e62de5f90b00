package step

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func TestRevertFailure(t *testing.T) {
	for name, tc := range map[string]struct {
		inAWS     string
		calls     []string
		neverRead bool
		want      verdict.Fails
		party     verdict.Party
	}{
		"reverted":                   {"declared", []string{"ModifyThing"}, false, "", ""},
		"written without a read":     {"declared", []string{"ModifyThing"}, true, "", ""},
		"never read":                 {"drifted", []string{"GetOther"}, true, verdict.NeverRead, verdict.Controller},
		"read, and left":             {"drifted", []string{"GetThing"}, false, verdict.NotReverted, verdict.Controller},
		"written in vain":            {"drifted", []string{"ModifyThing"}, false, verdict.NotReverted, verdict.Controller},
		"back with no write":         {"declared", []string{"GetThing"}, false, verdict.NeverShown, verdict.Environment},
		"back by the tester's write": {"declared", []string{"tester ModifyThing"}, false, verdict.NeverShown, verdict.Environment},
	} {
		got := revertFailure(&engine.Drift{NeverRead: tc.neverRead}, document.ValueOf("declared"), document.ValueOf(tc.inAWS), gatewaytest.Calls(t, tc.calls...).Writes())
		if (got == nil) != (tc.want == "") || got != nil && (got.Fails != tc.want || got.Party != tc.party) {
			t.Errorf("%s: got %v; want %q of the %s", name, got, tc.want, tc.party)
		}
	}
}
