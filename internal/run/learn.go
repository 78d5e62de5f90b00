package run

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/suites"
)

// manifestsToLearn returns nil if the run is not to learn.
func manifestsToLearn(opts *options.Options, suite *suites.Suite) (*learn.Input, error) {
	if len(opts.Learn) > 0 {
		input, err := suite.ReadManifests(opts.Learn)
		if err != nil {
			return nil, fmt.Errorf("--learn: %w", err)
		}
		return input, nil
	}
	switch {
	case len(opts.Scenarios) > 0 || opts.Account() || opts.List:
		return nil, nil
	case suite.LacksScenarios():
		return suite.ReadManifests(nil)
	case len(suite.Unseen()) == 0:
		return nil, nil
	}
	input, err := suite.ReadUnseen()
	if err != nil || !slices.ContainsFunc(slices.Concat(input.ScenarioNames(), input.KindScenarioNames()), selector(opts)) {
		return nil, err
	}
	return input, nil
}

// learn replaces the run's suite with one that has the learned scenarios. If it then has none, the run has failed.
func (r *run) learn() {
	start := time.Now()
	detail, err := r.learnScenarios()
	if err == nil {
		err = context.Cause(r.env.Context())
	}
	err = r.env.Explain(err)
	if err == nil && r.failure != "" {
		err = errors.New(r.failure)
	}
	r.env.Record("learn", start, detail, err)
}

func (r *run) learnScenarios() (detail string, err error) {
	saved := &savedScenarios{env: r.env}
	learned := r.runLearner(saved)
	if r.env.Context().Err() != nil {
		return "", context.Cause(r.env.Context())
	}
	r.learned = &learned
	for _, notice := range learned.Notices {
		r.env.Notice(notice)
	}

	files := learned.Files()
	folder := filepath.Join(r.opts.Artifacts, artifacts.ScenariosDir)
	detail = fmt.Sprintf("%d of %d fields, in %s", len(files)-len(learned.Faults)-len(learned.Examples), len(learned.Fields), folder)
	var paths []string
	if learned.IsPartial {
		paths, err = saved.finishNew()
	} else {
		paths, err = saved.finish(r.triedKinds())
	}
	if err != nil {
		return "", err
	}
	if len(paths) == 0 && !learned.IsPartial {
		r.failure = "no scenario could be learned"
		return detail, nil
	}
	return detail, r.loadLearned(paths)
}

func (r *run) runLearner(saved *savedScenarios) learn.Result {
	heard := r.env.ExpectStatus()
	defer heard()
	config := r.env.EngineConfig()
	config.Prefix, config.OnStatus = config.Prefix+"-l", heard
	return r.manifests.Learn(r.env.Context(), learn.Options{
		Engine: config,
		Wanted: selector(r.opts),
		OnField: func(field learn.Field) {
			saved.add(field)
			r.showField(field)
		},
		Progress: func(text string) { r.out.Progress("learn", text) },
	})
}

// loadLearned makes the run's suite of the files that were learned.
func (r *run) loadLearned(paths []string) error {
	sources := sourcesOf(r.opts, &r.env.Target)
	sources.Learned = paths
	if len(r.opts.Learn) > 0 {
		sources.Scenarios, sources.Lifecycle = paths, true
	}
	suite, err := suites.Load(sources)
	if err != nil {
		return err
	}
	r.suite, r.manifests = suite, nil
	if err := selectSpecs(r.opts, suite); err != nil {
		r.failure = err.Error()
	}
	return nil
}

// selector returns the test of whether --focus-regex and --skip-regex could select a spec of a scenario. Both are known to be valid.
func selector(opts *options.Options) func(scenario string) bool {
	focus, skip := regexp.MustCompile(opts.FocusRegex), regexp.MustCompile(opts.SkipRegex)
	return func(scenario string) bool {
		// The specs of a kind's life take their manifest from its scenarios, so repeating one needs those too.
		// The names of a scenario's edits are not known before it is learned.
		if strings.Contains(opts.FocusRegex, "feature/") || strings.Contains(opts.FocusRegex, scenario+"/") && opts.SkipRegex == "" {
			return true
		}
		return slices.ContainsFunc(checks.Names, func(check string) bool {
			id := scenario + "/" + check
			return focus.MatchString(id) && (opts.SkipRegex == "" || !skip.MatchString(id))
		})
	}
}

func (r *run) showField(field learn.Field) {
	name := field.Kind
	if field.Name != "" {
		name += ".spec." + field.Name
	}
	switch {
	case r.env.Context().Err() != nil || !r.opts.Verbose:
	case field.File == nil:
		r.out.Printf("   not learned  %s: %s", name, field.Reason)
	case field.Reason != "":
		r.out.Printf("   faulty       %s: %s", name, field.Reason)
	default:
		r.out.Printf("   learned      %s", name)
	}
}
