package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack"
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
