package test

import (
	"os"
	"os/exec"
	"syscall"

	. "github.com/onsi/gomega"
)

// process is a command that a test started.
type process struct {
	*sandbox
	cmd   *exec.Cmd
	log   string
	ended chan struct{}
}

func (s *sandbox) command(program string, args ...string) *process {
	log, err := os.CreateTemp(s.root, "output")
	s.must(err)
	defer log.Close()
	p := &process{sandbox: s, cmd: exec.Command(program, args...), log: log.Name(), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = s.work, s.env, log, log
	s.must(p.cmd.Start())
	go func() { _ = p.cmd.Wait(); close(p.ended) }()
	s.t.Cleanup(func() {
		_ = p.cmd.Process.Signal(syscall.SIGTERM)
		<-p.ended
		if s.t.Failed() {
			s.t.Logf("%s printed:\n%s", p.cmd, p.output())
		}
	})
	return p
}

func (s *sandbox) start(args ...string) *process { return s.command(testerPath, args...) }

// startLocal starts the tester on a local control plane.
func (s *sandbox) startLocal(args ...string) *process {
	return s.start(append([]string{"--cluster=local"}, args...)...)
}

func (p *process) output() string { return p.read(p.log) }

// exits waits for the end, and returns the output.
func (p *process) exits(code int) string {
	p.t.Helper()
	p.Eventually(p.ended).WithTimeout(6 * patience).Should(BeClosed())
	p.Expect(p.cmd.ProcessState.ExitCode()).To(Equal(code), "the exit code")
	return p.output()
}

func (p *process) signal(signals ...syscall.Signal) {
	for _, signal := range signals {
		p.must(p.cmd.Process.Signal(signal))
	}
}

// await returns when done holds, and fails at once if the process ends first.
func (p *process) await(what string, done func() bool) {
	p.t.Helper()
	p.Eventually(func() (bool, error) {
		select {
		case <-p.ended:
			if !done() {
				return false, StopTrying("it ended first")
			}
		default:
		}
		return done(), nil
	}).Should(BeTrue(), "waiting for %s", what)
}
