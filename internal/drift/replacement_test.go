package drift

import "testing"

func TestDestruction(t *testing.T) {
	for name, tc := range map[string]struct {
		kind     string
		resource Resource
		calls    []string
		want     FailureKind
	}{
		"deleted and made again":         {"Thing", Resource{wasSynced: true}, []string{"CreateThing", "DeleteThing", "CreateThing"}, Destroyed},
		"only deleted":                   {"Thing", Resource{wasSynced: true}, []string{"CreateThing", "DeleteThing"}, Destroyed},
		"during its creation":            {"Thing", Resource{}, []string{"CreateThing", "DeleteThing", "CreateThing"}, Destroyed},
		"under AWS's name for the kind":  {"Project", Resource{}, []string{"CreateWorkspace", "DeleteWorkspace"}, Destroyed},
		"an instance":                    {"Instance", Resource{}, []string{"RunInstances", "TerminateInstances"}, Destroyed},
		"a key":                          {"Key", Resource{}, []string{"CreateKey", "ScheduleKeyDeletion"}, Destroyed},
		"a subscription":                 {"Subscription", Resource{}, []string{"Subscribe", "Unsubscribe"}, Destroyed},
		"a part of it":                   {"Role", Resource{}, []string{"CreateRole", "DeleteRolePolicy"}, ""},
		"a part whose name ends its own": {"TargetGroup", Resource{}, []string{"CreateTargetGroup", "DeleteGroup"}, ""},
		"AWS refused":                    {"Thing", Resource{wasSynced: true}, []string{"CreateThing", "DeleteThing InUse"}, ""},
		"by the tester":                  {"Thing", Resource{}, []string{"CreateThing", "tester DeleteThing", "CreateThing"}, ""},
		"on request":                     {"Thing", Resource{deleted: true}, []string{"CreateThing", "DeleteThing"}, ""},
		"for an earlier custom resource": {"Thing", Resource{appliedAt: 2}, []string{"CreateThing", "DeleteThing", "CreateThing"}, ""},
		"a creation that was taken back": {"Thing", Resource{}, []string{"CreateThing", "TagThing Injected", "DeleteThing"}, ""},
		"after a failed update":          {"Thing", Resource{wasSynced: true}, []string{"CreateThing", "TagThing Injected", "DeleteThing"}, Destroyed},
	} {
		tc.resource.kind = tc.kind
		if got := kindOf(tc.resource.destruction(journal(t, tc.calls...))); got != tc.want {
			t.Errorf("%s: got %q; want %q", name, got, tc.want)
		}
	}
}
