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

func TestKebab(t *testing.T) {
	for name, want := range map[string]string{
		"OpenIDConnectProvider": "open-id-connect-provider", "clientIDs": "client-ids", "VPC": "vpc", "kmsMasterKeyID": "kms-master-key-id",
		"enablePrefixForIPv6SourceNAT": "enable-prefix-for-ipv6-source-nat", "DBInstance": "db-instance", "routeTableARNs": "route-table-arns",
	} {
		if got := Kebab(name); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}
