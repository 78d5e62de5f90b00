//go:build kind

package test

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
	"github.com/ackdrift/ackdrift/internal/host/proc"
)

func (s *sandbox) startKind(args ...string) *process {
	return s.start(append([]string{"--node-image=" + os.Getenv("NODE_IMAGE")}, args...)...)
}

func (s *sandbox) engine() kindcluster.Engine {
	engine, err := kindcluster.FindEngine(context.Background())
	s.must(err)
	return engine
}

// hasCluster reports whether the engine has a node of the cluster that a run created for itself.
func (s *sandbox) hasCluster(runID string) bool {
	nodes, err := proc.Output(context.Background(), exec.Command(string(s.engine()), "ps", "--all", "--quiet", "--filter=name=ackdrift-"+runID))
	s.must(err)
	return nodes != ""
}

// awaitNode returns the run's id once the engine has a node of the run's own cluster.
func (p *process) awaitNode() string {
	p.t.Helper()
	p.await("its id", func() bool { return strings.Contains(p.output(), "specs, seed") })
	_, rest, _ := strings.Cut(p.output(), " run ")
	id, _, _ := strings.Cut(rest, ",")
	p.await("its node", func() bool { return p.hasCluster(id) })
	return id
}

// upKind does what kubetest2's --up does.
func upKind(t testing.TB, config kindcluster.Config, kubeconfig string) kindcluster.Cluster {
	g := NewWithT(t)
	engine, err := kindcluster.FindEngine(context.Background())
	g.Expect(err).NotTo(HaveOccurred())
	cluster := kindcluster.Cluster{Engine: engine, Name: "kind-" + strings.ToLower(rand.Text()[:4])}
	t.Cleanup(func() { g.Expect(cluster.Delete(context.Background())).To(Succeed()) })
	_, err = cluster.Create(context.Background(), kindcluster.CreateOptions{
		Config: config, NodeImage: os.Getenv("NODE_IMAGE"), Kubeconfig: kubeconfig, Artifacts: t.TempDir(),
	})
	g.Expect(err).NotTo(HaveOccurred())
	return cluster
}

func TestKindRunDirectly(t *testing.T) {
	s := newSandbox(t)
	production := s.foreignCluster("production")
	s.Expect(s.startKind(unhurried).exits(0)).To(ContainSubstring("kind, creating ackdrift-"))
	s.expectDefaultRun()
	production.expectUntouched()
	s.Expect(s.hasCluster(s.report().RunID)).To(BeFalse())
	s.expectNothingLeft()
}

func TestKindUnderKubetest2WithNoCluster(t *testing.T) {
	s := newSandbox(t)
	s.underKubetest2()
	impostor := s.foreignCluster("kind-production")
	s.Expect(s.startKind("--cluster=kind", weights).exits(0)).To(ContainSubstring("kind, creating ackdrift-"))
	s.expectWeightsProven(s.report())
	impostor.expectUntouched()
	s.Expect(s.hasCluster(s.report().RunID)).To(BeFalse())
}

func TestKindEndsWhileItComesUp(t *testing.T) {
	s := newSandbox(t)
	p := s.startKind()
	id := p.awaitNode()
	p.signal(syscall.SIGTERM)
	p.exits(3)
	s.expectEnded("interrupted by SIGTERM")
	s.Expect(s.hasCluster(id)).To(BeFalse())

	p = s.startKind()
	id = p.awaitNode()
	s.Expect(s.start("--sweep").exits(0)).To(Equal("nothing to remove\n"), "the run is alive")
	p.signal(syscall.SIGKILL)
	p.exits(-1)
	s.Eventually(s.processes).Should(BeEmpty())
	s.Expect(s.hasCluster(id)).To(BeTrue())
	s.Expect(s.start("--sweep").exits(0)).To(ContainSubstring("removed kind cluster ackdrift-" + id))
	s.Expect(s.hasCluster(id)).To(BeFalse())
	s.expectNothingLeft()
}
