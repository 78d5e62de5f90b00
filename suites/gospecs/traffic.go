package gospecs

import (
	"context"

	"github.com/ackdrift/ackdrift/harness"
)

const wrongTraffic = "wrong-traffic"

var allBlue, halves, allGreen = split{"blue": 1}, split{"blue": 1, "green": 1}, split{"green": 1}

// trafficSpecs prove drift on what a client sees. Each control shows the damage that the annotation prevents.
func trafficSpecs(b *backends) []Spec {
	specs := []Spec{
		{ID: "traffic/blue-green", Scenario: "parts/blue-green", Script: blueGreen, Control: blueGreenReverted},
		{ID: "traffic/hand-over", Scenario: "parts/blue-green", Script: handOver, Control: neverHandedOver},
		{ID: "traffic/scaling", Scenario: "parts/scaled-group", Script: scaling, Control: scalingUndone},
		{ID: "traffic/rolling-replacement", Scenario: "parts/rolled-group", Script: rollingReplacement(b), Control: replacementUndone(b)},
		{ID: "traffic/rule-condition", Scenario: "parts/rule-condition", Script: ruleKeepsDrift, Control: ruleReverted},
		{ID: "traffic/rule-priority", Scenario: "parts/rule-priority", Script: ruleKeepsDrift, Control: ruleReverted},
	}
	for i := range specs {
		spec := &specs[i]
		spec.Gates, spec.DataPlane = gateOn, true
		spec.Script, spec.Control = b.serving(spec.Script), b.serving(spec.Control)
	}
	return specs
}

// serving makes sure that the back ends answer before a script starts.
func (b *backends) serving(script Script) Script {
	return func(ctx context.Context, trial *harness.Trial, f *harness.Field) {
		b.attach.Do(func() { b.attachErr = b.serve(trial) })
		check(b.attachErr)
		script(ctx, trial, f)
	}
}
