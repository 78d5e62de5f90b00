package suites

import "github.com/ackdrift/ackdrift/internal/drift"

// trafficSpecs prove drift on what a client sees. Each control shows the damage that the annotation prevents.
func trafficSpecs(p parts, b *backends) []drift.Spec {
	listener, group := p["parts/blue-green"], p["parts/scaled-group"]
	snappedBack := &drift.Script{ID: "traffic/weights, control", Scenario: listener, Play: blueGreenSnapsBack}
	removed := &drift.Script{ID: "traffic/targets, control", Scenario: group, Play: targetsRemoved}
	sharing := func(control *drift.Script, id string, play func(*drift.Trial)) drift.Spec {
		spec := written(id, control.Scenario, gateOn, play, nil)
		spec.Control = control
		return spec
	}
	specs := []drift.Spec{
		sharing(snappedBack, "traffic/blue-green", blueGreen),
		sharing(snappedBack, "traffic/hand-over", handOver),
		sharing(removed, "traffic/scaling", scaling),
		sharing(removed, "traffic/rolling-replacement", rollingReplacement(b)),
		written("traffic/rule-condition", p["parts/rule-condition"], gateOn, ruleKeepsDrift, ruleSnapsBack),
		written("traffic/rule-priority", p["parts/rule-priority"], gateOn, ruleKeepsDrift, ruleSnapsBack),
	}
	for i := range specs {
		specs[i].DataPlane = true
	}
	return specs
}

var allBlue, halves, allGreen = split{"blue": 1}, split{"blue": 1, "green": 1}, split{"green": 1}

func nothing() {}
