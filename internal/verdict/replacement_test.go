package verdict

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
)

func TestDestruction(t *testing.T) {
	for name, tc := range map[string]struct {
		kind     string
		resource History
		calls    []string
		want     Fails
	}{
		"deleted and made again":         {"Thing", History{WasSynced: true}, []string{"CreateThing", "DeleteThing", "CreateThing"}, Destroyed},
		"only deleted":                   {"Thing", History{WasSynced: true}, []string{"CreateThing", "DeleteThing"}, Destroyed},
		"during its creation":            {"Thing", History{}, []string{"CreateThing", "DeleteThing", "CreateThing"}, Destroyed},
		"under AWS's name for the kind":  {"Project", History{}, []string{"CreateWorkspace", "DeleteWorkspace"}, Destroyed},
		"an instance":                    {"Instance", History{}, []string{"RunInstances", "TerminateInstances"}, Destroyed},
		"a key":                          {"Key", History{}, []string{"CreateKey", "ScheduleKeyDeletion"}, Destroyed},
		"a subscription":                 {"Subscription", History{}, []string{"Subscribe", "Unsubscribe"}, Destroyed},
		"a part of it":                   {"Role", History{}, []string{"CreateRole", "DeleteRolePolicy"}, ""},
		"a part whose name ends its own": {"TargetGroup", History{}, []string{"CreateTargetGroup", "DeleteGroup"}, ""},
		"AWS refused":                    {"Thing", History{WasSynced: true}, []string{"CreateThing", "DeleteThing InUse"}, ""},
		"by the tester":                  {"Thing", History{}, []string{"CreateThing", "tester DeleteThing", "CreateThing"}, ""},
		"on request":                     {"Thing", History{Deleted: true}, []string{"CreateThing", "DeleteThing"}, ""},
		"for an earlier custom resource": {"Thing", History{AppliedAt: 2}, []string{"CreateThing", "DeleteThing", "CreateThing"}, ""},
		"a creation that was taken back": {"Thing", History{}, []string{"CreateThing", "TagThing Injected", "DeleteThing"}, ""},
		"after a failed update":          {"Thing", History{WasSynced: true}, []string{"CreateThing", "TagThing Injected", "DeleteThing"}, Destroyed},
	} {
		tc.resource.Kind = &ack.Kind{Name: tc.kind}
		if got := failsOf(tc.resource.Destruction(gatewaytest.Calls(t, tc.calls...))); got != tc.want {
			t.Errorf("%s: got %q; want %q", name, got, tc.want)
		}
	}
}

func TestTheSameNameUnderAnotherParentIsAnotherResource(t *testing.T) {
	kind := &ack.Kind{Name: "Stage"}
	kind.Add(ack.Read, ack.FromBotocore, "GetStage")
	for second, want := range map[string]bool{
		`CreateStage {"ApiId":"b","StageName":"s","Note":"x"}`: true,
		`CreateStage {"ApiId":"a","StageName":"s","Note":"y"}`: false,
	} {
		calls := gatewaytest.Calls(t, `CreateStage {"ApiId":"a","StageName":"s","Note":"x"}`, "GetStage", second)
		calls[1].Parameters = gatewaytest.Parse(t, `{"ApiId":"a","StageName":"s"}`)
		if got := CreatedAnother(kind, calls); got != want {
			t.Errorf("%s: got %t; want %t", second, got, want)
		}
	}
}
