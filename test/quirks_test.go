package test

import (
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

// The built-in specs must not rely on the emulator being quicker, tidier or more lenient than an account.
func TestVerdictsHoldWithTheQuirksOfAnAccount(t *testing.T) {
	r := newRig(t, gates.Gates{gates.IgnoreFieldDrift: true})
	r.emulator = emulator.NewWithQuirks("us-west-2", emulator.Quirks{
		Provisioning: 2 * time.Second, MinimumDrain: time.Second, ReorderGroups: true, RequireSSLPolicy: true,
	})
	r.plane.DataPlane, r.config.Network = r.emulator, r.emulator.Network()
	r.config.Parallel = 24
	want := r.expectedVerdicts()
	for _, spec := range r.run(nil, "") {
		if spec.Outcome != want[spec.ID] {
			t.Errorf("%s is %s, not %s: %s", spec.ID, spec.Outcome, want[spec.ID], spec.Reason)
		}
	}
}
