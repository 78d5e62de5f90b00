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
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/host/proc"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/verdict/compare"
)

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
