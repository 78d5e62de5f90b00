//go:build kind

package podlogs

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ackdrift/ackdrift/internal/cluster/image"
	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
	"github.com/ackdrift/ackdrift/internal/host/proc"
)

const printerImage = "ackdrift.invalid/printer:test"

// kindCluster is a cluster that holds the printer's image.
type kindCluster struct {
	kindcluster.Cluster
	config *rest.Config
	client *corev1client.CoreV1Client
}

func startKind(t *testing.T) *kindCluster {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	dir := t.TempDir()
	binary, archive, kubeconfig := filepath.Join(dir, "printer"), filepath.Join(dir, "printer.tar"), filepath.Join(dir, "kubeconfig")

	build := exec.Command("go", "build", "-o", binary, "./testdata/printer")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+runtime.GOARCH)
	_, err := proc.Output(ctx, build)
	must(t, err)
	must(t, image.Write(archive, printerImage, binary, runtime.GOARCH))

	k := &kindCluster{Cluster: kindcluster.Cluster{Name: "podlogs-" + strings.ToLower(rand.Text()[:8])}}
	k.Engine, err = kindcluster.FindEngine(ctx)
	must(t, err)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		must(t, k.Delete(ctx))
	})
	_, err = k.Create(ctx, kindcluster.CreateOptions{
		Config: kindcluster.Throwaway(kindcluster.Config{}), NodeImage: os.Getenv("NODE_IMAGE"), Kubeconfig: kubeconfig, Artifacts: dir,
	})
	must(t, err)
	must(t, k.LoadArchive(ctx, archive))

	k.config, err = clientcmd.BuildConfigFromFlags("", kubeconfig)
	must(t, err)
	k.config.QPS = -1
	k.client, err = corev1client.NewForConfig(k.config)
	must(t, err)
	eventually(t, "the default service account, without which no pod is admitted", func() bool {
		_, err := k.client.ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
		return err == nil
	})
	return k
}

func (k *kindCluster) pods() corev1client.PodInterface { return k.client.Pods(metav1.NamespaceDefault) }

// printerPod is bound to the node and on its network, so that it need not wait for the CNI.
func (k *kindCluster) printerPod(name, pattern string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"test": name}},
		Spec: corev1.PodSpec{
			NodeName: k.Name + "-control-plane", HostNetwork: true, AutomountServiceAccountToken: new(false),
			Containers: []corev1.Container{{Name: "main", Image: printerImage, ImagePullPolicy: corev1.PullNever, Args: []string{pattern}}},
		},
	}
}

// patience is for one step on a loaded machine. Nothing waits that long in a run that passes.
const patience = 2 * time.Minute

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, patience, true,
		func(context.Context) (bool, error) { return holds(), nil })
	if err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}
