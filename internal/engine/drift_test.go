package engine

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestReadOfDrift(t *testing.T) {
	valueIn := func(call *gateway.Call) (document.Value, bool) {
		return document.ValueOf(call.Reply["V"]), call.Error == ""
	}
	const declared, drifted = `GetThing {"V":"declared"}`, `GetThing {"V":"drifted"}`
	for name, tc := range map[string]struct {
		calls           []string
		asked, answered bool
		showedIn        int64
	}{
		"shown":                      {[]string{drifted}, true, true, 1},
		"shown, and then reverted":   {[]string{declared, drifted, "ModifyThing", declared, drifted}, true, true, 2},
		"a stale read":               {[]string{declared}, true, true, 0},
		"a read that failed":         {[]string{"GetThing Throttling"}, true, false, 0},
		"shown by another action":    {[]string{`GetOther {"V":"drifted"}`}, false, false, 0},
		"shown only to the tester":   {[]string{"tester " + drifted}, false, false, 0},
		"shown after a failed first": {[]string{"GetThing Throttling", drifted}, true, true, 2},
	} {
		got := readOfDrift(gatewaytest.Calls(t, tc.calls...), "GetThing", document.ValueOf("drifted"), valueIn)
		var showedIn int64
		if got.showedDrift != nil {
			showedIn = got.showedDrift.Sequence
		}
		if got.asked != tc.asked || got.answered != tc.answered || showedIn != tc.showedIn {
			t.Errorf("%s: asked is %t, answered is %t, and the drift is in call %d", name, got.asked, got.answered, showedIn)
		}
	}
}
