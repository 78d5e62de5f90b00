package ack

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/document"
)

func TestAwaitsRetry(t *testing.T) {
	for _, tc := range []struct {
		conditions []string
		want       bool
	}{
		{nil, true},
		{[]string{"ACK.Recoverable=True", "ACK.ResourceSynced=Unknown"}, true},
		{[]string{"ACK.ReferencesResolved=Unknown"}, true},
		{[]string{"ACK.ResourceSynced=True"}, false},
		{[]string{"ACK.ResourceSynced=False"}, false},
		{[]string{"ACK.Terminal=True"}, false},
	} {
		if got := objectWith(tc.conditions...).AwaitsRetry(); got != tc.want {
			t.Errorf("%v: got %t", tc.conditions, got)
		}
	}
}

// objectWith makes an object from conditions of the form "TYPE=STATUS".
func objectWith(conditions ...string) Object {
	var items []any
	for _, each := range conditions {
		kind, status, _ := strings.Cut(each, "=")
		items = append(items, document.Object{"type": kind, "status": status})
	}
	return Object{&unstructured.Unstructured{Object: document.Object{"status": document.Object{"conditions": items}}}}
}
