package run

import (
	"cmp"
	"runtime/debug"
	"slices"
	"sort"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/verdict/findings"
)

// writeReports writes what is known so far, and returns it.
func (r *run) writeReports() *report.Report {
	// This is a run's peak of memory, and the specs no longer need the CPU.
	defer debug.SetGCPercent(debug.SetGCPercent(20))
	r.env.CheckArtifacts()
	current := r.report()
	err := r.env.Folder().WriteReports(current)
	if err == nil && r.results != nil {
		err = r.env.Folder().WriteDraft(r.suite.DraftDefects(current))
	}
	if err != nil {
		r.env.Fail(err)
		return r.report()
	}
	return current
}

// gather returns the facts of the run, with no verdict.
func (r *run) gather() *report.Report {
	out := r.env.Report()
	out.Settings.Tester = r.version
	out.Selection = report.Selection{Scenarios: slices.Concat(r.opts.Scenarios, r.opts.Learn), Filters: r.opts.Filters()}
	out.Specs, out.Command = []report.Spec{}, r.command
	if r.suite != nil && r.manifests == nil {
		out.Specs, out.Coverage = r.suite.Unstarted(), r.suite.Coverage()
	}
	if r.learned != nil {
		out.Coverage = r.suite.LearnedCoverage(*r.learned)
	}
	if r.results != nil {
		out.Specs, out.Trials = r.results.Specs, r.trialsWithLogs()
		out.Notices = append(out.Notices, r.suite.Notices(r.results.Specs)...)
	}
	out.Proved = &report.Proved{}
	if r.suite != nil {
		*out.Proved, out.Coverage = r.suite.Proved(out.Specs), r.suite.WithLeaves(out.Coverage, out.Specs)
	}
	return out
}

func (r *run) report() *report.Report {
	out := r.gather()
	if r.results != nil && r.baseline.report != nil {
		r.compare(out)
	}

	switch {
	case len(out.Diagnoses) > 0:
		out.ExitCode = options.ExitEnvironment
		out.Verdict, _, _ = strings.Cut(out.Diagnoses[0].Summary, "\n")
	case r.failure != "":
		out.ExitCode, out.Verdict = options.ExitFailed, r.failure
	case out.Comparison != nil:
		out.Verdict = out.Comparison.Tally()
	default:
		out.Verdict = cmp.Or(report.Tally(out.Specs), "the command succeeded")
	}
	out.Findings, out.Gaps = []report.Finding{}, findings.Gaps(out)
	if r.results != nil {
		out.Findings, out.Known = findings.Of(out, r.env.Controller())
		out.Next = r.nextStep(out)
	}
	if out.ExitCode != options.ExitPassed {
		out.Repeat = r.repeatCommand(out)
	}
	return out
}

// trialsWithLogs gives each line of the controller's about a resource to the trial that had the resource at the time.
func (r *run) trialsWithLogs() []report.Trial {
	trials := slices.Clone(r.results.Trials)
	byResource := map[string][]*report.Trial{}
	for i := range trials {
		if t := &trials[i]; len(t.Events) > 0 {
			byResource[t.Resource] = append(byResource[t.Resource], t)
		}
	}
	for resource, users := range byResource {
		slices.SortFunc(users, func(a, b *report.Trial) int { return a.Events[0].Time.Compare(b.Events[0].Time) })
		lines := r.env.LogAbout(resource)
		for i, t := range users {
			own := len(lines)
			if i+1 < len(users) {
				own = sort.Search(len(lines), func(j int) bool { return lines[j].Time.After(users[i+1].Events[0].Time) })
			}
			t.Events, lines = slices.Concat(t.Events, lines[:own]), lines[own:]
			slices.SortStableFunc(t.Events, func(a, b report.Event) int { return a.Time.Compare(b.Time) })
		}
	}
	return trials
}
