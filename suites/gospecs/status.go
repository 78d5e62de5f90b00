package gospecs

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/harness"
)

func conditions(r *harness.Resource) []any {
	items, _, _ := unstructured.NestedSlice(r.Object().Object, "status", "conditions")
	return items
}

// condition returns nil if the resource has none of that type.
func condition(r *harness.Resource, conditionType string) harness.Document {
	for _, item := range conditions(r) {
		if fields, _ := item.(harness.Document); fields["type"] == conditionType {
			return fields
		}
	}
	return nil
}

func isSynced(r *harness.Resource) bool {
	return condition(r, "ACK.ResourceSynced")["status"] == "True"
}

// reportedProblem returns what the conditions tell the user about a resource that is not Synced, or "".
func reportedProblem(r *harness.Resource) string {
	if isSynced(r) {
		return ""
	}
	for _, conditionType := range []string{"ACK.Terminal", "ACK.Recoverable"} {
		fields := condition(r, conditionType)
		message, _ := fields["message"].(string)
		if fields["status"] == "True" && message != "" {
			return message
		}
	}
	unresolved, _ := condition(r, "ACK.ReferencesResolved")["reason"].(string)
	unsynced, _ := condition(r, "ACK.ResourceSynced")["reason"].(string)
	return cmp.Or(unresolved, unsynced)
}

func arnOf(l *harness.Life) string {
	arn, _, _ := unstructured.NestedString(l.Object().Object, "status", "ackResourceMetadata", "arn")
	return arn
}
