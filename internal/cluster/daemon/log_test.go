package daemon

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/document/redact"
)

const loggedKey = "s3cr3t-key"

// newTestLog also returns a function that reads the file, and the lines that it has passed on.
func newTestLog(t *testing.T) (l *processLog, onDisk func() string, lines *[]string) {
	path, redactor, lines := filepath.Join(t.TempDir(), "pod", "controller.0.log"), &redact.Redactor{}, &[]string{}
	redactor.Add(loggedKey)
	l, err := newProcessLog(path, redactor, func(line []byte) { *lines = append(*lines, string(line)) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.close() })
	return l, func() string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}, lines
}

func TestProcessLogWritesWholeRedactedLinesAtOnce(t *testing.T) {
	const text, whole = "one\n\nkey " + loggedKey + "\nlast " + loggedKey, "one\n\nkey [redacted]\n"
	for size := 1; size <= len(text); size++ {
		l, onDisk, lines := newTestLog(t)
		for chunk := range slices.Chunk([]byte(text), size) {
			_, _ = l.Write(chunk)
		}
		before := onDisk()
		l.flush()
		if after := onDisk(); before != whole || after != whole+"last [redacted]" {
			t.Errorf("in pieces of %d, the file has %q, and at the end %q", size, before, after)
		}
		if !slices.Equal(*lines, []string{"one", "", "key [redacted]", "last [redacted]"}) || l.lines.Load() != 4 {
			t.Errorf("in pieces of %d, it passed on %q and counted %d", size, *lines, l.lines.Load())
		}
	}
}

func TestProcessLogCutsALongLineButNoSecret(t *testing.T) {
	filler := strings.Repeat("x", maxPartialLine)
	for _, tc := range []struct{ before, after, want string }{
		{loggedKey[:4], loggedKey[4:], "[redacted]"},
		{`"clientSecret":"s3c`, `r3t"`, `"clientSecret":"[redacted]"`},
	} {
		l, onDisk, _ := newTestLog(t)
		_, _ = l.Write([]byte(filler + tc.before))
		if len(l.partial) >= maxPartialLine {
			t.Errorf("it holds %d bytes", len(l.partial))
		}
		_, _ = l.Write([]byte(tc.after + "\n"))
		if got := onDisk(); got != filler+tc.want+"\n" || l.lines.Load() != 1 {
			t.Errorf("the file has %d bytes in %d lines, and ends with %q", len(got), l.lines.Load(), strings.TrimLeft(got, "x"))
		}
	}
}

func TestProcessLogKeepsADiskErrorFromTheProgram(t *testing.T) {
	l, _, lines := newTestLog(t)
	readOnly, err := os.Open(l.file.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer l.file.Close()
	l.file = readOnly
	if n, err := l.Write([]byte("one\n")); n != 4 || err != nil || len(*lines) != 1 {
		t.Errorf("Write gives %d, %v, and passed on %q", n, err, *lines)
	}
	if err := l.close(); err == nil || !strings.HasPrefix(err.Error(), "saving a log: write") {
		t.Errorf("close gives %v", err)
	}
}
