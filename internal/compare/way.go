package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/report"
)

// These find the parts of a reason that tell one failure from another. The rest has values and timings,
// which can differ between two runs of one controller.
var (
	// injectedFault is the case with which the failure of a spec about failed calls starts.
	injectedFault = regexp.MustCompile(`^[a-z-]+: ((?:lost|denied) (?:call \d+ of )?[A-Z]\w+): `)
	// namedCalls are the actions that a reason blames, with AWS's error code if it refused one.
	namedCalls = regexp.MustCompile(`(?:called|refused) ([A-Z]\w+(?:(?:, | and )[A-Z]\w+)*(?:: [A-Z]\w+)?)`)
	callOrCode = regexp.MustCompile(`[A-Z]\w+`)
)

// way is how a spec ended. Two failures are the same if their ways are.
func way(s report.Spec) string {
	if s.Outcome == report.Passed {
		return "passes"
	}
	text := "fails as " + s.Fails
	reason, _, _ := strings.Cut(s.Reason, " (known defect: ")
	if s.Fails == string(drift.NotApplied) && strings.Contains(reason, "with the annotation") {
		text += " with the annotation"
	}
	if match := injectedFault.FindStringSubmatch(reason); match != nil {
		text += " after the " + match[1]
		reason = strings.TrimPrefix(reason, match[0])
	}
	if match := namedCalls.FindStringSubmatch(reason); match != nil {
		calls := callOrCode.FindAllString(match[1], -1)
		slices.Sort(calls)
		text += " (" + strings.Join(slices.Compact(calls), ", ") + ")"
	}
	if blamesControl(s) {
		return "its control " + text
	}
	return text
}

func blamesControl(s report.Spec) bool { return strings.Contains(s.Reason, report.ControlFailed) }
