package podlogs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	errNoLog     = errors.New("the kubelet no longer has this log")
	errEmpty     = fmt.Errorf("%w: it was rotated", errNoLog) // and the new file has no line yet
	errRotated   = errors.New("the log was rotated")
	errNeighbour = errors.New("the kubelet served another instance's log")
	errMidLine   = errors.New("the stream ended in the middle of a line")
	errStalled   = errors.New("the stream stalled")
)

// stream is one request for an instance's log, from where its file ends.
type stream struct {
	*follower
	follow bool   // else it is a catch-up, which stops at the present end and never skips a gap
	expect cursor // the ending of the catch-up before this one

	asked    view
	seek     resumption
	at       cursor
	ending   cursor      // where it closed cleanly, counting a last line that has no newline
	repeats  bool        // it has had lines that the file had already
	wrote    atomic.Bool // it has had lines that the file had not
	attached atomic.Bool // it is known to be this instance's, and to continue the file
}

// copy adds the stream's new lines to the file. It returns nil if that took it to a clean end.
func (s *stream) copy(ctx context.Context) (err error) {
	s.asked = s.view()
	if !s.asked.served {
		return errNoLog
	}
	s.at, err = s.file.position()
	if err != nil {
		return err
	}
	s.seek = resume(s.at)

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	alive := func() {}
	if !s.follow { // only a follow has a reason to be silent
		watchdog := time.AfterFunc(requestTimeout, func() { cancel(errStalled) })
		defer watchdog.Stop()
		alive = func() { watchdog.Reset(requestTimeout) }
	}
	body, err := s.open(ctx)
	if err != nil {
		return err
	}
	defer body.Close()

	// Text without a timestamp is an error if nothing follows it. Otherwise it is the rest of a
	// long line whose start is older than sinceTime.
	var unstamped string
	for lines := newLineReader(body); ; alive() {
		l, err := lines.read()
		switch {
		case errors.Is(err, io.EOF):
			if l.at.IsZero() && len(l.text) == 0 {
				l.text = []byte(unstamped)
			}
			return s.end(ctx, l)
		case err != nil:
			return err
		case l.at.IsZero():
			unstamped = string(l.text)
		default:
			unstamped = ""
			if err := s.take(ctx, l); err != nil {
				return err
			}
		}
	}
}

func (s *stream) open(ctx context.Context) (io.ReadCloser, error) {
	opts := &corev1.PodLogOptions{Container: s.container, Previous: s.asked.run.previous, Follow: s.follow, Timestamps: true}
	if s.at != (cursor{}) {
		opts.SinceTime = &metav1.Time{Time: s.at.since()}
	}
	body, err := s.c.client.Pods(s.asked.pod.Namespace).GetLogs(s.asked.pod.Name, opts).Stream(ctx)
	if apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) {
		err = fmt.Errorf("%w: %w", errNoLog, err)
	}
	return body, err
}

func (s *stream) take(ctx context.Context, l line) error {
	v := s.seek.judge(l)
	switch {
	case v == repeat:
		// To pass the cursor is proof enough of whose log this is.
		s.repeats = true
		s.attached.Store(s.seek.joined)
		return nil
	case v == afterGap && !s.follow:
		return errRotated // a follow may still be reading the old file
	case !s.attached.Load():
		if err := s.identify(ctx, l.at); err != nil {
			return err
		}
	}
	prev := s.at
	s.at = prev.after(l) // first, because Redact may work in place
	wrote, err := s.file.add(prev, s.at, l, v)
	if wrote {
		s.wrote.Store(true)
	}
	return err
}

// end judges a stream that closed cleanly, given what followed its last line.
func (s *stream) end(ctx context.Context, rest line) error {
	s.ending = s.at
	switch {
	case rest.at.IsZero():
		if err := kubeletError(string(rest.text)); err != nil {
			return err
		}
	case s.follow || bytes.Contains(rest.text, []byte("failed to read log file")):
		return errMidLine // the kubelet's error, if any, is joined on to it
	default:
		// Seen once, it may be a cut. Seen twice, it is a container's last words, with no newline.
		s.ending = s.at.after(rest)
		if s.ending == s.expect {
			if err := s.take(ctx, rest); err != nil {
				return err
			}
		}
	}
	switch {
	case s.attached.Load():
		return nil
	case s.seek.joined: // a log with no line, but whose?
		return s.identify(ctx, time.Time{})
	case s.repeats:
		return errRotated
	default:
		return errEmpty
	}
}

// identify makes sure that the stream is this instance's, before the file gets anything from it.
func (s *stream) identify(ctx context.Context, first time.Time) error {
	for settled := false; ; settled = true {
		if err := s.c.refresh(ctx, s.asked.pod); err != nil {
			return err
		}
		switch o := whose(first, s.asked.run, s.view().run); {
		case o == neighbours:
			return errNeighbour
		case o == ours || settled:
			s.attached.Store(true)
			return nil
		}
		// The kubelet acts on a new status a moment before the API server has it.
		if err := sleep(ctx, statusLag, nil); err != nil {
			return err
		}
	}
}

// cursor is a position in a log, of constant size and comparable with ==. Zero is the start.
//
// A time alone will not do. Lines can share one, and stdout and stderr are stamped separately, so
// times can step back. Their order in the log is fixed, though. So a cursor counts lines from the
// first one that bore the newest time.
type cursor struct {
	newest int64  // in Unix nanoseconds
	count  int    // lines from that one on
	oldest int64  // the earliest time among those
	sum    uint32 // of the last line
}

func (c cursor) after(l line) cursor {
	at := l.at.UnixNano()
	if c.count == 0 || at > c.newest {
		c = cursor{newest: at, oldest: at}
	}
	return cursor{c.newest, c.count + 1, min(c.oldest, at), crc32.ChecksumIEEE(l.text)}
}

// since is the sinceTime that serves the counted lines again, and all that follow. The kubelet
// tests each line against it, so it leaves a second for those that are stamped out of order.
func (c cursor) since() time.Time {
	return time.Unix(0, c.oldest).Add(-time.Second).Truncate(time.Second)
}

// verdict is what a line of a resumed stream turns out to be.
type verdict int

const (
	repeat   verdict = iota
	next             // it directly follows the line before it, or the cursor
	afterGap         // it is new, but the stream did not pass the cursor on the way to it
)

// resumption finds a cursor in a stream that starts somewhere before it. If the log has been
// rotated, the stream starts after it instead.
type resumption struct {
	from    cursor
	counted int
	joined  bool // all further lines are next
}

func resume(from cursor) resumption {
	return resumption{from: from, joined: from == cursor{}}
}

func (r *resumption) judge(l line) verdict {
	at := l.at.UnixNano()
	switch {
	case r.joined:
		return next
	case at > r.from.newest || r.counted == r.from.count:
		r.joined = true
		return afterGap
	case at == r.from.newest || r.counted > 0:
		r.counted++
		r.joined = r.counted == r.from.count && crc32.ChecksumIEEE(l.text) == r.from.sum
	}
	return repeat
}
