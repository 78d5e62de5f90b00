package health

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ackdrift/ackdrift/internal/report"
)

func deployment() *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ack", Name: "d", UID: "1", Generation: 1},
		Spec: appsv1.DeploymentSpec{Replicas: new(int32(1)), Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "main", Image: "img", Args: []string{"--a"},
			Env: []corev1.EnvVar{{Name: "GATES", Value: "A=true"}, {Name: "EMPTY"}, {Name: "AWS_SECRET_ACCESS_KEY", Value: "hunter2"}},
		}}}}},
	}
}

func TestChanges(t *testing.T) {
	const at = "spec.template.spec.containers[main]."
	for _, tc := range []struct {
		change func(*corev1.Container)
		want   []string
	}{
		{func(*corev1.Container) {}, nil},
		{func(c *corev1.Container) { c.Env[0].Value = "A=false" }, []string{at + `env[GATES].value changed from "A=true" to "A=false"`}},
		{func(c *corev1.Container) { c.Env[1].Value = "x" }, []string{at + `env[EMPTY].value changed from "" to "x"`}},
		{func(c *corev1.Container) { c.Env[0].Value = "" }, []string{at + `env[GATES].value changed from "A=true" to ""`}},
		{func(c *corev1.Container) { c.Env = c.Env[1:] }, []string{at + `env[GATES].value was removed; it was "A=true"`}},
		{func(c *corev1.Container) { c.Env = slices.Insert(c.Env, 0, corev1.EnvVar{Name: "NEW", Value: "1"}) }, []string{at + `env[NEW].value was added: "1"`}},
		{func(c *corev1.Container) { c.Env = append(c.Env, corev1.EnvVar{Name: "NEW"}) }, []string{at + `env[NEW].value was added: ""`}},
		{func(c *corev1.Container) { c.Env = append(c.Env, corev1.EnvVar{Name: "GATES", Value: "B=true"}) }, []string{at + `env[GATES#3].value was added: "B=true"`}},
		{func(c *corev1.Container) { slices.Reverse(c.Env) }, []string{"spec.template.spec changed only in the order of a list, or in a part with no value"}},
		{func(c *corev1.Container) { c.Image, c.Args = "other", append(c.Args, "--b") },
			[]string{at + `args[1] was added: "--b"`, at + `image changed from "img" to "other"`}},

		{func(c *corev1.Container) { c.Env[2].Value = "hunter3" }, []string{at + "env[AWS_SECRET_ACCESS_KEY].value changed"}},
		{func(c *corev1.Container) { c.Env = c.Env[:2] }, []string{at + "env[AWS_SECRET_ACCESS_KEY].value changed"}},
		{func(c *corev1.Container) {
			c.Env = append(c.Env, corev1.EnvVar{Name: "AWS_SESSION_TOKEN", Value: "hunter3"})
		},
			[]string{at + "env[AWS_SESSION_TOKEN].value changed"}},
	} {
		after := deployment().Spec
		tc.change(&after.Template.Spec.Containers[0])
		if diff := cmp.Diff(tc.want, changes(deployment().Spec, after)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestExamineDeployment(t *testing.T) {
	deleted := &report.Diagnosis{Summary: "the controller's Deployment ack/d was deleted in mid-run"}
	changed := func(quote string) *report.Diagnosis {
		return &report.Diagnosis{Summary: "the controller's Deployment ack/d was changed in mid-run", Quotes: []string{quote}}
	}
	failure := func(status corev1.ConditionStatus) func(*appsv1.Deployment) {
		return func(d *appsv1.Deployment) {
			d.Status.Conditions = []appsv1.DeploymentCondition{{Type: appsv1.DeploymentReplicaFailure, Status: status, Reason: "FailedCreate", Message: "over quota"}}
		}
	}
	for _, tc := range []struct {
		name   string
		change func(*appsv1.Deployment)
		want   *report.Diagnosis
	}{
		{"rolled out", func(d *appsv1.Deployment) {
			d.Status.ReadyReplicas, d.Annotations = 1, map[string]string{"revision": "1"}
		}, nil},
		{"made again", func(d *appsv1.Deployment) { d.UID = "2" }, deleted},
		{"being deleted", func(d *appsv1.Deployment) { d.DeletionTimestamp = new(metav1.Now()) }, deleted},
		{"scaled", func(d *appsv1.Deployment) { *d.Spec.Replicas = 0 }, changed("spec.replicas changed from 1 to 0")},
		{"restarted", func(d *appsv1.Deployment) { d.Spec.Template.Annotations = map[string]string{"restartedAt": "now"} },
			changed(`spec.template.metadata.annotations.restartedAt was added: "now"`)},
		{"pod refused", failure(corev1.ConditionTrue), &report.Diagnosis{Summary: "the controller's pod cannot be created", Quotes: []string{"FailedCreate: over quota"}}},
		{"pod not refused", failure(corev1.ConditionFalse), nil},
	} {
		now := deployment()
		tc.change(now)
		if diff := cmp.Diff(tc.want, examineDeployment(deployment(), now)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tc.name, diff)
		}
	}
	if got := examineDeployment(deployment(), nil); !cmp.Equal(got, deleted) {
		t.Errorf("a Deployment that is gone gives %v", got)
	}
}
