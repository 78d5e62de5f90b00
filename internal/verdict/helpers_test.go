package verdict

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
)

var (
	thing, rule = &ack.Kind{Name: "Thing"}, &ack.Kind{Name: "Rule"}

	syncedState   = objectWith(document.Object{"type": ack.SyncedCondition, "status": "True"})
	unsyncedState = objectWith(document.Object{"type": ack.SyncedCondition, "status": "False"})
)

func objectWith(conditions ...any) ack.Object {
	return ack.Object{Unstructured: &unstructured.Unstructured{Object: document.Object{"status": document.Object{"conditions": conditions}}}}
}

// failsOf returns "" for no failure.
func failsOf(f *Failure) Fails {
	if f == nil {
		return ""
	}
	return f.Fails
}
