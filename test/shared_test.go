package test

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/cluster/controlplane"
)

// idleDeployment is somebody else's controller, with no pod.
func idleDeployment(name, image string) *appsv1.Deployment {
	labels := map[string]string{"app": name}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: appsv1.DeploymentSpec{Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "controller", Image: image}}},
		}},
	}
}

func TestWhatAnotherControllerCameToShareStays(t *testing.T) {
	s, ctx := newSandbox(t), t.Context()
	plane, err := controlplane.Start(ctx, controlplane.Config{Binaries: controlPlane, Dir: s.temp, Artifacts: s.temp})
	s.must(err)
	defer func() { s.must(plane.Stop()) }()
	t.Setenv("KUBECONFIG", s.write("theirs", string(plane.Kubeconfig)))
	manifests, err := released.Render()
	s.must(err)
	cluster, err := deployer.Choose(ctx, deployer.Options{Mode: "existing", GatewayAddress: "127.0.0.1", RunID: "00000000", Dir: s.work})
	s.must(err)
	s.must(cluster.Up(ctx, func(string) {}))
	s.must(cluster.Install(ctx, manifests))

	_, err = cluster.API.AppsV1().Deployments("ack-system").Create(ctx, idleDeployment("ack-s3-controller", "example.invalid/s3-controller"), metav1.CreateOptions{})
	s.must(err)
	s.must(cluster.Down(ctx))

	defer cluster.API.Close()
	staying := func(resource schema.GroupVersionResource) (names []string) {
		list, err := cluster.API.Dynamic.Resource(resource).List(ctx, metav1.ListOptions{})
		s.must(err)
		for _, item := range list.Items {
			if item.GetDeletionTimestamp() == nil {
				s.Expect(item.GetLabels()).NotTo(HaveKey("ackdrift.dev/run"), "a later run would take %s for a leftover", item.GetName())
				names = append(names, item.GetName())
			}
		}
		return names
	}
	s.Expect(staying(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"})).To(ContainElement("ack-system"))
	s.Expect(staying(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})).
		To(ConsistOf("fieldexports.services.k8s.aws", "iamroleselectors.services.k8s.aws"))
}
