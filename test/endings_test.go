package test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// No spec may wait out this deadline, which outlasts the test's patience.
const endless = "--wait-timeout=1h"

// The whole matrix shares a small machine with other tests.
const unhurried = "--wait-timeout=2m"

func (s *sandbox) expectEnded(diagnosis string) *report.Report {
	s.t.Helper()
	s.expectNothingLeft()
	r := s.report()
	s.Expect(r.ExitCode).To(Equal(3))
	s.Expect(r.Diagnoses).To(HaveExactElements(HaveField("Summary", MatchRegexp(diagnosis))))
	s.Expect(s.junit().failures()).To(ContainElement(MatchRegexp(diagnosis)))
	return r
}

func TestEndingsInMidRun(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		end       func(*process)
		diagnosis string
	}{
		"SIGINT":           {func(p *process) { p.signal(syscall.SIGINT) }, "interrupted by SIGINT"},
		"SIGTERM":          {func(p *process) { p.signal(syscall.SIGTERM) }, "interrupted by SIGTERM"},
		"SIGHUP":           {func(p *process) { p.signal(syscall.SIGHUP) }, "interrupted by SIGHUP"},
		"Prow's abort":     {func(p *process) { p.signal(syscall.SIGINT, syscall.SIGTERM) }, "interrupted by SIG"},
		"cluster vanishes": {func(p *process) { p.signalChild("kube-apiserver", syscall.SIGKILL) }, "the cluster has vanished: its kube-apiserver was ended by signal: killed"},
		"etcd dies":        {func(p *process) { p.signalChild("etcd", syscall.SIGKILL) }, "its etcd was ended by signal: killed"},
		"controller dies":  {func(p *process) { p.signalChild("controller", syscall.SIGKILL) }, "the controller crashed.*killed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			p := s.startLocal(endless)
			p.awaitCall(gateway.Tester, "Describe")
			c.end(p)
			p.exits(3)
			r := s.expectEnded(c.diagnosis)
			s.Expect(r.Specs).To(ContainElement(HaveField("Reason", "the run ended before this spec started")))
			s.Expect(s.artifact(localLog)).To(ContainSubstring("r.Sync"))
			s.Expect(s.artifact("cluster/kube-apiserver.log")).To(ContainSubstring("Serving securely"))
		})
	}
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	// The first ends the run while its control plane starts, and the second most likely in its command.
	for _, timeout := range []string{"1s", "7s"} {
		s := newSandbox(t)
		s.startLocal("--timeout="+timeout, "--exec=tail -f /dev/null").exits(3)
		s.expectEnded("reached its --timeout of " + timeout)
	}
}

func TestDeathOfKubetest2(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.underKubetest2()
	kubetest2 := s.command("/bin/sh", "-c", `"$0" --cluster=local "$1" & wait`, testerPath, endless)
	kubetest2.awaitCall(gateway.Tester, "Describe")
	kubetest2.signal(syscall.SIGKILL)
	s.Eventually(kubetest2.output).Should(ContainSubstring("artifacts are in"))
	s.expectEnded("kubetest2, the tester's parent, has gone")
	s.Expect(kubetest2.output()).NotTo(ContainSubstring("unexpected goroutines"))
}

func TestSIGKILL(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	p := s.startLocal(endless)
	p.awaitCall(gateway.Tester, "Describe")
	p.awaitCall(gateway.Controller, "CreateTargetGroup")
	s.Expect(s.start("--sweep").exits(0)).To(Equal("nothing to remove\n"), "the run is alive")
	seen := s.journal()
	p.signal(syscall.SIGKILL)
	p.exits(-1)

	s.Eventually(s.processes).Should(BeEmpty())
	created := 0
	for _, call := range seen {
		if name, named := call.Parameters["Name"].(string); named && call.Caller == gateway.Controller && strings.HasPrefix(call.Action, "Create") {
			created++
			s.Expect(s.artifact(localLog)).To(ContainSubstring(name))
		}
	}
	s.Expect(created).NotTo(BeZero())
	s.Expect(s.start("--sweep", "--dry-run").exits(0)).To(HavePrefix("would remove"))
	s.Expect(s.runFolders()).To(HaveLen(1))
	s.Expect(s.start("--sweep").exits(0)).To(HavePrefix("removed"))
	s.expectNothingLeft()
}

func TestRunsDoNotMix(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	notes := s.write("_artifacts/controller_logs/"+deployment+"/notes.txt", "mine")
	first := s.startLocal(`--exec=touch started; until [ -e go-on ]; do sleep 0.05; done`)
	beside := s.startLocal(weights, "--artifacts=beside")
	first.await("its command", func() bool { _, err := os.Stat(filepath.Join(s.work, "started")); return err == nil })
	s.Expect(s.startLocal(weights).exits(2)).To(ContainSubstring("another run is writing to it"))
	beside.exits(0)
	s.write("go-on", "")
	first.exits(0)

	// This one ends before it has a controller or a journal.
	s.setenv("KUBEBUILDER_ASSETS=" + s.work)
	s.startLocal(weights).exits(3)
	s.expectEnded("KUBEBUILDER_ASSETS must hold")
	s.Expect(s.glob(s.artifacts, "controller_logs/*/*")).To(Equal([]string{notes}))
	s.Expect(s.journal()).To(BeEmpty())
}
