package run

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/report"
)

// writeReports writes what is known so far, and returns it.
func (r *run) writeReports() *report.Report {
	r.env.CheckArtifacts()
	current := r.report()
	if err := r.env.Folder().WriteReports(current); err != nil {
		r.env.Fail(err)
		return r.report()
	}
	return current
}

func (r *run) report() *report.Report {
	out := r.env.Report()
	out.Settings.Tester = r.version
	out.Specs = []report.Spec{}
	if r.suite != nil {
		out.Specs, out.Coverage = r.suite.Unstarted(), r.suite.Coverage()
	}
	if r.results != nil {
		out.Specs, out.Trials = r.results.Specs, r.trialsWithLogs()
		out.Notices = append(out.Notices, r.suite.Notices(r.results.Specs)...)
	}

	switch {
	case len(out.Diagnoses) > 0:
		out.ExitCode = options.ExitEnvironment
		out.Verdict, _, _ = strings.Cut(out.Diagnoses[0].Summary, "\n")
	case r.failure != "":
		out.ExitCode, out.Verdict = options.ExitFailed, r.failure
	default:
		out.Verdict = cmp.Or(report.Tally(out.Specs), "the command succeeded")
	}
	if out.ExitCode != options.ExitPassed {
		out.Repeat = r.repeatCommand(out)
	}
	return out
}

func (r *run) trialsWithLogs() []report.Trial {
	trials := slices.Clone(r.results.Trials)
	for i := range trials {
		t := &trials[i]
		t.Events = append(slices.Clone(t.Events), r.env.LogAbout(t.Resource)...)
		slices.SortStableFunc(t.Events, func(a, b report.Event) int { return a.Time.Compare(b.Time) })
	}
	return trials
}
