package podlogs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const markerPrefix = "[ackdrift] "

func fileName(container string, restart int32) string {
	return fmt.Sprintf("%s.%d.log", container, restart)
}

// logFile is an instance's file. Nothing is buffered, because this process can be killed.
type logFile struct {
	opts Options

	writing sync.Mutex // held across writes and callbacks
	out     *os.File
	at      cursor
	buf     []byte
	err     error // the first failure of the disk

	mu   sync.Mutex
	info Instance
}

func (f *logFile) create() error {
	f.err = os.MkdirAll(filepath.Dir(f.info.Path), 0o755)
	if f.err == nil {
		f.out, f.err = os.Create(f.info.Path)
	}
	return f.err
}

func (f *logFile) close() error {
	if f.out != nil {
		f.err = errors.Join(f.err, f.out.Close())
	}
	if f.err == nil {
		return nil
	}
	f.mark(fmt.Sprintf("the file could not be written: %v", f.err))
	return fmt.Errorf("saving the log of container %s in pod %s: %w", f.info.Container, f.info.Pod, f.err)
}

// position returns where the file ends, and whether the disk has failed.
func (f *logFile) position() (cursor, error) {
	f.writing.Lock()
	defer f.writing.Unlock()
	return f.at, f.err
}

func (f *logFile) diskFailed() bool {
	_, err := f.position()
	return err != nil
}

// add writes l, which leads from prev to at, provided that the file ends at prev. So two streams
// can read one log at once: each line is written by whichever gets to it first.
func (f *logFile) add(prev, at cursor, l line, v verdict) (bool, error) {
	f.writing.Lock()
	defer f.writing.Unlock()
	if f.at != prev {
		return false, f.err
	}
	f.at = at
	if v == afterGap {
		f.mark("lines may be missing here: the log was rotated while the stream was interrupted")
	}
	text := f.redact(l.text)
	if f.write(text); f.err != nil {
		return false, f.err
	}
	f.mu.Lock()
	f.info.Lines++
	f.mu.Unlock()
	if l.dropped > 0 {
		f.mark(fmt.Sprintf("the last %d bytes of the line above were dropped", l.dropped))
	}
	if f.opts.OnLine != nil {
		f.opts.OnLine(f.info.Path, text)
	}
	return true, f.err
}

// mark records a gap. The caller holds f.writing, or has stopped every stream.
func (f *logFile) mark(reason string) {
	reason = string(f.redact([]byte(strings.ReplaceAll(reason, "\n", " "))))
	f.write([]byte(markerPrefix + reason))
	f.mu.Lock()
	defer f.mu.Unlock()
	f.info.Gaps = append(f.info.Gaps, fmt.Sprintf("after line %d: %s", f.info.Lines, reason))
}

func (f *logFile) redact(text []byte) []byte {
	if f.opts.Redact == nil {
		return text
	}
	return f.opts.Redact(text)
}

func (f *logFile) write(text []byte) {
	if f.err == nil {
		f.buf = append(append(f.buf[:0], text...), '\n')
		_, f.err = f.out.Write(f.buf)
	}
}

func (f *logFile) setTimes(started, ended time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !started.IsZero() {
		f.info.Started = started
	}
	if !ended.IsZero() {
		f.info.Ended = ended
	}
}

func (f *logFile) snapshot() Instance {
	f.mu.Lock()
	defer f.mu.Unlock()
	info := f.info
	info.Gaps = slices.Clone(info.Gaps)
	return info
}

// maxLine bounds the memory that one stream takes. A line is held whole, for Redact's sake.
const maxLine = 8 << 20

// maxKubeletError tells the kubelet's messages from the rest of a long line, which is not for quoting.
const maxKubeletError = 1 << 10

// line is a line of a stream that was requested with timestamps.
type line struct {
	at      time.Time // zero if it has no timestamp: then no container wrote it as a line
	text    []byte    // valid until the next read
	dropped int       // bytes beyond maxLine
}

type lineReader struct {
	r   *bufio.Reader
	buf []byte
}

func newLineReader(r io.Reader) *lineReader {
	return &lineReader{r: bufio.NewReaderSize(r, 64<<10)}
}

// read returns the next line. With an error, it returns whatever followed the last newline.
func (r *lineReader) read() (line, error) {
	var l line
	r.buf = r.buf[:0]
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var chunk []byte
		chunk, err = r.r.ReadSlice('\n')
		chunk = bytes.TrimSuffix(chunk, []byte("\n"))
		keep := min(len(chunk), maxLine-len(r.buf))
		r.buf = append(r.buf, chunk[:keep]...)
		l.dropped += len(chunk) - keep
	}
	l.text = r.buf
	if stamp, text, ok := bytes.Cut(r.buf, []byte(" ")); ok && len(stamp) <= len(time.RFC3339Nano) {
		if at, err := time.Parse(time.RFC3339Nano, string(stamp)); err == nil {
			l.at, l.text = at, text
		}
	}
	return l, err
}

// kubeletError interprets text without a timestamp at the end of a stream. The kubelet sends its
// 200 before it looks for the log, so from then on an error can only be appended to the body.
func kubeletError(text string) error {
	// A follow asks whether the container still runs only once it has sent all there is.
	if text == "" || strings.HasPrefix(text, "rpc error: code = NotFound") {
		return nil
	}
	if len(text) > maxKubeletError {
		return errMidLine
	}
	for _, prefix := range []string{"unable to retrieve container logs", "failed to try resolving symlinks", "failed to open log file"} {
		if strings.HasPrefix(text, prefix) {
			return fmt.Errorf("%w: %q", errNoLog, text)
		}
	}
	return fmt.Errorf("the kubelet said %q", text)
}
