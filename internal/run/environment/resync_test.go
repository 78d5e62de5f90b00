package environment

import (
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

func TestResyncPeriods(t *testing.T) {
	const second = time.Second
	for name, tc := range map[string]struct {
		gateOff        bool
		args           []string
		usual, longest time.Duration
	}{
		"the default":          {usual: testedResync, longest: testedResync},
		"the gate off":         {gateOff: true, usual: testedResync, longest: testedResync},
		"the user's":           {args: []string{"--reconcile-default-resync-seconds=8"}, usual: 8 * second, longest: 8 * second},
		"in two arguments":     {args: []string{"--reconcile-default-resync-seconds", "8"}, usual: 8 * second, longest: 8 * second},
		"one kind's is longer": {args: []string{"--reconcile-resource-resync-seconds=Rule=9"}, usual: testedResync, longest: 9 * second},
	} {
		e := &Environment{opts: &options.Options{Flags: options.Flags{ControllerArgs: tc.args}}}
		e.gates.Named = gates.Gates{gates.IgnoreFieldDrift: !tc.gateOff}
		e.TestResync()
		if usual, longest := e.resyncPeriods(); usual != tc.usual || longest != tc.longest {
			t.Errorf("%s: got %s and %s", name, usual, longest)
		}
	}
}
