// Package proc starts child processes that cannot outlive the tester, even if it is killed.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Group is a process group led by a watchdog. The watchdog blocks on a pipe from the
// tester and kills the group when the pipe closes. Unlike a parent-death signal, this
// also reaches grandchildren, such as the compilers under `go build`.
type Group struct {
	watchdog *exec.Cmd
	lifeline io.Closer
	killing  sync.Once
}

func newGroup() (*Group, error) {
	watchdog := exec.Command("/bin/sh", "-c", "trap '' INT TERM HUP QUIT TSTP TTIN TTOU; echo; read _; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watchdog.StdinPipe()
	var armed io.Reader
	if err == nil {
		armed, err = watchdog.StdoutPipe()
	}
	if err == nil {
		err = watchdog.Start()
	}
	if err == nil {
		_, err = armed.Read(make([]byte, 1))
	}
	if err != nil {
		return nil, fmt.Errorf("starting a watchdog process: %w", err)
	}
	return &Group{watchdog: watchdog, lifeline: lifeline}, nil
}

// Start starts cmd in a group of its own, which the caller must Kill.
func Start(cmd *exec.Cmd) (*Group, error) {
	g, err := newGroup()
	if err != nil {
		return nil, err
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, g.ID()
	// A grandchild that keeps the output pipes open must not hold up Wait.
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		g.Kill()
		return nil, err
	}
	return g, nil
}

// ID returns the id of the process group.
func (g *Group) ID() int { return g.watchdog.Process.Pid }

// Signal sends a signal to every process in the group. The watchdog ignores those that ask politely.
func (g *Group) Signal(signal syscall.Signal) { _ = syscall.Kill(-g.watchdog.Process.Pid, signal) }

// Kill ends every process in the group. It does not leave that to the watchdog, which may have been stopped.
func (g *Group) Kill() {
	// Once the watchdog has been waited for, its id may be somebody else's.
	g.killing.Do(func() {
		g.Signal(syscall.SIGKILL)
		_ = g.lifeline.Close()
		_ = g.watchdog.Wait()
	})
}

// Run runs cmd to its end, or until ctx ends, and leaves none of its descendants behind.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	group, err := Start(cmd)
	if err != nil {
		return err
	}
	defer group.Kill()
	defer context.AfterFunc(ctx, group.Kill)()
	switch err := cmd.Wait(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay): // it succeeded, and a descendant still had its output open
		return nil
	default:
		return err
	}
}

// RunGracefully is Run for a program that cleans up after itself. It gets SIGTERM when ctx ends, and is killed when grace does.
func RunGracefully(ctx, grace context.Context, cmd *exec.Cmd) error {
	group, err := Start(cmd)
	if err != nil {
		return err
	}
	defer group.Kill()
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })()
	defer context.AfterFunc(grace, group.Kill)()
	err = cmd.Wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Output runs cmd and returns its trimmed standard output. An error quotes its standard error.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := Run(ctx, cmd)
	if err != nil {
		err = fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
		if text := strings.TrimSpace(stderr.String()); text != "" {
			err = fmt.Errorf("%w\n%s", err, text)
		}
	}
	return strings.TrimSpace(stdout.String()), err
}
