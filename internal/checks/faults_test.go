package checks

import (
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine/step"
)

func TestPlanFaults(t *testing.T) {
	get, create, tag := &gateway.Call{Action: "Get"}, &gateway.Call{Action: "Create"}, &gateway.Call{Action: "Tag"}
	for stage, want := range map[step.Stage]string{
		step.Creation: "denied Get, denied Create, lost Create, denied call 2 of Get, denied Tag, lost Tag, (denied call 2 of Tag), (lost call 2 of Tag), (denied call 3 of Get)",
		step.Update:   "denied Get, denied Create, lost Create, (denied call 2 of Get), denied Tag, lost Tag, (denied call 2 of Tag), (lost call 2 of Tag), (denied call 3 of Get)",
	} {
		var names []string
		for _, fault := range planFaults(stage, gateway.Calls{get, create, get, tag, tag, get}) {
			name := fault.String()
			if fault.repeat {
				name = "(" + name + ")"
			}
			names = append(names, name)
		}
		if got := strings.Join(names, ", "); got != want {
			t.Errorf("%s: got %s; want %s", stage, got, want)
		}
	}
}

func TestHyphenated(t *testing.T) {
	for kind, want := range map[string]string{"Rule": "rule", "VPC": "vpc", "DBInstance": "db-instance", "OpenIDConnectProvider": "open-id-connect-provider"} {
		if got := ack.Kebab(kind); got != want {
			t.Errorf("%s gives %s; want %s", kind, got, want)
		}
	}
}
