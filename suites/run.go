package suites

import (
	"context"
	"io"
	"math"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/formatter"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Results is what a run of the suite found.
type Results struct {
	Specs  []report.Spec
	Trials []report.Trial
	// Passed is Ginkgo's verdict. It is false for a run that was ended.
	Passed bool
}

// Start has the engine run the selected specs.
func (s *Suite) Start(ctx context.Context, config engine.Config) *schedule.Run {
	config.Kinds = s.kinds
	config.Defects = s.defects.On(config.Runtime)
	s.gateOff, s.isolated = !config.Gates[gates.IgnoreFieldDrift], config.Isolate
	return schedule.Start(ctx, engine.New(config), s.specs)
}

// Run runs the selected specs under Ginkgo, which allows that once in a process.
//
// Ginkgo runs in parallel only across processes, and abandons a running spec at a signal. So the engine
// owns selection, order, concurrency and endings. Ginkgo runs beside it: the Its are in the order in
// which the engine starts the specs, and each awaits its own.
func (s *Suite) Run(ctx context.Context, config engine.Config, strict bool) Results {
	run := s.Start(ctx, config)
	ginkgo.Describe("ackdrift", func() {
		labels := map[string][]string{}
		for _, spec := range s.specs {
			labels[spec.ID] = spec.Labels
		}
		for _, id := range run.Order() {
			ginkgo.It(id, ginkgo.Label(labels[id]...), func() { expectPassed(run.Await(id), strict) })
		}
		ginkgo.It("deletes what it made, and writes to nothing else", func() {
			for _, spec := range run.Unplanned() {
				gomega.NewGomega(ginkgo.Fail).Expect(spec.Outcome.Fails(strict)).To(gomega.BeFalse(), "%s", spec.Reason)
			}
		})
	})
	suiteConfig := types.NewDefaultSuiteConfig()
	suiteConfig.Timeout = math.MaxInt64 / 2 // The run has a time-out of its own.
	suiteConfig.RandomSeed = config.Seed
	formatter.ColorableStdOut, formatter.ColorableStdErr = io.Discard, io.Discard // The console does the reporting.
	passed := ginkgo.RunSpecs(noTest{}, "ackdrift", suiteConfig, types.NewDefaultReporterConfig())

	results := Results{Trials: run.Trials(), Passed: passed && ctx.Err() == nil}
	for _, spec := range s.specs {
		results.Specs = append(results.Specs, run.Await(spec.ID))
	}
	results.Specs = append(results.Specs, run.Unplanned()...)
	return results
}

func expectPassed(result report.Spec, strict bool) {
	if result.Outcome != report.Passed && !result.Outcome.Fails(strict) {
		ginkgo.Skip(result.Reason)
	}
	gomega.NewGomega(ginkgo.Fail).Expect(result.Outcome).To(gomega.Equal(report.Passed), "%s", result.Reason)
}

// noTest stands where `go test` would put a *testing.T.
type noTest struct{}

func (noTest) Fail() {}

// Unstarted is the result of each selected spec in a run that never got to them.
func (s *Suite) Unstarted() []report.Spec {
	var specs []report.Spec
	for _, spec := range s.specs {
		specs = append(specs, spec.Unstarted(report.NotReached))
	}
	return specs
}
