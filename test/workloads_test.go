package test

import (
	"bufio"
	"context"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
)

// The test makes the requests of kubectl rollout status, logs and delete namespace, while the command waits.
func TestNothingHangsOnTheLocalCluster(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	p := s.startLocal(`--exec=mkfifo done; cp "$KUBECONFIG" copy; mv copy kubeconfig; cat done`)
	p.await("the command", func() bool { return len(s.glob(s.work, "kubeconfig")) > 0 })
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(s.work, "kubeconfig"))
	s.must(err)
	api, err := kube.Connect(config)
	s.must(err)
	defer api.Close()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()

	controller, err := api.AppsV1().Deployments("ack-system").Get(ctx, deployment, metav1.GetOptions{})
	s.must(err)
	s.Expect(controller.Status).To(And(
		HaveField("ObservedGeneration", controller.Generation), HaveField("UpdatedReplicas", int32(1)), HaveField("AvailableReplicas", int32(1))))
	_, err = api.AppsV1().Deployments("default").Create(ctx, idleDeployment("other", "example.invalid/other"), metav1.CreateOptions{})
	s.Expect(err).To(MatchError(ContainSubstring("use --cluster=kind")))

	pods := api.CoreV1().Pods("ack-system")
	selected, err := pods.List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(controller.Spec.Selector)})
	s.must(err)
	s.Expect(selected.Items).To(HaveLen(1))
	pod := selected.Items[0].Name
	tail, err := pods.GetLogs(pod, &corev1.PodLogOptions{TailLines: new(int64(2))}).DoRaw(ctx)
	s.must(err)
	s.Expect(strings.Count(string(tail), "\n")).To(Equal(2))
	s.Expect(s.artifact(localLog)).To(ContainSubstring(string(tail)))
	s.Expect(pods.GetLogs(pod, &corev1.PodLogOptions{Timestamps: true}).Do(ctx).Error()).To(MatchError(ContainSubstring("not with timestamps")))
	followed, err := pods.GetLogs(pod, &corev1.PodLogOptions{Follow: true}).Stream(ctx)
	s.must(err)
	defer followed.Close()

	namespaces := api.CoreV1().Namespaces()
	_, err = namespaces.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop"}}, metav1.CreateOptions{})
	s.must(err)
	var group unstructured.Unstructured
	s.must(group.UnmarshalJSON([]byte(`{"apiVersion": "elbv2.services.k8s.aws/v1alpha1", "kind": "TargetGroup",
		"metadata": {"name": "thumbnails"}, "spec": {"name": "thumbnails", "targetType": "lambda"}}`)))
	groups := api.Dynamic.Resource(schema.GroupVersionResource{Group: "elbv2.services.k8s.aws", Version: "v1alpha1", Resource: "targetgroups"}).Namespace("shop")
	_, err = groups.Create(ctx, &group, metav1.CreateOptions{})
	s.must(err)
	lines := bufio.NewScanner(followed)
	for !strings.Contains(lines.Text(), "created new resource") {
		s.Expect(lines.Scan()).To(BeTrue(), "the followed log ended")
	}

	s.must(namespaces.Delete(ctx, "shop", metav1.DeleteOptions{}))
	p.await("the namespace to go", func() bool {
		_, err := namespaces.Get(ctx, "shop", metav1.GetOptions{})
		return apierrors.IsNotFound(err)
	})
	_, err = groups.Get(ctx, group.GetName(), metav1.GetOptions{})
	s.Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"), "the namespace went before its contents")
	p.awaitCall(gateway.Controller, "DeleteTargetGroup")

	s.write("done", "")
	p.exits(0)
	s.Expect(s.report().Instances).To(HaveLen(1))
	s.expectNothingLeft()
}
