package artifacts

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/rest"
)

func TestDumpClusterScrubsCredentials(t *testing.T) {
	own := map[string]string{"app": "ctl"}
	meta := metav1.ObjectMeta{Namespace: "ack", Name: "ctl", Labels: own, Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: "s3cr3t"}}
	// The redactor knows only the value of KNOWN.
	spec := corev1.PodSpec{
		InitContainers: []corev1.Container{{Env: []corev1.EnvVar{{Name: "AWS_SESSION_TOKEN", Value: "s3cr3t"}}}},
		Containers: []corev1.Container{{Env: []corev1.EnvVar{
			{Name: "AWS_SECRET_ACCESS_KEY", Value: "s3cr3t"}, {Name: "KNOWN", Value: secret}, {Name: "AWS_REGION", Value: "xx-test-1"},
		}}},
	}
	event := func(namespace, name string, at int64, message string) *corev1.Event {
		return &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: metav1.NewTime(time.Unix(at, 0))},
			Type:       "Normal", Reason: "Seen", InvolvedObject: corev1.ObjectReference{Kind: "Pod", Name: "p"}, Message: message,
		}
	}
	f := open(t, t.TempDir())
	must(t, f.DumpCluster(t.Context(), fake.NewSimpleClientset(
		&appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: own}, Template: corev1.PodTemplateSpec{Spec: spec}}},
		&corev1.Pod{ObjectMeta: meta, Spec: spec}, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ack", Name: "bystander"}},
		event("ack", "a", 2, secret), event("ack", "b", 1, "first"), event("run", "c", 3, "ours"), event("other", "d", 4, "bystander"),
	), "ack", "ctl", "run"))

	files := contents(t, f.Dir)
	for _, name := range []string{deploymentFile, podsFile} {
		if text := files[name]; strings.Contains(text, "s3cr3t") || strings.Contains(text, "bystander") || !strings.Contains(text, "xx-test-1") {
			t.Errorf("%s must have the region, and neither a secret nor another's pod:\n%s", name, text)
		}
	}
	const want = `1970-01-01T00:00:01Z Normal Seen ack/Pod/p: first
1970-01-01T00:00:02Z Normal Seen ack/Pod/p: [redacted]
1970-01-01T00:00:03Z Normal Seen run/Pod/p: ours
`
	if files[eventsFile] != want {
		t.Errorf("the events are\n%swant\n%s", files[eventsFile], want)
	}
}

func TestDumpClusterNotesWhatItCannotGet(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "not\nyou", http.StatusForbidden) }))
	defer server.Close()
	client, err := kubernetes.NewForConfig(&rest.Config{Host: server.URL})
	must(t, err)
	f := open(t, t.TempDir())
	must(t, f.DumpCluster(t.Context(), client, "ack", "ctl", "run"))
	for _, name := range []string{eventsFile, deploymentFile, podsFile} {
		if text := contents(t, f.Dir)[name]; !strings.HasPrefix(text, "# not available: not you") {
			t.Errorf("%s has %q", name, text)
		}
	}
}

func TestDumpOutlivesItsCluster(t *testing.T) {
	f := open(t, t.TempDir())
	selector := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "ctl"}}
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "ack", Name: "ctl"}, Spec: appsv1.DeploymentSpec{Selector: selector}}
	must(t, f.DumpCluster(t.Context(), fake.NewSimpleClientset(deployment), "ack", "ctl", "run"))
	must(t, f.DumpCluster(t.Context(), fake.NewSimpleClientset(), "ack", "ctl", "run"))
	if text := contents(t, f.Dir)[deploymentFile]; !strings.Contains(text, "name: ctl") {
		t.Errorf("the second dump replaced the Deployment with %q", text)
	}
}
