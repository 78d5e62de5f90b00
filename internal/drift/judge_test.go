package drift

import "testing"

func TestLifeFailure(t *testing.T) {
	synced, unsynced := object{seen: syncedState}, object{seen: unsyncedState}
	wasTerminal, wrote := &condition{message: "no"}, journal(t, "ModifyThing")
	for name, tc := range map[string]struct {
		resource Resource
		calls    []string
		want     FailureKind
	}{
		"all is well":                    {Resource{object: synced}, []string{"GetThing NoSuchThing", "CreateThing"}, ""},
		"a refusal that was got past":    {Resource{object: synced}, []string{"ModifyThing ValidationError", "ModifyThing"}, Refused},
		"a refusal on purpose":           {Resource{object: synced}, []string{"ModifyThing Injected"}, ""},
		"a refusal made it Terminal":     {Resource{object: unsynced, terminal: wasTerminal}, []string{"ModifyThing ValidationError"}, Refused},
		"Terminal, and Synced since":     {Resource{object: synced, terminal: wasTerminal}, nil, Terminal},
		"not Synced":                     {Resource{object: unsynced}, nil, NotSynced},
		"a write in the last round":      {Resource{object: synced, lastRound: wrote}, nil, Wrote},
		"deleted straight after a write": {Resource{object: synced, lastRound: wrote, deleted: true}, nil, ""},
		"deleted, and never Synced":      {Resource{object: unsynced, deleted: true}, nil, NotSynced},
	} {
		if got := kindOf(tc.resource.lifeFailure(journal(t, tc.calls...))); got != tc.want {
			t.Errorf("%s: got %q; want %q", name, got, tc.want)
		}
	}
}
