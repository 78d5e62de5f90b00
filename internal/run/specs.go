package run

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
)

// test runs the specs, or the user's command. Their failure is no failure of the environment.
func (r *run) test() {
	start := time.Now()
	name, do := "specs", r.runSpecs
	if r.suite == nil {
		name, do = "exec", r.runCommand
	}
	detail := do()
	err := r.env.Explain(context.Cause(r.env.Context()))
	if err == nil && r.failure != "" {
		err = errors.New(r.failure)
	}
	r.env.Record(name, start, detail, err)
}

func (r *run) runCommand() string {
	var output tail
	err := r.env.Exec(&output)
	r.command = r.commandRecord(output.String())
	if err != nil {
		r.failure = "the command failed: " + err.Error()
		return err.Error()
	}
	return "exit status 0"
}

func (r *run) runSpecs() string {
	heard := r.env.ExpectStatus()
	defer heard()
	var ended atomic.Int64
	total := len(r.suite.IDs())
	config := r.env.EngineConfig()
	config.OnStatus = heard
	config.OnResult = func(spec report.Spec) {
		r.out.Spec(spec)
		r.out.Progress("specs", fmt.Sprintf("%d of %d", ended.Add(1), total))
	}
	results := r.suite.Run(r.env.Context(), config, r.opts.Strict)
	r.results = &results
	if r.opts.Verbose {
		r.explainKinds("(from " + ack.FromCleanRun + ")")
	}

	tally := report.Tally(results.Specs)
	switch {
	case !results.Passed && r.opts.Strict:
		r.failure = tally + ", with --strict"
	case !results.Passed:
		r.failure = tally
	case !slices.ContainsFunc(results.Specs, func(s report.Spec) bool { return s.Outcome != report.Skipped }):
		r.failure = "every selected spec was skipped"
	}
	if r.baseline.report != nil {
		r.failure = r.compare(r.gather())
	}
	// The specs about the runtime say nothing of any kind. They count only for somebody who asks for nothing else.
	if r.failure == "" && r.suite.Proved(results.Specs).Kinds == 0 && !r.suite.IsOnlyAboutTheRuntime() {
		r.failure = tally + ", and nothing was proved about any field or lifecycle"
	}
	return tally
}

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
