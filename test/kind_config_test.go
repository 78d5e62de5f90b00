//go:build kind

package test

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
	"github.com/ackdrift/ackdrift/internal/host/proc"
)

// kindConfig returns the flag for config with one more patch.
func (s *sandbox) kindConfig(config kindcluster.Config, patch string) string {
	config.APIVersion, config.Kind = "kind.x-k8s.io/v1alpha4", "Cluster"
	config.KubeadmConfigPatches = append(config.KubeadmConfigPatches, patch)
	text, err := yaml.Marshal(config)
	s.must(err)
	return "--kind-config=" + s.write("kind.yaml", string(text))
}

// inEngine runs a command of the container engine.
func (s *sandbox) inEngine(args ...string) string {
	s.t.Helper()
	out, err := proc.Output(context.Background(), exec.Command(string(s.engine()), args...))
	s.must(err)
	return out
}

// One cluster serves for all that needs two nodes, since it takes a minute to make.
func TestKindWithTheProwJobsConfig(t *testing.T) {
	s, ctx := newSandbox(t), t.Context()
	prow, err := kindcluster.ReadConfig("../config/prow/kind.yaml")
	s.must(err)
	config := s.kindConfig(prow, `{kind: ClusterConfiguration, apiServer: {extraArgs: {enable-priority-and-fairness: "true"}}}`)
	p := s.startKind(config, "--wait-timeout=20s", `--exec=cp "$KUBECONFIG" kubeconfig; touch ready; tail -f /dev/null`)
	p.await("its command", func() bool { return len(s.glob(s.work, "ready")) > 0 })
	rest, err := clientcmd.BuildConfigFromFlags("", filepath.Join(s.work, "kubeconfig"))
	s.must(err)
	api := kubernetes.NewForConfigOrDie(rest)

	pods, err := api.CoreV1().Pods("ack-system").List(ctx, metav1.ListOptions{})
	s.must(err)
	pod := pods.Items[0]
	name, onWorker := strings.CutSuffix(pod.Spec.NodeName, "-worker")
	s.Expect(onWorker).To(BeTrue())
	controlPlane, worker := name+"-control-plane", pod.Spec.NodeName
	s.Expect(s.inEngine("exec", controlPlane, "sh", "-c", "cat /etc/kubernetes/manifests/*.yaml")).To(And(
		ContainSubstring("--enable-priority-and-fairness=true"), ContainSubstring("--unsafe-no-fsync=true")))
	kubelet := s.inEngine("exec", worker, "cat", "/var/lib/kubelet/config.yaml")
	s.Expect(kubelet).To(ContainSubstring("cgroupDriver: cgroupfs"))
	server, err := api.ServerVersion()
	s.must(err)
	if version.MustParse(server.GitVersion).AtLeast(version.MajorMinor(1, 31)) {
		s.Expect(kubelet).To(ContainSubstring("failCgroupV1: false"))
	}

	const multiPlatform = "ackdrift.invalid/multi-platform:test"
	s.must(kindcluster.Cluster{Engine: s.engine(), Name: name}.LoadArchive(ctx, s.archiveOfOnePlatform(multiPlatform)))
	for _, node := range []string{controlPlane, worker} {
		s.Expect(strings.Fields(s.inEngine("exec", node, "ctr", "--namespace=k8s.io", "images", "list", "--quiet"))).To(
			ContainElements(pod.Spec.Containers[0].Image, multiPlatform))
	}

	container := strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")
	s.inEngine("exec", worker, "ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=SIGSTOP", container)
	p.exits(3)
	r := s.expectEnded("the controller is frozen")
	s.Expect(s.artifact(r.Diagnoses[0].Log)).To(ContainSubstring("initializing service controller"))
	s.Expect(r.Repeat).To(ContainSubstring(config))
	s.Expect(s.hasCluster(r.RunID)).To(BeFalse())
}

// archiveOfOnePlatform makes what Docker's containerd image store saves of an image that was built for
// two platforms and pulled for one: the whole index, and the content of this platform alone.
func (s *sandbox) archiveOfOnePlatform(ref string) string {
	var archive bytes.Buffer
	files := tar.NewWriter(&archive)
	add := func(name, content string) {
		s.must(files.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}))
		_, err := files.Write([]byte(content))
		s.must(err)
	}
	digest := func(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }
	path := func(content string) string { return "blobs/sha256/" + digest(content) }
	descriptor := func(mediaType, content string) string {
		return fmt.Sprintf(`"mediaType": "application/vnd.oci.image.%s", "digest": "sha256:%s", "size": %d`, mediaType, digest(content), len(content))
	}
	layer := string(make([]byte, 1024)) // This is an empty tar file.
	config := fmt.Sprintf(`{"os": "linux", "architecture": %q, "rootfs": {"type": "layers", "diff_ids": ["sha256:%s"]}}`, runtime.GOARCH, digest(layer))
	manifest := fmt.Sprintf(`{"schemaVersion": 2, "config": {%s}, "layers": [{%s}]}`, descriptor("config.v1+json", config), descriptor("layer.v1.tar", layer))
	index := fmt.Sprintf(`{"schemaVersion": 2, "manifests": [{%s, "platform": {"os": "linux", "architecture": %q}}, {%s, "platform": {"os": "linux", "architecture": "s390x"}}]}`,
		descriptor("manifest.v1+json", manifest), runtime.GOARCH, descriptor("manifest.v1+json", "never pulled"))
	for _, blob := range []string{layer, config, manifest, index} {
		add(path(blob), blob)
	}
	add("index.json", fmt.Sprintf(`{"schemaVersion": 2, "manifests": [{%s, "annotations": {"io.containerd.image.name": %q}}]}`, descriptor("index.v1+json", index), ref))
	add("manifest.json", fmt.Sprintf(`[{"Config": %q, "RepoTags": [%q], "Layers": [%q]}]`, path(config), ref, path(layer)))
	add("oci-layout", `{"imageLayoutVersion": "1.0.0"}`)
	s.must(files.Close())
	return s.write("saved.tar", archive.String())
}

func TestKindThatCannotBeCreated(t *testing.T) {
	s := newSandbox(t)
	// kind warns of this variable, even when it names the usual network.
	s.setenv("KIND_EXPERIMENTAL_DOCKER_NETWORK=kind", "KIND_EXPERIMENTAL_PODMAN_NETWORK=kind")
	output := s.startKind(s.kindConfig(kindcluster.Config{}, "{kind: ClusterConfiguration, networking: {dnsDomain: not a domain}}")).exits(3)
	s.Expect(output).To(MatchRegexp("notice: kind warns: .*Overriding"))
	r := s.expectEnded("kind could not create cluster .*: failed to init node with kubeadm")
	s.Expect(r.Diagnoses[0].Quotes).To(ContainElement(ContainSubstring(`"not a domain"`)))
	s.Expect(s.artifact(r.Diagnoses[0].Log)).To(And(ContainSubstring("Preparing nodes"), ContainSubstring(`"not a domain"`)))
	s.Expect(s.artifact("cluster/kind/ackdrift-" + r.RunID + "-control-plane/journal.log")).To(ContainSubstring("containerd"))
	s.Expect(s.hasCluster(r.RunID)).To(BeFalse())
}
