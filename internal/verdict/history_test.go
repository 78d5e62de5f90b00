package verdict

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
)

func TestLifeFailure(t *testing.T) {
	wasTerminal, wrote := ack.Condition{Status: "True", Message: "no"}, gatewaytest.Calls(t, "ModifyThing")
	for name, tc := range map[string]struct {
		resource History
		calls    []string
		want     Fails
	}{
		"all is well":                    {History{Kind: thing, Seen: syncedState}, []string{"GetThing NoSuchThing", "CreateThing"}, ""},
		"a refusal that was got past":    {History{Kind: thing, Seen: syncedState}, []string{"ModifyThing ValidationError", "ModifyThing"}, Refused},
		"a refusal on purpose":           {History{Kind: thing, Seen: syncedState}, []string{"ModifyThing Injected"}, ""},
		"a refusal made it Terminal":     {History{Kind: thing, Seen: unsyncedState, Terminal: wasTerminal}, []string{"ModifyThing ValidationError"}, Refused},
		"Terminal, and Synced since":     {History{Kind: thing, Seen: syncedState, Terminal: wasTerminal}, nil, Terminal},
		"not Synced":                     {History{Kind: thing, Seen: unsyncedState}, nil, NotSynced},
		"a write in the last round":      {History{Kind: thing, Seen: syncedState, LastRound: wrote}, nil, Wrote},
		"deleted straight after a write": {History{Kind: thing, Seen: syncedState, LastRound: wrote, Deleted: true}, nil, ""},
		"deleted, and never Synced":      {History{Kind: thing, Seen: unsyncedState, Deleted: true}, nil, NotSynced},
	} {
		if got := failsOf(tc.resource.Failure(gatewaytest.Calls(t, tc.calls...))); got != tc.want {
			t.Errorf("%s: got %q; want %q", name, got, tc.want)
		}
	}
}
