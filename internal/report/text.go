package report

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"
)

const (
	maxEventsExplained = 14
	maxEventText       = 300
)

// Explain returns the lines that show why a spec did not pass: the values, calls and log lines of
// the trials that failed, or of all its trials if none did.
func (r *Report) Explain(spec Spec) []string {
	trials := r.Evidence(spec)
	if slices.ContainsFunc(trials, func(t Trial) bool { return t.Failure != "" }) {
		trials = slices.DeleteFunc(trials, func(t Trial) bool { return t.Failure == "" })
	}
	var lines []string
	if spec.Confidence != "" {
		lines = append(lines, fmt.Sprintf("on %s, and %s: %s", spec.StandIn, spec.Confidence, spec.SecondOpinion))
	}
	for _, t := range trials {
		lines = append(lines, fmt.Sprintf("%s (%s)", t.Resource, t.ID))
		for _, value := range [][2]string{{"declared", t.Declared}, {"drifted", t.Drifted}, {"observed", t.Observed}} {
			if value[1] != "" {
				lines = append(lines, fmt.Sprintf("  %-9s %s", value[0], value[1]))
			}
		}
		if end := slices.IndexFunc(t.Events, func(e Event) bool { return e.Text == EndOfTrial }); end >= 0 {
			t.Events = t.Events[:end]
		}
		events := slices.DeleteFunc(slices.Clone(t.Events), func(e Event) bool {
			return e.Type == StepEvent || e.Type == ReadEvent && e.Caller == "tester"
		})
		shown := abridge(events)
		if len(shown) < len(events) {
			lines = append(lines, fmt.Sprintf("  (%d earlier events, none of them a write, are in report.html)", len(events)-len(shown)))
		}
		for _, e := range shown {
			lines = append(lines, fmt.Sprintf("  %s %-10s %s", e.Time.UTC().Format("15:04:05.000"), cmp.Or(e.Caller, string(e.Type)), shorten(e.Text)))
		}
	}
	return lines
}

// abridge keeps the last events, and every write.
func abridge(events []Event) []Event {
	var kept []Event
	for i, e := range events {
		if e.Type == WriteEvent || i >= len(events)-maxEventsExplained {
			kept = append(kept, e)
		}
	}
	return kept
}

func shorten(text string) string {
	if utf8.RuneCountInString(text) <= maxEventText {
		return text
	}
	runes := []rune(text)
	return string(runes[:maxEventText/2]) + " … " + string(runes[len(runes)-maxEventText/2:])
}

// MapText passes each text that came from outside the tester through f.
func (r *Report) MapText(f func(string) string) {
	each := func(texts ...*string) {
		for _, text := range texts {
			*text = f(*text)
		}
	}
	list := func(texts []string) {
		for i := range texts {
			each(&texts[i])
		}
	}
	each(&r.Verdict, &r.Repeat, &r.Next)
	for _, findings := range [][]Finding{r.Findings, r.Known} {
		for i := range findings {
			f := &findings[i]
			if each(&f.Title, &f.Expected, &f.Happened, &f.Explanation); f.Recipe != nil {
				each(&f.Recipe.Commands)
			}
		}
	}
	for i := range r.Gaps {
		each(&r.Gaps[i].Reason, &r.Gaps[i].Remedy)
	}
	list(r.Notices)
	if c := r.Command; c != nil {
		each(&c.Line, &c.Output)
		for i := range c.Calls {
			each(&c.Calls[i].Text)
		}
	}
	for _, instance := range r.Instances {
		list(instance.Gaps)
	}
	for i := range r.Diagnoses {
		each(&r.Diagnoses[i].Summary)
		list(r.Diagnoses[i].Quotes)
	}
	for i := range r.Phases {
		each(&r.Phases[i].Detail, &r.Phases[i].Error)
	}
	for i := range r.Coverage {
		each(&r.Coverage[i].Reason)
	}
	for i := range r.Specs {
		each(&r.Specs[i].Reason)
	}
	for i := range r.Trials {
		t := &r.Trials[i]
		each(&t.Failure, &t.Declared, &t.Drifted, &t.Observed)
		for j := range t.Events {
			each(&t.Events[j].Text)
		}
	}
}
