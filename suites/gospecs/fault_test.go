package gospecs

import (
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/harness"
)

func TestPlanFaults(t *testing.T) {
	get, create, tag := harness.Call{Action: "Get"}, harness.Call{Action: "Create", Write: true}, harness.Call{Action: "Tag", Write: true}
	for step, want := range map[harness.Step]string{
		harness.Creation: "denied Get, denied Create, lost Create, denied call 2 of Get, denied Tag, lost Tag, (denied call 2 of Tag), (lost call 2 of Tag), (denied call 3 of Get)",
		harness.Update:   "denied Get, denied Create, lost Create, (denied call 2 of Get), denied Tag, lost Tag, (denied call 2 of Tag), (lost call 2 of Tag), (denied call 3 of Get)",
	} {
		var names []string
		for _, fault := range planFaults(step, harness.Calls{get, create, get, tag, tag, get}) {
			name := fault.String()
			if fault.repeat {
				name = "(" + name + ")"
			}
			names = append(names, name)
		}
		if got := strings.Join(names, ", "); got != want {
			t.Errorf("%s: got %s; want %s", step, got, want)
		}
	}
}

func TestHyphenated(t *testing.T) {
	for kind, want := range map[string]string{"Rule": "rule", "VPC": "vpc", "DBInstance": "db-instance", "OpenIDConnectProvider": "open-id-connect-provider"} {
		if got := hyphenated(kind); got != want {
			t.Errorf("%s gives %s; want %s", kind, got, want)
		}
	}
}
