//go:build kind

package test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/report"
)

// borrowed is a kind cluster that a test shares among runs, as kubetest2 would.
type borrowed struct {
	*sandbox
	api *kube.Cluster
	ctx context.Context
}

// added lists what runs have added to the cluster and not deleted.
func (b borrowed) added() (names []string) {
	for _, resource := range []schema.GroupVersionResource{
		{Version: "v1", Resource: "namespaces"}, {Version: "v1", Resource: "secrets"}, {Group: "apps", Version: "v1", Resource: "deployments"},
		{Group: "rbac.authorization.k8s.io", Version: "v1", Resource: "clusterroles"},
		{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"},
	} {
		list, err := b.api.Dynamic.Resource(resource).List(b.ctx, metav1.ListOptions{LabelSelector: "ackdrift.dev/run"})
		b.must(err)
		for _, item := range list.Items {
			if item.GetDeletionTimestamp() == nil {
				names = append(names, resource.Resource+"/"+item.GetName())
			}
		}
	}
	return names
}

// hold starts a run that does nothing once its controller is ready.
func (b borrowed) hold() *process {
	p := b.start("--exec=touch ready; tail -f /dev/null")
	p.await("its command", func() bool { _, err := os.Stat(filepath.Join(b.work, "ready")); return err == nil })
	return p
}

func TestKindBroughtUpByKubetest2(t *testing.T) {
	runDir, kubeconfig := t.TempDir(), filepath.Join(t.TempDir(), "kubeconfig")
	cluster := upKind(t, kindcluster.Throwaway(kindcluster.Config{}), kubeconfig)
	outer := newSandbox(t)
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	outer.must(err)
	api, err := kube.Connect(config)
	outer.must(err)
	defer api.Close()
	before := outer.read(kubeconfig)

	run := func(name string, test func(borrowed)) {
		t.Run(name, func(t *testing.T) {
			b := borrowed{newSandbox(t), api, t.Context()}
			b.setenv("KUBETEST2_RUN_DIR="+runDir, "KUBECONFIG="+kubeconfig)
			test(b)
			b.Expect(b.added()).To(BeEmpty())
			b.Expect(b.read(kubeconfig)).To(Equal(before))
		})
	}
	run("twice in a row", func(b borrowed) {
		for range 2 {
			b.Expect(b.start(weights).exits(0)).To(ContainSubstring("adopting kubetest2's cluster " + cluster.Name))
			b.expectWeightsProven(b.report())
		}
	})
	run("older than the kubetest2 run", func(b borrowed) {
		b.underKubetest2()
		p := b.startKind()
		p.awaitNode()
		p.signal(syscall.SIGTERM)
		b.Expect(p.exits(3)).To(ContainSubstring("kind, creating ackdrift-"))
	})
	run("beside other controllers", besideOthers)
	run("unknown gate", func(b borrowed) { b.expectUnknownGate(b.start("--feature-gates=NoSuchGate=true", endless)) })
	run("unreachable gateway", func(b borrowed) {
		// In a pod, this is the pod itself.
		b.Expect(b.start("--gateway-address=127.0.0.1", weights, endless).exits(3)).To(ContainSubstring("connection refused"))
		b.Expect(b.expectEnded("the controller").Notices).To(ContainElement(ContainSubstring("never reached the gateway")))
	})
	run("set env", setEnv)
	run("pod deleted", func(b borrowed) {
		p := b.hold()
		b.must(api.CoreV1().Pods("ack-system").DeleteCollection(b.ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
		p.exits(3)
		b.Expect(b.expectEnded("is being replaced").Instances).To(HaveLen(2))
	})
	run("image that cannot start", func(b borrowed) {
		// The kubelet refuses this name without asking any registry.
		b.start("--controller-image=Not An/Image", weights, endless).exits(3)
		b.Expect(b.expectEnded("the controller cannot start").Diagnoses[0].Quotes).To(ContainElement(HavePrefix("InvalidImageName")))
	})
	run("existing, after a killed run", func(b borrowed) {
		p := b.start(endless)
		p.awaitCall(gateway.Tester, "Describe")
		b.Expect(b.start(weights, "--artifacts=second").exits(3)).To(ContainSubstring("belongs to another run"))
		p.signal(syscall.SIGKILL)
		p.exits(-1)
		b.Expect(b.added()).NotTo(BeEmpty())
		b.start("--cluster=existing", weights).exits(0)
	})
}

// besideOthers leaves ack-system in the cluster, which also spares later runs the wait for its deletion.
func besideOthers(b borrowed) {
	b.Eventually(func() error {
		_, err := b.api.CoreV1().Namespaces().Create(b.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "ack-system"}}, metav1.CreateOptions{})
		return err
	}).Should(Succeed())
	theirs, err := b.api.AppsV1().Deployments("default").Create(b.ctx, idleDeployment("from-helm", "example.invalid/elbv2-controller"), metav1.CreateOptions{})
	b.must(err)
	b.Expect(b.start(weights).exits(3)).To(ContainSubstring("a controller that ackdrift did not install, Deployment default/from-helm"))
	b.must(b.api.AppsV1().Deployments("default").Delete(b.ctx, theirs.Name, metav1.DeleteOptions{}))

	b.start("--exec=true").exits(0)
	shared, err := b.api.CoreV1().Namespaces().Get(b.ctx, "ack-system", metav1.GetOptions{})
	b.must(err)
	b.Expect(shared.DeletionTimestamp).To(BeNil())
}

func setEnv(b borrowed) {
	p := b.hold()
	patch := `{"spec":{"template":{"spec":{"containers":[{"name":"controller","env":[{"name":"FEATURE_GATES","value":"ResourceAdoption=true"}]}]}}}}`
	_, err := b.api.AppsV1().Deployments("ack-system").Patch(b.ctx, deployment, types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{})
	b.must(err)
	b.Expect(p.exits(3)).To(ContainSubstring(`env[FEATURE_GATES].value changed from "IgnoreFieldDrift=true" to "ResourceAdoption=true"`))
	r := b.expectEnded("was changed in mid-run")
	b.Expect(r.Settings.Generation).To(BeEquivalentTo(2))
	b.Expect(slices.CompactFunc(r.Instances, func(a, b report.Instance) bool { return a.Pod == b.Pod })).To(HaveLen(2))
	for _, instance := range r.Instances {
		b.Expect(b.artifact(instance.Path)).To(ContainSubstring("initializing service controller"))
	}
}
