package moto

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// isErrorPage reports whether moto's web server answered in moto's place. It does so for a path that
// moto has no route for, and after an exception.
func isErrorPage(reply wire.Reply) bool {
	isHTML := strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html") && bytes.HasPrefix(reply.Body, []byte("<!doctype html>"))
	return reply.Failed() && isHTML
}

// isExceptionPage reports whether moto raised an exception. The page is the same for all of them.
func isExceptionPage(reply wire.Reply) bool {
	return isErrorPage(reply) && reply.Status == http.StatusInternalServerError
}

// exceptionTimeout is how long a traceback may take to reach the log. The web server writes it after the reply.
const exceptionTimeout = 2 * time.Second

// exceptionLog finds in moto's output the exception that ended a request. moto gets one call at a time,
// so an exception belongs to the call that is in flight.
type exceptionLog struct {
	// current is set while the frames of such an exception are being read.
	current *exception
	latest  chan exception
}

// exception is what a traceback says.
type exception struct {
	// text is the type and the message, as in "KeyError: 'Name'".
	text string
	// inService says that the request had reached the code of a service.
	inService bool
}

// isCrash reports whether the exception is a bug in moto. For an operation that it lacks, moto raises
// NotImplementedError. For a whole service that it lacks, it fails while it looks for the service's code.
func (e exception) isCrash() bool {
	return e.inService && !strings.HasPrefix(e.text, "NotImplementedError")
}

func newExceptionLog() *exceptionLog { return &exceptionLog{latest: make(chan exception, 1)} }

// readLine takes a line of moto's output. Python prints a traceback for each exception in a chain. Only
// that of the last passes through the web server's run_wsgi, and its first line without indentation names it.
func (l *exceptionLog) readLine(line []byte) {
	if bytes.HasSuffix(line, []byte(", in run_wsgi")) {
		l.current = &exception{}
	}
	if l.current == nil || len(line) == 0 {
		return
	}
	if bytes.HasSuffix(line, []byte(", in dispatch_request")) {
		l.current.inService = true
	}
	if line[0] != ' ' {
		l.current.text = fmt.Sprintf("%.200s", line)
		l.clear()
		l.latest <- *l.current
		l.current = nil
	}
}

// clear drops an exception that nobody awaited.
func (l *exceptionLog) clear() {
	select {
	case <-l.latest:
	default:
	}
}

// await returns the exception since the last clear, or the zero value if none comes in time.
func (l *exceptionLog) await(ctx context.Context) exception {
	ctx, cancel := context.WithTimeout(ctx, exceptionTimeout)
	defer cancel()
	select {
	case raised := <-l.latest:
		return raised
	case <-ctx.Done():
		return exception{}
	}
}
