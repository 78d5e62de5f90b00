// Package daemon runs a program that must stay up for a whole run, such as etcd. It saves the
// program's output as it comes, and explains an end that nobody asked for in the program's own words.
//
// To notice a program that hangs, also give a probe of it to health.StartHeartbeat.
package daemon

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/host/proc"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Config says how to watch a program.
type Config struct {
	// Name is the subject of a diagnosis, as in "etcd ended with exit code 1".
	Name string
	// Log is the path of the program's log inside the folder Artifacts.
	Artifacts, Log string
	// Redactor and Logbook are optional.
	Redactor *redact.Redactor
	Logbook  *health.Logbook
	// OnLine, if set, gets each line of output, in order and redacted. It must not block, or keep the line.
	OnLine func(line []byte)
	// OnExit, if set, is called if the program ends before Stop.
	OnExit func(*report.Diagnosis)
}

// Daemon is a started program. It cannot outlive the tester.
type Daemon struct {
	config   Config
	group    *proc.Group
	log      *processLog
	started  time.Time
	stopping atomic.Bool
	watching sync.WaitGroup

	// state and ended are set once done is closed.
	done  chan struct{}
	state *os.ProcessState
	ended time.Time
}

// Start starts cmd, whose output it takes over. The caller must Stop the result.
func Start(cmd *exec.Cmd, config Config) (*Daemon, error) {
	d, err := start(cmd, config)
	if err != nil {
		return nil, err
	}
	d.watching.Go(d.reportExit)
	return d, nil
}

// Readiness asks a program that has been started whether it is ready.
type Readiness func(context.Context, *Daemon) error

// StartReady is Start for a server. It polls probe, and returns once that succeeds. If the program ends
// first, or takes longer than timeout, the error is a *report.Diagnosis, and OnExit is not called.
func StartReady(ctx context.Context, cmd *exec.Cmd, config Config, probe Readiness, timeout time.Duration) (*Daemon, error) {
	d, err := start(cmd, config)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", filepath.Base(cmd.Path), err)
	}
	if err := d.awaitReady(ctx, probe, timeout); err != nil {
		_ = d.Stop() // The first error says more.
		return nil, err
	}
	d.watching.Go(d.reportExit)
	return d, nil
}

func start(cmd *exec.Cmd, config Config) (*Daemon, error) {
	if config.Redactor == nil {
		config.Redactor = &redact.Redactor{}
	}
	if config.Logbook == nil {
		config.Logbook = &health.Logbook{}
	}
	log, err := newProcessLog(filepath.Join(config.Artifacts, config.Log), config.Redactor, func(line []byte) {
		config.Logbook.Line(config.Log, line)
		if config.OnLine != nil {
			config.OnLine(line)
		}
	})
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = log, log
	group, err := proc.Start(cmd)
	if err != nil {
		_ = log.close()
		return nil, err
	}
	d := &Daemon{config: config, group: group, log: log, started: time.Now(), done: make(chan struct{})}
	go d.wait(cmd)
	return d, nil
}

func (d *Daemon) wait(cmd *exec.Cmd) {
	defer close(d.done)
	_ = cmd.Wait() // Any end is a failure, unless Stop caused it.
	d.log.flush()
	d.state, d.ended = cmd.ProcessState, time.Now()
}

// reportExit waits for the program to end, and calls OnExit unless Stop ended it.
func (d *Daemon) reportExit() {
	<-d.done
	if !d.stopping.Load() && d.config.OnExit != nil {
		d.config.OnExit(d.exitDiagnosis())
	}
}

func (d *Daemon) diagnosis(what string) *report.Diagnosis {
	return &report.Diagnosis{Summary: d.config.Name + " " + what, Quotes: d.config.Logbook.LastWords(d.config.Log), Log: d.config.Log}
}

func (d *Daemon) exitDiagnosis() *report.Diagnosis {
	if d.state.Exited() {
		return d.diagnosis(fmt.Sprintf("ended with exit code %d", d.state.ExitCode()))
	}
	return d.diagnosis("was ended by " + d.state.String())
}

func (d *Daemon) awaitReady(ctx context.Context, probe Readiness, timeout time.Duration) error {
	// A probe that waits for an answer must not outlast the program, as it would at a stranger's port.
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-d.done
		cancel()
	}()
	var last error
	err := wait.PollUntilContextTimeout(running, 20*time.Millisecond, timeout, true, func(ctx context.Context) (bool, error) {
		last = probe(ctx, d)
		return last == nil, nil
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case d.exited():
		return d.exitDiagnosis()
	}
	diagnosis := d.diagnosis(fmt.Sprintf("was not ready within %s", timeout))
	diagnosis.Quotes = append(diagnosis.Quotes, fmt.Sprint(last))
	return diagnosis
}

func (d *Daemon) exited() bool {
	select {
	case <-d.done:
		return true
	default:
		return false
	}
}

// Instance describes the program's log so far.
func (d *Daemon) Instance() report.Instance {
	instance := report.Instance{Path: d.config.Log, Started: d.started, Lines: d.log.lines.Load()}
	if d.exited() {
		instance.Ended = d.ended
	}
	return instance
}

// Stop kills the program and its descendants, and waits for it. The error is from saving the log.
func (d *Daemon) Stop() error {
	alreadyStopped := d.stopping.Swap(true)
	if alreadyStopped {
		return nil
	}
	d.group.Kill()
	<-d.done
	d.watching.Wait()
	return d.log.close()
}

const (
	// A line longer than this is written in pieces, so that memory stays bounded.
	maxPartialLine = 4 << 20
	// The end of a piece may be the start of a secret, so this much waits for the next.
	heldBack = 64 << 10
)

// processLog writes a process's output to a file as it comes, in whole redacted lines.
type processLog struct {
	file     *os.File
	redactor *redact.Redactor
	onLine   func([]byte)
	lines    atomic.Int64

	partial, batch []byte
	midLine        bool
	err            error
}

func newProcessLog(path string, redactor *redact.Redactor, onLine func([]byte)) (*processLog, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &processLog{file: file, redactor: redactor, onLine: onLine}, nil
}

// Write never fails: a full disk must not look like a program that died of a broken pipe.
func (l *processLog) Write(p []byte) (int, error) {
	l.partial = append(l.partial, p...)
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		l.write(len(l.partial) - len(p) + end)
	} else if len(l.partial) > maxPartialLine {
		l.partial = l.redactor.Bytes(l.partial)
		l.write(max(0, len(l.partial)-heldBack))
	}
	return len(p), nil
}

func (l *processLog) flush() { l.write(len(l.partial)) }

func (l *processLog) write(n int) {
	l.batch = l.batch[:0]
	for line := range bytes.Lines(l.partial[:n]) {
		line = l.redactor.Bytes(line)
		l.batch = append(l.batch, line...)
		if !l.midLine {
			l.lines.Add(1)
		}
		l.midLine = !bytes.HasSuffix(line, []byte("\n"))
		l.onLine(bytes.TrimSuffix(line, []byte("\n")))
	}
	l.partial = l.partial[:copy(l.partial, l.partial[n:])]
	_, err := l.file.Write(l.batch)
	l.err = cmp.Or(l.err, err)
}

func (l *processLog) close() error {
	if err := cmp.Or(l.err, l.file.Close()); err != nil {
		return fmt.Errorf("saving a log: %w", err)
	}
	return nil
}
