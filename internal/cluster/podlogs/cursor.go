package podlogs

import (
	"hash/crc32"
	"time"
)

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
