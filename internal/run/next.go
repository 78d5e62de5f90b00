package run

import (
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// nextStep gives the copies that take a checkout from this run to a green one, or "" if there is nothing to copy or nowhere to put it.
func (r *run) nextStep(result *report.Report) string {
	source := r.env.Target.Source
	isListable := func(f report.Finding) bool {
		return slices.ContainsFunc(f.Failures, func(f report.Failure) bool {
			return f.Known == nil && (f.MayBeGap || verdict.Fails(f.Cause.Fails).IsVerdict())
		})
	}
	hasLearned := r.learned != nil && len(r.learned.Files()) > 0
	if len(result.Diagnoses) > 0 || r.learned == nil && (result.Comparison != nil || !slices.ContainsFunc(result.Findings, isListable)) {
		return ""
	}
	if r.opts.Filters() != "" && len(result.Findings) > 0 {
		return "run without filters before you store the draft, which has only what the selected specs found"
	}
	draft := filepath.Join(r.opts.Artifacts, artifacts.DraftFile)
	if source.Version != "" || r.opts.KnownDefects != "" {
		if len(result.Findings) == 0 {
			return ""
		}
		return "to accept what you cannot fix yet, keep a copy of " + draft + ", and give that to --known-defects"
	}
	// The flag is as the user typed it, which is shorter than the folder's whole path.
	dir := filepath.Join(r.opts.Controller, controller.TestDir)
	commands := []string{shellescape.QuoteCommand([]string{"mkdir", "-p", dir})}
	if hasLearned {
		commands = append(commands, shellescape.QuoteCommand([]string{"cp", "-r", filepath.Join(r.opts.Artifacts, artifacts.ScenariosDir) + "/.", dir}))
	}
	commands = append(commands, shellescape.QuoteCommand([]string{"cp", draft, filepath.Join(dir, scenario.DefectsFile)}))
	opening := "fix what you can, and store the rest, so that the next run is green"
	if len(result.Findings) == 0 {
		opening = "store what was learned"
	}
	return opening + ":\n  " + strings.Join(commands, " && ")
}
