package run

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/run/prow"
)

// More specs than this would make a command too long to read. The run's own filters repeat them too.
const maxFocused = 8

// repeatCommand is a shell command with the run's controller, gates and seed, for its failed specs.
func (r *run) repeatCommand(result *report.Report) string {
	o := r.opts
	checkouts := prow.Checkouts()
	args := []string{program()}
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				args = append(args, "--"+name+"="+value)
			}
		}
	}
	addPath := func(name string, paths ...string) {
		for _, path := range paths {
			if absolute, err := filepath.Abs(path); err == nil && path != "" {
				add(name, checkouts.Rebase(absolute))
			}
		}
	}

	// A laptop may have no engine, and gives the same verdicts without one.
	if !deployer.UnderCI() || result.Settings.Cluster != "kind" {
		add("cluster", result.Settings.Cluster)
	}
	add("node-image", o.NodeImage)
	// In Prow the file is the job image's, and is there for Prow's own nodes.
	if os.Getenv("PROW_JOB_ID") == "" {
		addPath("kind-config", o.KindConfig)
	}
	if r.env.Target.Source.Version == "" {
		addPath("controller", r.env.Target.Source.Dir)
	} else if r.env.Target.Source.String() != options.DefaultController {
		add("controller", r.env.Target.Source.String())
	}
	if runtime := r.env.Target.Source.Runtime; runtime != nil && runtime.Version != "" {
		add("runtime", runtime.String())
	} else {
		addPath("runtime", o.Runtime)
	}
	add("controller-image", o.ControllerImage)
	add("controller-arg", o.ControllerArgs...)
	add("feature-gates", r.gatesToRepeat(result.Settings))
	add("gateway-address", o.GatewayAddress)
	if o.AWS != options.Auto && o.AWS != options.Emulator {
		add("aws", o.AWS)
	}
	if o.Account() {
		add("aws-role-arn", o.AWSRoleARN)
		add("aws-subnets", strings.Join(o.AWSSubnets, ","))
		add("aws-certificate-arns", strings.Join(o.AWSCertificates, ","))
	}
	for _, name := range []string{"aws-unguarded", "aws-read-lag", "wait-timeout", "timeout", "parallel", "isolate", "strict", "controller-log-level"} {
		if o.Given(name) {
			add(name, o.Value(name))
		}
	}
	// The command names no artifacts folder, unless the default one would be refused.
	if r.env.CheckInputs(options.DefaultArtifacts()) != nil {
		addPath("artifacts", o.Artifacts)
	}
	add("exec", o.Exec)
	if o.Exec == "" {
		addPath("scenarios", o.Scenarios...)
		addPath("learn", o.Learn...)
		addPath("known-defects", o.KnownDefects)
		if source := r.baseline.controller; source != nil && source.Version != "" {
			add("baseline", source.String())
		} else {
			addPath("baseline", o.Baseline)
		}
		add("seed", strconv.FormatInt(o.Seed, 10))
		if focus := failedSpecs(result); focus != "" {
			add("focus-regex", focus)
		} else {
			add("focus-regex", o.FocusRegex)
			add("skip-regex", o.SkipRegex)
		}
		add("label-filter", o.LabelFilter) // Some specs exist only when it asks for them.
	}
	return checkouts.Before(r.env.Target.Source.Dir, shellescape.QuoteCommand(args))
}

// gatesToRepeat leaves out the gates that the tester has to choose again. It makes no use of one that it
// is given rather than adds, and a baseline's runtime may lack one that is on by default.
func (r *run) gatesToRepeat(settings report.Settings) string {
	if r.baseline.controller != nil {
		return r.opts.UserGates.String()
	}
	return settings.GivenGates()
}

// failedSpecs is a regex for them, or for one of each finding if they are many. It is empty if the environment failed, which any spec may have caused.
func failedSpecs(result *report.Report) string {
	failed := slices.DeleteFunc(slices.Clone(result.Specs), func(spec report.Spec) bool { return !spec.FailsRun(result.Settings.Strict) })
	if len(failed) > maxFocused {
		failed = slices.DeleteFunc(failed, func(spec report.Spec) bool {
			return !slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Specs[0] == spec.ID })
		})
	}
	var ids []string
	for _, spec := range failed {
		// Any spec may have caused a stray write.
		if strings.HasPrefix(spec.ID, engine.StrayWritePrefix) {
			return ""
		}
		id := regexp.QuoteMeta(spec.ID)
		if spec.OnlyInSequence || spec.OnlyIfFailed {
			id = regexp.QuoteMeta(spec.Scenario) + "/[^/]+"
		}
		ids = append(ids, id)
	}
	if len(ids) == 0 || len(ids) > maxFocused || len(result.Diagnoses) > 0 {
		return ""
	}
	return "^(" + strings.Join(ids, "|") + ")$"
}

// program is the tester's name where that finds this same binary, and in Prow, whose paths mean nothing elsewhere.
func program() string {
	self, err := os.Executable()
	if err != nil || os.Getenv("PROW_JOB_ID") != "" {
		return options.Program
	}
	found, _ := exec.LookPath(options.Program)
	if resolved, err := filepath.EvalSymlinks(found); err == nil && resolved == self {
		return options.Program
	}
	return self
}
