package run

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
)

// The report keeps the end of a command's output and of its calls. The console and the journal have all.
const (
	maxOutputBytes = 256 << 10
	maxCalls       = 2000
)

// tail keeps the last of what a command prints. It is safe for concurrent use.
type tail struct {
	mu      sync.Mutex
	text    []byte
	dropped int
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if extra := len(t.text) - maxOutputBytes; extra > 0 {
		t.text, t.dropped = t.text[extra:], t.dropped+extra
	}
	return len(p), nil
}

// String starts at a whole line, since half of a secret would not be recognised.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.dropped == 0 {
		return string(t.text)
	}
	_, whole, _ := bytes.Cut(t.text, []byte("\n"))
	return fmt.Sprintf("[ackdrift] the first %d bytes are left out\n%s", t.dropped+len(t.text)-len(whole), whole)
}

// commandRecord is the evidence of --exec, once the command has ended.
func (r *run) commandRecord(output string) *report.Command {
	record := &report.Command{Line: r.opts.Exec, Output: output, Calls: []report.Event{}}
	r.env.Folder().ReadCalls(func(line []byte) {
		var call gateway.Call
		if json.Unmarshal(line, &call) != nil {
			return
		}
		record.Calls = append(record.Calls, engine.EventOf(&call))
		if len(record.Calls) > maxCalls {
			record.Calls, record.EarlierCalls = record.Calls[1:], record.EarlierCalls+1
		}
	})
	return record
}
