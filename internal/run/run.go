package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/suites"
)

// run is one run, from validation to the last report.
type run struct {
	opts     *options.Options
	out      *console.Console
	version  string
	env      *environment.Environment
	redactor *redact.Redactor
	baseline baseline
	inputs
	pipes   *pipes
	learned *learn.Result
	results *suites.Results
	command *report.Command
	// failure is why the specs or the command failed, if they did.
	failure string
}

// do returns the exit code. Teardown goes on until grace ends.
func (r *run) do(grace context.Context) int {
	defer r.env.Close()
	if err := r.env.Open(r.validate); err != nil {
		return exit(err)
	}
	r.noteKeptDrafts()
	if r.env.Context().Err() == nil && r.baseline.controller != nil {
		r.runBaseline(grace)
	}
	r.env.TestResync()
	r.env.Up()
	if r.env.Context().Err() == nil && r.manifests != nil {
		r.learn()
	}
	if r.env.Context().Err() == nil && r.failure == "" {
		r.test()
	}
	r.env.NoteEnding()

	// These come first, because whoever ended the run may not wait for the teardown.
	r.env.DumpCluster(grace)
	r.out.Results(r.writeReports())

	r.env.Down(grace)
	final := r.writeReports()
	r.pipes.areRepeated = final.Repeat != ""
	r.out.Verdict(final, r.opts.Artifacts)
	return final.ExitCode
}

func (r *run) validate(ctx context.Context) (detail string, err error) {
	r.inputs, err = load(ctx, r.opts, &r.env.Target)
	if err == nil {
		r.baseline, err = loadBaseline(ctx, r.opts, &r.env.Target)
	}
	r.noteUses()
	if err != nil || r.suite == nil {
		return "", err
	}
	if r.opts.Verbose {
		r.explainKinds("")
	}
	if r.manifests != nil {
		return fmt.Sprintf(", %d fields to learn, seed %d", len(r.manifests.ScenarioNames()), r.opts.Seed), nil
	}
	return fmt.Sprintf(", %d specs, seed %d", len(r.suite.IDs()), r.opts.Seed), nil
}

// explainKinds says what is known of each kind, and from where. It keeps to the lines that have some ending.
func (r *run) explainKinds(ending string) {
	kinds := r.suite.Kinds()
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		for _, line := range kinds[name].Explain() {
			if strings.HasSuffix(line, ending) {
				r.out.Printf("   %s %s", name, line)
			}
		}
	}
}
