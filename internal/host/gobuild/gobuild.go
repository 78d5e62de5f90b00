// Package gobuild runs the go command for the programs that a run needs.
package gobuild

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/host/proc"
)

// Command is the go command in dir, for static binaries. A variable in env overrides the user's.
func Command(dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(append(os.Environ(), "CGO_ENABLED=0", "PWD="+dir), env...)
	if errors.Is(cmd.Err, exec.ErrNotFound) {
		cmd.Err = fmt.Errorf("%w; the tester builds with Go, so install it", cmd.Err)
	}
	return cmd
}

// Flags are those of every build, the Makefile's too, so that all share compiled packages.
// Stack traces need no debug information, which is slow to compile.
func Flags() []string {
	if strings.Contains(os.Getenv("GOFLAGS"), "-gcflags") { // ours would replace the user's
		return []string{"-trimpath"}
	}
	return []string{"-trimpath", "-gcflags=all=-dwarf=false"}
}

// Build runs `go build` with args, tells progress how far it is, and returns the compiler's words on failure.
func Build(ctx context.Context, dir string, env []string, progress func(string), args ...string) error {
	// The go command leaves its work folder behind when it is killed.
	scratch, err := os.MkdirTemp("", "ackdrift-build-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// A lazier garbage collector takes an eighth off the compiler's time.
	env = append(env, "GOTMPDIR="+scratch, "GOGC=400", "GOMEMLIMIT="+cmp.Or(os.Getenv("GOMEMLIMIT"), "3GiB"))
	cmd := Command(dir, env, slices.Concat([]string{"build", "-v"}, Flags(), args)...)
	out := &output{progress: progress}
	cmd.Stdout, cmd.Stderr = out, out
	if err := proc.Run(ctx, cmd); err != nil {
		if ctx.Err() != nil || len(out.complaints) == 0 {
			return err
		}
		return fmt.Errorf("%w\n%s", err, strings.Join(out.complaints, "\n"))
	}
	return nil
}

const maxComplaints = 30

var importPath = regexp.MustCompile(`^[\w.~/+-]+$`)

// output sorts the lines of `go build -v` into progress and complaints.
type output struct {
	progress            func(string)
	partial             []byte
	downloads, packages int
	complaints          []string
}

func (o *output) Write(p []byte) (int, error) {
	o.partial = append(o.partial, p...)
	for {
		line, rest, whole := bytes.Cut(o.partial, []byte("\n"))
		if !whole {
			return len(p), nil
		}
		o.partial = rest
		switch {
		case bytes.HasPrefix(line, []byte("go: downloading ")):
			o.downloads++
			o.progress(fmt.Sprintf("downloading, %d modules so far", o.downloads))
		case importPath.Match(line):
			o.packages++
			o.progress(fmt.Sprintf("compiling, %d packages so far", o.packages))
		case len(o.complaints) < maxComplaints:
			o.complaints = append(o.complaints, string(line))
		}
	}
}
