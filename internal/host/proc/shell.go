package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// How long a user's command gets to clean up after SIGTERM. The reports are waiting.
const shellGrace = 2 * time.Second

// Shell runs a user's command with the tester's own streams, and its terminal if it has one.
// When ctx ends the command gets SIGTERM, and then SIGKILL. Record gets a copy of the output that goes to no terminal.
func Shell(ctx context.Context, command string, env []string, record io.Writer) error {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, tee(os.Stdout, record), tee(os.Stderr, record)
	// Two pipes to one file would mix up the order of the lines.
	if sameFile(os.Stdout, os.Stderr) {
		cmd.Stderr = cmd.Stdout
	}
	stdin := int(os.Stdin.Fd())
	if owner, err := unix.IoctlGetInt(stdin, unix.TIOCGPGRP); err == nil && int32(owner) == int32(syscall.Getpgrp()) {
		cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Ctty: stdin}
		defer func() {
			// Taking the terminal back from the background would otherwise stop the tester.
			signal.Ignore(syscall.SIGTTOU)
			_ = unix.IoctlSetPointerInt(stdin, unix.TIOCSPGRP, syscall.Getpgrp())
		}()
	}
	group, err := Start(cmd)
	if err != nil {
		return err
	}
	defer group.Kill()
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		// It succeeded, and a descendant still had its output open.
		if errors.Is(err, exec.ErrWaitDelay) {
			return nil
		}
		return err
	case <-ctx.Done():
	}
	group.Signal(syscall.SIGTERM)
	select {
	case <-ended:
	case <-time.After(shellGrace):
		// An interactive shell ignores SIGTERM, and has left the group for one of its own.
		if err := cmd.Process.Kill(); err == nil || errors.Is(err, os.ErrProcessDone) {
			<-ended
		}
	}
	return context.Cause(ctx)
}

// tee leaves a terminal as it is, since a shell or a debugger behaves otherwise on a pipe.
func tee(stream *os.File, record io.Writer) io.Writer {
	if term.IsTerminal(int(stream.Fd())) {
		return stream
	}
	return io.MultiWriter(record, stream)
}

func sameFile(a, b *os.File) bool {
	first, errFirst := a.Stat()
	second, errSecond := b.Stat()
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
