package test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

func TestFrozenControllerGivesNoVerdict(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// With the whole matrix under way, specs are caught in every kind of wait.
	p := s.startLocal("--wait-timeout=20s")
	p.awaitCall(gateway.Controller, "Delete")
	s.signalChild("controller", syscall.SIGSTOP)
	p.exits(3)
	r := s.expectEnded("the controller is frozen")
	s.Expect(r.Diagnoses[0].Log).To(Equal(localLog))
	s.expectOnlyStoppedSpecsFailed(r)
}

func (s *sandbox) expectOnlyStoppedSpecsFailed(r *report.Report) {
	s.t.Helper()
	stopped := 0
	for _, spec := range r.Specs {
		if spec.Outcome == report.Failed {
			s.Expect(spec.Fails).To(BeEquivalentTo("stopped"), "%s: %s", spec.ID, spec.Reason)
			stopped++
		}
	}
	s.Expect(stopped).NotTo(BeZero())
}

func TestAShortFreezeIsSatOut(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// The lag keeps the reconcile that follows the drift from ending before the test can freeze it.
	p := s.startLocal("--focus-regex=^listener/weights/ignored$", "--aws-read-lag=2s", unhurried)
	p.awaitCall(gateway.Tester, "ModifyListener")
	s.signalChild("controller", syscall.SIGSTOP)
	// The length of the freeze is the input here. It is enough for two probes to fail.
	s.Consistently(p.ended, "9s").ShouldNot(BeClosed())
	s.signalChild("controller", syscall.SIGCONT)
	p.exits(0)
}

func TestHungEtcd(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	p := s.startLocal(endless)
	p.awaitCall(gateway.Tester, "Describe")
	s.signalChild("etcd", syscall.SIGSTOP)
	p.exits(3)
	r := s.expectEnded("its etcd gave no healthy answer")
	s.Expect(r.Diagnoses[0].Log).To(Equal("cluster/etcd.log"))
	s.expectOnlyStoppedSpecsFailed(r)
}

func TestEtcdOutOfDisk(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	p := s.startLocal(endless)
	p.awaitCall(gateway.Tester, "Describe")
	s.must(unix.Prlimit(s.child("etcd"), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1, Max: 1}, nil))
	p.exits(3)
	r := s.expectEnded("its etcd ")
	s.Expect(r.Diagnoses[0].Quotes).To(ContainElement(ContainSubstring("file too large")))
	s.expectOnlyStoppedSpecsFailed(r)
}

func TestControlPlaneThatCannotStart(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	output := s.command("/bin/sh", "-c", `ulimit -f 1000; exec "$0" --cluster=local`, testerPath).exits(3)
	s.Expect(output).To(ContainSubstring("file too large"))
	r := s.expectEnded("the control plane .* did not start: etcd ended")
	s.Expect(s.artifact(r.Diagnoses[0].Log)).To(ContainSubstring("file too large"))
}

func TestArtifactsDeletedInMidRun(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.startLocal(`--exec=rm -r "$ARTIFACTS"`).exits(3)
	s.expectEnded("artifacts were deleted .* in mid-run, so these are lost: " + localLog + ".*aws_calls.jsonl")

	s.startLocal("--exec=true").exits(0)
	_, err := os.Stat(filepath.Join(s.artifacts, localLog))
	s.must(err)
}

func TestRootlessPodmanBehindTheDockerShim(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for name, script := range map[string]string{
		"docker":  `exec podman "$@"`,
		"nerdctl": `exit 1`,
		"podman":  `case $1 in -v) echo podman version 5.4.2 ;; info) echo '{"host": {"security": {"rootless": true}}}' ;; ps) ;; *) exit 1 ;; esac`,
	} {
		s.must(os.Chmod(s.write("bin/"+name, "#!/bin/sh\n"+script), 0o755))
	}
	s.setenv("KIND_EXPERIMENTAL_PROVIDER=", "PATH="+filepath.Join(s.work, "bin")+":"+os.Getenv("PATH"))
	s.start("--cluster=kind").exits(3)
	s.expectEnded("--cluster=local.*--gateway-address.*podman runs without root")
	s.Expect(s.start("--exec=true").exits(0)).To(ContainSubstring("local, because podman runs without root"))
}
