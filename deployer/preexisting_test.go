package deployer

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestResolveConflict(t *testing.T) {
	const crd = "CustomResourceDefinition"
	for _, tc := range []struct {
		name     string
		conflict conflict
		want     resolution
	}{
		{"somebody's namespace", conflict{kind: "Namespace"}, reuse},
		{"a CRD that Helm left", conflict{kind: crd}, reuse},
		{"somebody's role", conflict{kind: "ClusterRole"}, refuseForeign},
		{"somebody's Secret, on its way out", conflict{kind: "Secret", terminating: true}, refuseForeign},
		{"a live run's", conflict{kind: "Deployment", fromRun: true}, refuseInUse},
		{"a live run's, which others use", conflict{kind: crd, fromRun: true, usedByOthers: true}, refuseInUse},
		{"a namespace that its run has deleted", conflict{kind: "Namespace", fromRun: true, terminating: true}, replace},
		{"the same, with others in it", conflict{kind: "Namespace", fromRun: true, ownerExited: true, terminating: true, usedByOthers: true}, replace},
		{"a killed run's", conflict{kind: crd, fromRun: true, ownerExited: true}, replace},
		{"a killed run's, which others use", conflict{kind: crd, fromRun: true, ownerExited: true, usedByOthers: true}, reuse},
	} {
		if got := tc.conflict.resolve(); got != tc.want {
			t.Errorf("%s: got %q; want %q", tc.name, got, tc.want)
		}
	}
}

func TestUsedByOthers(t *testing.T) {
	const crd, shared, own = "CustomResourceDefinition", "fieldexports.services.k8s.aws", "rules.elbv2.services.k8s.aws"
	for _, tc := range []struct {
		kind, name            string
		namespace, deployment string
		want                  bool
	}{
		{"Namespace", "ack-system", "ack-system", "s3", true},
		{"Namespace", "ack-system", "default", "ack-s3-controller", false},
		{"Namespace", "ackdrift-00000000", "ackdrift-00000000", "from-exec", false},
		{crd, shared, "ack-system", "s3", true},
		{crd, shared, "default", "ack-s3-controller", true},
		{crd, shared, "kube-system", "coredns", false},
		{crd, own, "ack-system", "ack-s3-controller", false},
		{"ClusterRole", "ack-system", "ack-system", "ack-s3-controller", false},
	} {
		others := []appsv1.Deployment{{ObjectMeta: metav1.ObjectMeta{Namespace: tc.namespace, Name: tc.deployment}}}
		if got := usedByOthers(&object{Unstructured: newManifest(tc.kind, "", tc.name)}, others); got != tc.want {
			t.Errorf("%s %s beside %s/%s: got %t", tc.kind, tc.name, tc.namespace, tc.deployment, got)
		}
	}
}
