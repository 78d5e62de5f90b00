package drift

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

func TestEndedSilently(t *testing.T) {
	call := func(action, failure string) *gateway.Call {
		return &gateway.Call{Action: action, Parameters: cloud.Document{"Name": "a"}, Error: failure}
	}
	read, missing, throttled := call("GetThing", ""), call("GetThing", "NoSuchEntity: no"), call("GetThing", "Throttling: wait")
	lost := call("UpdateThing", "")
	lost.Injected = gateway.ReplyLost
	for name, tc := range map[string]struct {
		calls []*gateway.Call
		want  bool
	}{
		"the first call":               {nil, false},
		"not found, and asked again":   {[]*gateway.Call{missing}, true},
		"read again for defaults":      {[]*gateway.Call{read}, false},
		"an empty list, over and over": {[]*gateway.Call{read, read, read}, true},
		"the SDK's own retries":        {[]*gateway.Call{throttled, throttled, throttled}, false},
		"not yet there after creation": {[]*gateway.Call{missing, call("CreateThing", ""), missing}, false},
		"a part that is not set":       {[]*gateway.Call{read, call("GetThingPolicy", "NoSuchPolicy: no")}, false},
		"started over after a fault":   {[]*gateway.Call{read, lost}, true},
		"a read that opened nothing":   {[]*gateway.Call{lost}, false},
	} {
		if got := endedSilently(tc.calls, "Thing", &gateway.Turn{Action: "GetThing", Parameters: cloud.Document{"Name": "a"}}); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
