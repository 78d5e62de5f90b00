package podlogs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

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
