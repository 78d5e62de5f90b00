package environment

import (
	"regexp"
	"strings"
	"time"
)

// testedResync is short enough for a spec to wait for, and longer than most trials last.
const testedResync = 5 * time.Second

// TestResync gives the controller a resync period that a spec can wait for. It must come before Up.
func (e *Environment) TestResync() { e.testsResync = true }

// resyncArgument captures the kind, if there is one, and the seconds in one of the controller's flags for a resync period.
var resyncArgument = regexp.MustCompile(`-resync-seconds[= ](\w+=)?(\d+)`)

// resyncPeriods returns the period that the tester sets for every kind, or 0 if it leaves that to the controller.
// It also returns the longest, since the user may have given some kinds another.
func (e *Environment) resyncPeriods() (usual, longest time.Duration) {
	switch {
	case e.opts.Exec != "":
		return 0, 0
	case e.testsResync:
		usual = testedResync
	}
	for _, match := range resyncArgument.FindAllStringSubmatch(strings.Join(e.opts.ControllerArgs, " "), -1) {
		period, _ := time.ParseDuration(match[2] + "s") // The controller refuses a number that is too large for this.
		if match[1] == "" {
			usual = period
		} else {
			longest = max(longest, period)
		}
	}
	return usual, max(usual, longest)
}
