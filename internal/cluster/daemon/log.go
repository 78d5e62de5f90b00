package daemon

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/ackdrift/ackdrift/internal/document/redact"
)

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
