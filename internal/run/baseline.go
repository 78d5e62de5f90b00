package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/compare"
	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/environment"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/proc"
	"github.com/ackdrift/ackdrift/internal/report"
)

// scenariosVariable gives the run of a baseline the folder of scenarios to read in place of its controller's own.
const scenariosVariable = "ACKDRIFT_BASELINE_SCENARIOS"

// baseline is what --baseline names. The zero value is none.
type baseline struct {
	// controller is set if the report has to be made by a run of it.
	controller *controller.Source
	report     *report.Report
}

// loadBaseline reads a stored report at once, since the run may be about to replace it.
func loadBaseline(ctx context.Context, flag string) (baseline, error) {
	if flag == "" {
		return baseline{}, nil
	}
	refuse := func(err error) (baseline, error) {
		return baseline{}, environment.UsageError{Err: fmt.Errorf("--baseline: %w", err)}
	}
	info, missing := os.Stat(flag)
	if missing == nil && !info.IsDir() {
		stored, err := compare.Read(flag)
		if err != nil {
			return refuse(err)
		}
		return baseline{report: stored}, nil
	}
	source, err := controller.Parse(flag)
	if err != nil && missing != nil {
		return refuse(fmt.Errorf("%q is not a report.json, a folder or MODULE@VERSION: %w", flag, errors.Unwrap(missing)))
	}
	if err == nil {
		err = source.Fetch(ctx)
	}
	if errors.Is(err, controller.ErrNotController) {
		return refuse(fmt.Errorf("%w; give a controller, or the path of a report.json", err))
	}
	return baseline{controller: &source}, err
}

// runBaseline is the phase "baseline". The run is a child process, because Ginkgo runs only once in each.
func (r *run) runBaseline(grace context.Context) {
	r.env.Phase("baseline", func(progress func(string)) (string, error) {
		name := r.baseline.controller.String()
		progress("running " + name)
		scenarios := filepath.Join(r.env.Target.Source.Dir, controller.TestDir)
		if _, err := os.Stat(scenarios); err != nil {
			scenarios = ""
		}
		code, err := r.startTester(grace, scenarios)
		if code == options.ExitUsage && scenarios != "" {
			r.env.Notice("the scenarios in " + scenarios + " may not fit the baseline, so it ran its own")
			code, err = r.startTester(grace, "")
		}
		if err != nil {
			return name, err
		}
		if code != options.ExitPassed && code != options.ExitFailed {
			return name, r.baselineFailure(code)
		}
		r.baseline.report, err = compare.Read(r.env.Folder().BaselineReport())
		if err != nil {
			return name, err
		}
		return name + ": " + report.Tally(r.baseline.report.Specs), nil
	})
}

// startTester runs this program on the baseline's controller, and returns its exit code. Of two values of a flag, the last counts.
func (r *run) startTester(grace context.Context, scenarios string) (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	log, err := r.env.Folder().OpenBaseline()
	if err != nil {
		return 0, err
	}
	defer r.env.Folder().CloseBaseline(log)
	cmd := exec.Command(self, slices.Concat(r.opts.Args, []string{
		"--baseline=", "--runtime=", "--controller-image=", "--controller=" + r.baseline.controller.String(), "--cluster=" + r.opts.Cluster,
		"--seed=" + strconv.FormatInt(r.opts.Seed, 10), "--artifacts=" + filepath.Dir(log.Name()),
	})...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), scenariosVariable+"="+scenarios), log, log
	err = proc.RunGracefully(r.env.Context(), grace, cmd)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		return exit.ExitCode(), nil
	}
	return 0, err
}

func (r *run) baselineFailure(code int) error {
	diagnosis := &report.Diagnosis{Summary: fmt.Sprintf("the baseline's run ended with exit code %d, so nothing can be compared", code), Log: artifacts.BaselineLog}
	output, _ := os.ReadFile(filepath.Join(r.env.Folder().Dir, artifacts.BaselineLog))
	for line := range strings.Lines(string(output)) {
		if strings.HasPrefix(line, "error: ") {
			diagnosis.Quotes = append(diagnosis.Quotes, strings.TrimSpace(line))
		}
	}
	return diagnosis
}

// replacesBaseline reports whether --baseline names this run's own report.json, which is by now no baseline for it.
func (r *run) replacesBaseline() bool {
	stored, errStored := os.Stat(r.opts.Baseline)
	own, errOwn := os.Stat(filepath.Join(r.opts.Artifacts, "report.json"))
	return errStored == nil && errOwn == nil && os.SameFile(stored, own)
}

// compare adds the comparison to out, and returns why the specs fail the run all the same, if they do.
func (r *run) compare(out *report.Report) (failure string) {
	// The stored report has no secrets either.
	out.MapText(r.redactor.String)
	out.Specs = slices.Clone(out.Specs)
	c := compare.Reports(r.baseline.report, out)
	c.Baseline, out.Comparison = r.opts.Baseline, c

	unjudged := slices.DeleteFunc(slices.Clone(out.Specs), func(s report.Spec) bool { return s.Trend != "" || !s.FailsRun(r.opts.Strict) })
	switch {
	case len(unjudged) > 0:
		return c.Tally() + "; with no baseline, " + report.Tally(unjudged)
	case len(c.Regressed) > 0:
		return c.Tally()
	case c.Compared == 0:
		return r.failure
	}
	return ""
}
