// Package migrate brings what earlier releases stored up to date, as it is read.
//
// Their reports and lists have a failure only as a message. This is the one place that takes facts back out of
// one, so the patterns here are the wording of those releases, and must not follow today's.
package migrate

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
)

var (
	injectedFault = regexp.MustCompile(`^[a-z-]+: (lost|denied) (?:call (\d+) of )?([A-Z]\w+): `)
	blamedCalls   = regexp.MustCompile(`call(?:ed|s) ([A-Z]\w+(?:, [A-Z]\w+)*)`)
	onlyCalls     = regexp.MustCompile(`^(?:called )?([A-Z]\w+(?:, [A-Z]\w+)*)$`)
	draftQuote    = regexp.MustCompile(`^Not explained yet\. The run said, of (\S+): (.*)`)
	refusedWrite  = regexp.MustCompile(`refused ([A-Z]\w+): ([A-Z][\w.]*\w)`)
)

// Refusals returns the writes that a text of a known-defect list quotes as refused. A draft had them only in its prose.
func Refusals(text string) []report.Refusal {
	refusals := []report.Refusal{}
	for _, match := range refusedWrite.FindAllStringSubmatch(text, -1) {
		refusals = append(refusals, report.Refusal{Action: match[1], Code: match[2]})
	}
	return refusals
}

// Calls returns the operations that an entry names in its match, or that a draft quoted for its spec. It is nil if neither says.
func Calls(id, match, explanation string) []string {
	if named := onlyCalls.FindStringSubmatch(match); named != nil {
		return strings.Split(named[1], ", ")
	}
	if quote := draftQuote.FindStringSubmatch(explanation); quote != nil && quote[1] == path.Base(id) {
		return causeIn("", quote[2], false).Calls
	}
	return nil
}

// Report fills in what a report of an earlier release lacks. It leaves a current one as it is.
func Report(r *report.Report) {
	if r.Proved != nil {
		return
	}
	// The first release had no such setting, and did not quote AWS's refusals.
	quotesRefusals := r.Settings.Kubernetes != ""
	failures := map[string]string{}
	for _, t := range r.Trials {
		failures[t.ID] = t.Failure
	}
	for i := range r.Specs {
		s := &r.Specs[i]
		s.OnlyIfFailed = strings.HasPrefix(s.ID, "feature/stray-write-")
		if s.Fails == "" {
			continue
		}
		s.Cause = new(causeIn(s.Fails, s.Reason, quotesRefusals))
		// A control's failure that the spec's own hid is only in its trial, which does not say of what kind it was.
		if hidden := failures[s.Control]; hidden != "" && !s.Cause.Control {
			cause := causeIn("", hidden, quotesRefusals)
			cause.Control = true
			s.OtherCauses = []report.Cause{cause}
		}
	}
	coverage(r)
}

func causeIn(fails, message string, quotesRefusals bool) report.Cause {
	message, _, _ = strings.Cut(message, " (known defect: ")
	cause := report.Cause{
		Fails:     fails,
		Partial:   true,
		Control:   strings.Contains(message, "the control failed: "),
		Annotated: strings.Contains(message, "with the annotation, "),
	}
	if match := injectedFault.FindStringSubmatch(message); match != nil {
		nth, _ := strconv.Atoi(match[2]) // The first call has no number.
		cause.Fault = report.Fault{Kind: report.CallRefused, Action: match[3], Skip: max(nth-1, 0)}
		if match[1] == "lost" {
			cause.Fault.Kind = report.ReplyLost
		}
	}
	if match := blamedCalls.FindStringSubmatch(message); match != nil {
		cause.Calls = slices.Compact(slices.Sorted(strings.SplitSeq(match[1], ", ")))
	} else if strings.Contains(message, "made no write") {
		cause.Calls = []string{}
	}
	if quotesRefusals {
		cause.Refusals = Refusals(message)
	}
	return cause
}

// coverage leaves a field covered only if the report shows a scenario that drifts it. One with only an edit used to count too.
func coverage(r *report.Report) {
	drifts := map[string]bool{}
	for _, s := range r.Specs {
		drifts[s.Scenario] = drifts[s.Scenario] || s.Check != "edited"
	}
	for i, field := range r.Coverage {
		if field.State == report.Covered && !slices.ContainsFunc(field.Scenarios, func(name string) bool { return drifts[name] }) {
			r.Coverage[i].State = report.EditOnly
		}
	}
}
