package environment

import (
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/gates"
)

const (
	// triggeringResync takes the place of a change to an annotation, which with the gate off starts no reconcile.
	triggeringResync = time.Second
	// testedResync is short enough for a spec to wait for, and longer than most trials last.
	testedResync = 5 * time.Second
)

// TestResync gives the controller a resync period that a spec can wait for. It must come before Up.
func (e *Environment) TestResync() { e.testsResync = true }

// resyncPeriod returns the one that the tester sets for every kind, or 0 if it leaves that to the controller.
func (e *Environment) resyncPeriod() time.Duration {
	usersOwn := slices.ContainsFunc(e.opts.ControllerArgs, func(arg string) bool { return strings.Contains(arg, "-resync-seconds") })
	switch {
	case e.opts.Exec != "":
		return 0
	case !e.gates.Named[gates.IgnoreFieldDrift]:
		return triggeringResync
	case e.testsResync && !usersOwn:
		return testedResync
	default:
		return 0
	}
}
