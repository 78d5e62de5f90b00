package drift

import "testing"

func TestSpoiltBy(t *testing.T) {
	for name, tc := range map[string]struct {
		calls   []string
		synced  bool
		fault   FailureKind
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
		fault, mayPass := spoiltBy("Thing", journal(t, tc.calls...), tc.synced)
		if kindOf(fault) != tc.fault || mayPass != tc.mayPass {
			t.Errorf("%s: got %q, %t; want %q, %t", name, kindOf(fault), mayPass, tc.fault, tc.mayPass)
		}
	}
}
