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
	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/host/proc"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/verdict/compare"
	"github.com/ackdrift/ackdrift/suites"
)

// baseline is what --baseline names. The zero value is none.
type baseline struct {
	// controller is set if the report has to be made by a run of it.
	controller *controller.Source
	// ownCoverage is what that controller's own scenarios cover.
	ownCoverage []report.Coverage
	report      *report.Report
}

// loadBaseline reads a stored report at once, so that one which is of no use is refused before anything starts.
func loadBaseline(ctx context.Context, opts *options.Options, target *environment.Target) (baseline, error) {
	if opts.Baseline == "" {
		return baseline{}, nil
	}
	info, statErr := os.Stat(opts.Baseline)
	if statErr == nil && !info.IsDir() {
		return storedBaseline(opts.Baseline, target)
	}
	source, err := controller.Parse(opts.Baseline)
	if err != nil && statErr != nil {
		return baseline{}, badBaseline("%q is not a report.json, a folder or MODULE@VERSION: %w", opts.Baseline, errors.Unwrap(statErr))
	}
	if err == nil {
		err = source.Fetch(ctx)
	}
	if errors.Is(err, controller.ErrNotController) {
		return baseline{}, badBaseline("%w; give a controller, or the path of a report.json", err)
	}
	if err != nil {
		return baseline{}, err
	}
	return controllerBaseline(source, opts, target)
}

func storedBaseline(path string, target *environment.Target) (baseline, error) {
	stored, err := compare.Read(path)
	if err != nil {
		return baseline{}, badBaseline("%w", err)
	}
	// A report does not name its service, but it lists the fields of every kind.
	sharesKind := slices.ContainsFunc(stored.Coverage, func(field report.Coverage) bool {
		_, known := target.Kinds[field.Kind]
		return known
	})
	if len(stored.Coverage) > 0 && !sharesKind {
		return baseline{}, badBaseline("%s is about %s, which has none of the kinds of %s", path, stored.Settings.Controller, target.Source)
	}
	return baseline{report: stored}, nil
}

func controllerBaseline(source controller.Source, opts *options.Options, target *environment.Target) (baseline, error) {
	manifests, err := source.Render()
	if err != nil {
		return baseline{}, badBaseline("%w", err)
	}
	service, err := ack.ServiceOf(manifests.CRDs)
	if err != nil {
		return baseline{}, badBaseline("%s: %w", source, err)
	}
	if service != target.Service.Name {
		return baseline{}, badBaseline("%s is a controller of %s, and --controller one of %s", source, service, target.Service.Name)
	}
	b := baseline{controller: &source}
	if len(opts.Scenarios) > 0 || len(opts.Learn) > 0 {
		return b, nil
	}
	kinds := ack.KindsOf(manifests.CRDs)
	if err := kinds.Fill(target.Service.Model(), source.Dir); err != nil {
		return baseline{}, badBaseline("%w", err)
	}
	// Files that do not load cover nothing, and the change under review may be the one that mends them.
	own, err := suites.Load(suites.Sources{Controller: source, Kinds: kinds})
	if err == nil {
		b.ownCoverage = own.Coverage()
	}
	return b, nil
}

func badBaseline(format string, args ...any) error {
	return environment.UsageError{Err: fmt.Errorf("--baseline: "+format, args...)}
}

// addOwnCoverage keeps a deleted scenario in sight. The baseline ran the change's scenarios, so its report lacks that one too.
func (b baseline) addOwnCoverage() {
	for _, own := range b.ownCoverage {
		i := slices.IndexFunc(b.report.Coverage, func(ran report.Coverage) bool { return ran.Kind == own.Kind && ran.Field == own.Field })
		if i >= 0 && own.State.Depth() > b.report.Coverage[i].State.Depth() {
			b.report.Coverage[i] = own
		}
	}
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
		return "no spec has a verdict both in this run and in the baseline; select some that the baseline ran"
	}
	return ""
}

// scenariosVariable gives the run of a baseline the folder of scenarios to read in place of its controller's own.
const scenariosVariable = "ACKDRIFT_BASELINE_SCENARIOS"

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
		r.baseline.addOwnCoverage()
		return name + ": " + report.Tally(r.baseline.report.Specs), nil
	})
}

// startTester runs this program on the baseline's controller, and returns its exit code.
// It repeats this run's arguments and adds its own, since the last value of a flag counts.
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
