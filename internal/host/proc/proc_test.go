package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Each script starts a descendant that ignores polite signals and keeps the script's streams open.
const prologue = `exec 3>"$FAMILY/alive" 4<"$FAMILY/hold"; (trap '' TERM HUP; echo >&3; read _ <&4) & `

// family tells whether a script's processes live: all hold a pipe, which ends when the last one does.
// They block on another, so they end with the test even if the code under test is broken.
type family struct {
	t          *testing.T
	dir        string
	alive, own *os.File
}

func newFamily(t *testing.T) *family {
	f := &family{t: t, dir: t.TempDir()}
	t.Setenv("FAMILY", f.dir)
	must(t, errors.Join(syscall.Mkfifo(f.dir+"/alive", 0o600), syscall.Mkfifo(f.dir+"/hold", 0o600)))
	open := func(name string, flag int) *os.File {
		file, err := os.OpenFile(filepath.Join(f.dir, name), flag, 0)
		must(t, err)
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	open("hold", os.O_RDWR)
	f.own = open("alive", os.O_RDWR) // until the script has it
	f.alive = open("alive", os.O_RDONLY)
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func background(do func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- do() }()
	return done
}

func await(t *testing.T, what string, done <-chan error) error {
	t.Helper()
	select {
	case err := <-done:
		return err
	case <-time.After(time.Minute):
		t.Fatal("gave up waiting for", what)
		return nil
	}
}

func (f *family) awaitBirth() {
	f.t.Helper()
	must(f.t, await(f.t, "the descendant", background(func() error { _, err := f.alive.Read(make([]byte, 1)); return err })))
	must(f.t, f.own.Close())
}

func (f *family) awaitDeath() (lastWords string) {
	f.t.Helper()
	var text strings.Builder
	must(f.t, await(f.t, "every descendant to end", background(func() error { _, err := io.Copy(&text, f.alive); return err })))
	return text.String()
}

// starters are the ways to start a script. Each returns when the script has ended.
var starters = map[string]func(ctx context.Context, script string) error{
	"Run":   func(ctx context.Context, script string) error { return Run(ctx, exec.Command("/bin/sh", "-c", script)) },
	"Shell": func(ctx context.Context, script string) error { return Shell(ctx, script, os.Environ(), io.Discard) },
	"Output": func(ctx context.Context, script string) error {
		_, err := Output(ctx, exec.Command("/bin/sh", "-c", script))
		return err
	},
}

// TestMain lets this binary play a tester that is going to be killed.
func TestMain(m *testing.M) {
	if start := starters[os.Getenv("PLAY_TESTER")]; start != nil {
		fmt.Println(start(context.Background(), prologue+"wait"))
		return
	}
	m.Run()
}

func TestNoDescendantSurvives(t *testing.T) {
	for name, start := range starters {
		for _, code := range []int{0, 7} {
			t.Run(fmt.Sprint(name, "/exit ", code), func(t *testing.T) {
				f := newFamily(t)
				must(t, syscall.Mkfifo(f.dir+"/go", 0o600))
				done := background(func() error { return start(t.Context(), prologue+fmt.Sprint(`: <"$FAMILY/go"; exit `, code)) })
				f.awaitBirth()
				must(t, os.WriteFile(f.dir+"/go", nil, 0))
				err := await(t, name, done)
				if exit, failed := errors.AsType[*exec.ExitError](err); code == 0 && err != nil || code != 0 && (!failed || exit.ExitCode() != code) {
					t.Errorf("got %v; want exit code %d", err, code)
				}
				f.awaitDeath()
			})
		}
		t.Run(name+"/cancelled", func(t *testing.T) {
			f, cause := newFamily(t), errors.New("enough")
			ctx, cancel := context.WithCancelCause(t.Context())
			done := background(func() error { return start(ctx, "trap '' TERM; "+prologue+"wait") })
			f.awaitBirth()
			cancel(cause)
			if err := await(t, name, done); !errors.Is(err, cause) {
				t.Errorf("got %v; want the context's cause", err)
			}
			f.awaitDeath()
		})
		t.Run(name+"/tester killed", func(t *testing.T) {
			f, tester := newFamily(t), exec.Command(os.Args[0])
			tester.Env = append(os.Environ(), "PLAY_TESTER="+name)
			must(t, tester.Start())
			f.awaitBirth()
			must(t, tester.Process.Kill())
			_ = tester.Wait()
			f.awaitDeath()
		})
	}
}

func TestShellLetsTheCommandCleanUp(t *testing.T) {
	f := newFamily(t)
	ctx, cancel := context.WithCancel(t.Context())
	done := background(func() error {
		return Shell(ctx, `trap 'echo "$WORDS" >&3; exit' TERM; `+prologue+"wait", []string{"FAMILY=" + f.dir, "WORDS=cleaned"}, io.Discard)
	})
	f.awaitBirth()
	cancel()
	if err, words := await(t, "Shell", done), f.awaitDeath(); !errors.Is(err, context.Canceled) || words != "cleaned\n" {
		t.Errorf("got %v after the words %q", err, words)
	}
}

func TestGroupStillKillsAfterPoliteSignals(t *testing.T) {
	f := newFamily(t)
	cmd := exec.Command("/bin/sh", "-c", prologue+"wait")
	group, err := Start(cmd)
	must(t, err)
	f.awaitBirth()
	group.Signal(syscall.SIGTERM)
	if err := await(t, "the script", background(cmd.Wait)); fmt.Sprint(err) != "signal: terminated" {
		t.Errorf("the script ended with %v", err)
	}
	group.Signal(syscall.SIGHUP)
	group.Kill()
	f.awaitDeath()
}

func TestOutput(t *testing.T) {
	for _, tc := range []struct{ script, out, err string }{
		{"echo ' a b '; echo noise >&2", "a b", "<nil>"},
		{"echo half; echo why >&2; exit 3", "half", "sh: exit status 3\nwhy"},
	} {
		if out, err := Output(t.Context(), exec.Command("/bin/sh", "-c", tc.script)); out != tc.out || fmt.Sprint(err) != tc.err {
			t.Errorf("%s gives %q, %q; want %q, %q", tc.script, out, err, tc.out, tc.err)
		}
	}
	if err := Run(t.Context(), exec.Command(filepath.Join(t.TempDir(), "missing"))); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing program gives %v", err)
	}
}

func TestRunEndsAGroupThatWasStopped(t *testing.T) {
	f := newFamily(t)
	ctx, cancel := context.WithCancel(t.Context())
	cmd := exec.Command("/bin/sh", "-c", `echo $$ >"$FAMILY/pid"; `+prologue+"wait")
	done := background(func() error { return Run(ctx, cmd) })
	f.awaitBirth()
	text, err := os.ReadFile(f.dir + "/pid")
	must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	must(t, err)
	group, err := syscall.Getpgid(pid)
	must(t, err)
	must(t, syscall.Kill(-group, syscall.SIGSTOP))
	cancel()
	if err := await(t, "Run", done); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v; want the context's cause", err)
	}
	f.awaitDeath()
}
