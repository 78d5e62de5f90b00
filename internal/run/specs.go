package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/report"
)

// maxSilence is the longest that a running controller may take to become ready, or to write its first status.
const maxSilence = time.Minute

// test runs the specs, or the user's command. Their failure is no failure of the environment.
func (r *run) test() {
	start := time.Now()
	name, do := "specs", r.runSpecs
	if r.suite == nil {
		name, do = "exec", r.runCommand
	}
	detail := do()
	var err error
	if r.ctx.Err() != nil {
		err = r.explain(context.Cause(r.ctx))
	} else if r.failure != "" {
		err = errors.New(r.failure)
	}
	r.record(name, start, detail, err)
}

func (r *run) runSpecs() string {
	heard := r.controller.Expect(r.ctx, "has written no status")
	defer heard()
	var ended atomic.Int64
	total := len(r.suite.IDs())
	results := r.suite.Run(r.ctx, drift.Config{
		Prefix: "ad-" + r.id, Cluster: r.cluster.API, Namespace: r.cluster.Namespace(), Gates: r.opts.Gates,
		Service: r.service.Service, Gateway: r.gateway, Network: r.backend.network, DataPlane: r.backend.dataPlane,
		Parallel: r.opts.Parallel, Seed: r.opts.Seed, Wait: r.opts.WaitTimeout, Lag: 2 * r.opts.AWSReadLag,
		Diagnose: r.controller.Diagnose, Fail: r.fail, OnStatus: heard,
		OnResult: func(spec report.Spec) {
			r.out.Spec(spec)
			r.out.Progress("specs", fmt.Sprintf("%d of %d", ended.Add(1), total))
		},
	}, r.opts.Strict)
	r.results = &results

	tally := report.Tally(results.Specs)
	switch {
	case !results.Passed:
		if r.failure = tally; r.opts.Strict {
			r.failure += ", with --strict"
		}
	case !slices.ContainsFunc(results.Specs, func(s report.Spec) bool { return s.Outcome != report.Skipped }):
		r.failure = "every selected spec was skipped"
	}
	return tally
}
