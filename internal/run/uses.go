package run

import (
	"path/filepath"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// noteUses tells the environment of the files that the run reads beyond those that its flags name, and of the optional ones that it writes.
func (r *run) noteUses() {
	uses := artifacts.Uses{Inputs: r.pipes.originals, Learns: r.manifests != nil}
	uses.Inputs = append(uses.Inputs, r.checkoutInputs("controller", r.env.Target.Source.Dir)...)
	if r.manifests != nil {
		for _, path := range r.manifests.Used {
			uses.Inputs = append(uses.Inputs, artifacts.Input{Flag: "learn", Path: path})
		}
	}
	if source := r.baseline.controller; source != nil {
		// The baseline may lack scenarios where the controller under test has them.
		uses.Baseline = &artifacts.BaselineUses{Learns: len(r.opts.Scenarios) == 0 && !r.opts.Account()}
		uses.Inputs = append(uses.Inputs, r.checkoutInputs("baseline", source.Dir)...)
	}
	r.env.Uses = uses
}

// checkoutInputs lists the files of a controller's source for which no flag gives a replacement.
func (r *run) checkoutInputs(flag, dir string) (inputs []artifacts.Input) {
	if dir == "" || r.opts.Exec != "" {
		return nil
	}
	dir = filepath.Join(dir, controller.TestDir)
	if len(r.opts.Scenarios) == 0 {
		inputs = environment.ScenarioInputs(flag, dir)
	}
	if r.opts.KnownDefects == "" {
		inputs = append(inputs, artifacts.Input{Flag: flag, Path: filepath.Join(dir, scenario.DefectsFile)})
	}
	return inputs
}
