package prow

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/run/options"
)

const (
	tester   = options.Program
	testRole = "arn:aws:iam::123456789012:role/elbv2-tests"
)

func TestMain(m *testing.M) {
	// A shell cannot trap a signal that it inherits as ignored. One that we handle, it inherits afresh.
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
	m.Run()
}

// A fake is the body of a bash script. `event` adds a line to the job's output, even from behind a
// redirection. `pause` lasts until a signal, or until the test calls proceed.
const prelude = `#!/usr/bin/env bash
event() { echo "$*" >&3; }
pause() { until [[ -e $POD/proceed || ! -d $POD ]]; do sleep 0.02; done; }
`

var defaultFakes = map[string]string{
	"sysctl":  ``,
	"dockerd": `trap 'event dockerd stopped; exit' TERM; echo daemon log; touch "$POD/docker.sock"; while [[ -d $POD ]]; do sleep 0.02; done`,
	"docker":  `[[ -e $POD/docker.sock ]]`,
	"aws":     `event "aws $*"; echo ` + testRole,
	tester:    `event tester ran`,
}

// pod is a job's container: the real entrypoint, with fakes for all that would reach beyond a temporary folder.
type pod struct {
	t            *testing.T
	dir, workdir string
	env          []string
	cmd          *exec.Cmd
	output       *bufio.Scanner
	lines        []string
}

func newPod(t *testing.T) *pod {
	dir := t.TempDir()
	p := &pod{t: t, dir: dir, workdir: dir, env: []string{
		"POD=" + dir, "HOME=" + dir, "TMPDIR=" + dir, "ARTIFACTS=" + dir + "/artifacts", "PATH=" + dir + "/bin:" + os.Getenv("PATH"),
		"PROW_JOB_ID=job-1", "GOTOOLCHAIN=local", "GOPROXY=off",
	}}
	for name, body := range defaultFakes {
		p.fake(name, body)
	}
	p.write(".config/go/telemetry/mode", "off") // or the go command leaves a process that writes to $HOME
	p.write("bin/ackdrift-entrypoint", read(t, "entrypoint"))
	return p
}

func (p *pod) fake(name, body string) { p.write("bin/"+name, prelude+body+"\n") }

func (p *pod) write(name, text string) {
	path := filepath.Join(p.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *pod) has(name string) bool {
	_, err := os.Stat(filepath.Join(p.dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (p *pod) start(args ...string) {
	const limit = 30 * time.Second
	reader, writer, err := os.Pipe()
	if err != nil {
		p.t.Fatal(err)
	}
	defer writer.Close()
	ctx, cancel := context.WithTimeout(p.t.Context(), limit)
	p.cmd = exec.CommandContext(ctx, filepath.Join(p.dir, "bin/ackdrift-entrypoint"), args...)
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr, p.cmd.ExtraFiles = p.workdir, p.env, writer, writer, []*os.File{writer}
	p.output = bufio.NewScanner(reader)
	p.t.Cleanup(func() { cancel(); _ = reader.Close() })
	if err := errors.Join(reader.SetReadDeadline(time.Now().Add(limit)), p.cmd.Start()); err != nil {
		p.t.Fatal(err)
	}
}

// await reads the output up to a line that starts with prefix, unless it has come already, and returns the rest of it.
func (p *pod) await(prefix string) string {
	p.t.Helper()
	for p.index(prefix) < 0 {
		if !p.output.Scan() {
			p.t.Fatalf("no %q in the output (%v):\n%s", prefix, p.output.Err(), p)
		}
		p.lines = append(p.lines, p.output.Text())
	}
	return strings.TrimPrefix(p.lines[p.index(prefix)], prefix)
}

func (p *pod) index(prefix string) int {
	return slices.IndexFunc(p.lines, func(line string) bool { return strings.HasPrefix(line, prefix) })
}

// signal reaches the entrypoint alone, as Prow's does.
func (p *pod) signal(signals ...syscall.Signal) {
	for _, s := range signals {
		if err := p.cmd.Process.Signal(s); err != nil {
			p.t.Fatal(err)
		}
	}
}

func (p *pod) proceed() { p.write("proceed", "") }

// end requires the exit code, and lines that start with each of prefixes, in that order.
func (p *pod) end(code int, prefixes ...string) {
	p.t.Helper()
	for p.output.Scan() {
		p.lines = append(p.lines, p.output.Text())
	}
	if err := p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != code || p.output.Err() != nil {
		p.t.Fatalf("the job ended with %v (reading: %v), want exit status %d:\n%s", err, p.output.Err(), code, p)
	}
	last := -1
	for _, prefix := range prefixes {
		if p.index(prefix) <= last {
			p.t.Fatalf("want %q, in that order:\n%s", prefixes, p)
		}
		last = p.index(prefix)
	}
}

func (p *pod) never(prefix string) {
	p.t.Helper()
	if p.index(prefix) >= 0 {
		p.t.Errorf("want no %q:\n%s", prefix, p)
	}
}

func (p *pod) String() string { return "  " + strings.Join(p.lines, "\n  ") }
