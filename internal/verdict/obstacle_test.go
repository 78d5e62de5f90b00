package verdict

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
)

func TestRoundObstacle(t *testing.T) {
	for name, tc := range map[string]struct {
		calls   []string
		synced  bool
		fault   Fails
		mayPass bool
	}{
		"a refusal is the controller's affair": {[]string{"ModifyThing ValidationError"}, false, "", false},
		"so is an injected fault":              {[]string{"ModifyThing Injected"}, false, "", false},
		"throttling":                           {[]string{"GetThing Throttling"}, false, Broken, true},
		"throttling that the SDK got past":     {[]string{"GetThing Throttling", "GetThing"}, false, "", false},
		"a missing permission":                 {[]string{"GetThing AccessDenied"}, false, Broken, false},
		"a gap":                                {[]string{"GetThing NotImplemented"}, false, NotEmulated, false},
		"a gap that it does without":           {[]string{"GetThing", "GetPart NotImplemented"}, true, "", false},
		"a gap that it writes into":            {[]string{"GetThing", "PutPart NotImplemented"}, true, NotEmulated, false},
	} {
		fault, mayPass := RoundObstacle(thing, gatewaytest.Calls(t, tc.calls...), tc.synced)
		if failsOf(fault) != tc.fault || mayPass != tc.mayPass {
			t.Errorf("%s: got %q, %t; want %q, %t", name, failsOf(fault), mayPass, tc.fault, tc.mayPass)
		}
	}
}
