package console

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ackdrift/ackdrift/internal/report"
)

// terminal opens a pseudo-terminal that is 20 columns wide.
func terminal(t *testing.T) (screen, out *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	fd := int(screen.Fd())
	n, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	if err = errors.Join(err, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0), unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: 20})); err == nil {
		out, err = os.OpenFile(fmt.Sprint("/dev/pts/", n), os.O_WRONLY|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return screen, out
}

func pipe(t *testing.T) (screen, out *os.File) {
	screen, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	return screen, out
}

func TestOnlyATerminalGetsColourAndAProgressLine(t *testing.T) {
	const (
		progress = eraseLine + " … build: compiling"
		plain    = " ✓ aws          0.0s\n"
		coloured = " \x1b[32m✓\x1b[0m aws          0.0s\n"
	)
	for _, tc := range []struct {
		name                 string
		open                 func(*testing.T) (screen, out *os.File)
		term, noColour, want string
	}{
		{"terminal", terminal, "xterm", "", progress + eraseLine + coloured + progress + eraseLine},
		{"NO_COLOR", terminal, "xterm", "1", progress + eraseLine + plain + progress + eraseLine},
		{"dumb terminal", terminal, "dumb", "", plain},
		{"pipe", pipe, "xterm", "", plain},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Setenv("TERM", tc.term)
			t.Setenv("NO_COLOR", tc.noColour)
			screen, out := tc.open(t)
			defer screen.Close()
			c := New(out, false, hide)
			c.Progress("build", "compiling more than fits")
			c.Phase(report.Phase{Name: "aws"})
			c.Clear()
			_ = out.Close()
			got, _ := io.ReadAll(screen) // a terminal ends with EIO
			expect(t, strings.ReplaceAll(string(got), "\r\n", "\n"), tc.want)
		})
	}
}
