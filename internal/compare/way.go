package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/report"
)

// way is how a spec ended. It has the parts of a reason that tell one failure from another, and none
// of the values and timings, which can differ between two runs of one controller. The zero value is a pass.
type way struct {
	fails string
	// inControl means that it was the spec's control that failed.
	inControl bool
	// annotated means that the declared value was not applied only where it is ignored.
	annotated bool
	// fault is the injected one after which the spec failed, as in "lost CreateRule".
	fault string
	// calls are the actions that the reason blames, and refusal is the action and the code of a write that AWS refused.
	calls, refusal string
}

var (
	injectedFault = regexp.MustCompile(`^[a-z-]+: ((?:lost|denied) (?:call \d+ of )?[A-Z]\w+): `)
	blamedCalls   = regexp.MustCompile(`called ([A-Z]\w+(?:(?:, | and )[A-Z]\w+)*)`)
	refusedWrite  = regexp.MustCompile(`refused ([A-Z]\w+(?:: [A-Z]\w+)?)`)
	action        = regexp.MustCompile(`[A-Z]\w+`)
)

func wayOf(s report.Spec) way {
	if s.Outcome == report.Passed {
		return way{}
	}
	reason, _, _ := strings.Cut(s.Reason, " (known defect: ")
	calls := action.FindAllString(submatch(blamedCalls, reason), -1)
	slices.Sort(calls)
	return way{
		fails:     s.Fails,
		inControl: strings.Contains(reason, report.ControlFailed),
		annotated: s.Fails == string(drift.NotApplied) && strings.Contains(reason, "with the annotation"),
		fault:     submatch(injectedFault, reason),
		calls:     strings.Join(slices.Compact(calls), ", "),
		refusal:   submatch(refusedWrite, reason),
	}
}

func submatch(pattern *regexp.Regexp, text string) string {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	return match[1]
}

// String gives the way in a few words, such as "fails as wrote (ModifyRule)".
func (w way) String() string {
	if w == (way{}) {
		return "passes"
	}
	text := "fails as " + w.fails
	if w.inControl {
		text = "its control " + text
	}
	if w.annotated {
		text += " with the annotation"
	}
	if w.fault != "" {
		text += " after the " + w.fault
	}
	if w.calls != "" {
		text += " (" + w.calls + ")"
	}
	if w.refusal != "" {
		text += " (AWS refused " + w.refusal + ")"
	}
	return text
}
