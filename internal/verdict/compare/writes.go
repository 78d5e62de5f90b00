package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/ackdrift/ackdrift/internal/report"
)

// diffWrites compares the trials that a spec has in both runs. Whole is false if one could not be compared:
// a trial on a fresh resource creates it, and one in a sequence starts from what the last one left.
func diffWrites(before, after run, was, is report.Spec) (diff []string, whole bool) {
	whole = true
	for _, id := range append(slices.Clone(is.Trials), is.Control) {
		if id == "" || id != was.Control && !slices.Contains(was.Trials, id) {
			continue
		}
		old, current := before.trials[id], after.trials[id]
		if predecessor(old) != predecessor(current) {
			whole = false
			continue
		}
		// Only the last trial of a sequence deletes the resource.
		deletions := slices.ContainsFunc(old.Events, isEnd) && slices.ContainsFunc(current.Events, isEnd)
		lines := diffSets(before.writes(old, deletions), after.writes(current, deletions))
		if len(lines) > 0 {
			diff = slices.Concat(diff, []string{"@ " + id}, lines)
		}
	}
	return diff, whole
}

func isEnd(e report.Event) bool { return e.Text == report.EndOfTrial }

// predecessor says what left the trial its resource, and is empty for a fresh one.
func predecessor(t report.Trial) string {
	for _, e := range t.Events {
		if rest, continued := strings.CutPrefix(e.Text, report.Continued+t.Resource); continued && e.Type == report.StepEvent {
			return rest
		}
	}
	return ""
}

// writes returns the controller's writes as a sorted set. How often it retries depends on
// timing, and the order of some of its calls on that of a Go map.
func (r run) writes(t report.Trial, deletions bool) []string {
	var all []string
	ended := false
	for _, e := range t.Events {
		ended = ended || isEnd(e)
		if e.Type != report.WriteEvent || e.Caller != "controller" {
			continue
		}
		// In the clean-up nothing holds the controller, so a last reconcile may or may not come before the deletion.
		isDeletion := strings.HasPrefix(e.Text, "Delete") && !strings.Contains(e.Text, failedMark)
		if !ended || deletions && isDeletion {
			all = append(all, r.neutral.write(e.Text, t.Resource))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// diffSets shows in full each write that only one side has.
func diffSets(old, current []string) []string {
	linesOnlyIn := func(these, those []string) (lines []string) {
		for _, write := range these {
			if _, shared := slices.BinarySearch(those, write); !shared {
				lines = append(lines, strings.Split(write, "\n")...)
			}
		}
		return lines
	}
	a, b := linesOnlyIn(old, current), linesOnlyIn(current, old)
	var diff []string
	add := func(sign string, lines []string) {
		for _, line := range lines {
			diff = append(diff, sign+" "+line)
		}
	}
	for _, op := range difflib.NewMatcher(a, b).GetOpCodes() {
		if op.Tag == 'e' {
			add(" ", a[op.I1:op.I2])
			continue
		}
		add("-", a[op.I1:op.I2])
		add("+", b[op.J1:op.J2])
	}
	return diff
}

// failedMark comes between the parameters of a write and AWS's error.
const failedMark = " failed: "

// versionTag is the tag in which the controller writes its own version.
const versionTag = "services.k8s.aws/controller-version"

var (
	// idLike matches a UUID, and the words that AWS's ids are made of.
	idLike    = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\b([0-9a-f]{8,}|[0-9A-Z]{12,}|[a-z]*[0-9][0-9a-z]{8,}|[0-9a-z]{8,}[0-9][a-z]*)\b`)
	timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?`)
	// fixtureTrial gives the fixture's name in the scenarios, and that of its resource.
	fixtureTrial = regexp.MustCompile(`^fixture (\S+) \((.+)\)$`)
)

// neutraliser takes out of one run's writes what would differ in any other run.
type neutraliser struct {
	// generated matches the names that the run gave, and else the run's id.
	generated *regexp.Regexp
	// fixtures maps a generated name to the fixture's own.
	fixtures map[string]string
	// constants are the ids that the other run has too. They were not made up, so they stay.
	constants map[string]bool
}

func newNeutraliser(r, other *report.Report) *neutraliser {
	id := regexp.QuoteMeta(strings.ToValidUTF8(cmp.Or(r.RunID, "no run id"), ""))
	n := &neutraliser{generated: regexp.MustCompile(`ad-` + id + `(-l)?-\d+|` + id), fixtures: map[string]string{}, constants: map[string]bool{}}
	for _, t := range r.Trials {
		if match := fixtureTrial.FindStringSubmatch(t.ID); match != nil {
			n.fixtures[match[2]] = match[1]
		}
	}
	for _, t := range other.Trials {
		for _, e := range t.Events {
			if e.Type != report.WriteEvent {
				continue
			}
			for _, id := range idLike.FindAllString(e.Text, -1) {
				n.constants[id] = true
			}
		}
	}
	return n
}

// write turns the text of an event into the action, and then a line for each parameter. Resource is the trial's KIND/NAME.
func (n *neutraliser) write(text, resource string) string {
	_, self, _ := strings.Cut(resource, "/")
	// The action may follow a mark, such as that of an injected fault.
	action, _, _ := strings.Cut(text, " {")
	rest := text[len(action):]
	decoder := json.NewDecoder(strings.NewReader(rest))
	decoder.UseNumber()
	var parameters any
	if decoder.Decode(&parameters) != nil {
		return n.text(text, self)
	}
	if failure, failed := strings.CutPrefix(rest[decoder.InputOffset():], failedMark); failed {
		code, _, _ := strings.Cut(failure, ":")
		action += failedMark + code
	}
	return strings.Join(append([]string{action}, n.lines("", parameters, self)...), "\n  ")
}

// lines flattens a JSON value. It sorts lists, which the controller often makes from maps.
func (n *neutraliser) lines(path string, value any, self string) []string {
	var lines []string
	switch value := value.(type) {
	case map[string]any:
		if value["Key"] == versionTag {
			value["Value"] = "<version>"
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			lines = append(lines, n.lines(strings.TrimPrefix(path+"."+n.text(key, self), "."), value[key], self)...)
		}
	case []any:
		var items [][]string
		for _, item := range value {
			items = append(items, n.lines(path+"[]", item, self))
		}
		slices.SortFunc(items, slices.Compare)
		lines = slices.Concat(items...)
	case string:
		return []string{path + ": " + strconv.Quote(n.scalar(path, value, self))}
	default:
		return []string{path + ": " + n.scalar(path, fmt.Sprint(value), self)}
	}
	if len(lines) == 0 && path != "" {
		return []string{path + ": empty"}
	}
	return lines
}

func (n *neutraliser) scalar(path, value, self string) string {
	key := strings.ToLower(path[strings.LastIndex(path, ".")+1:])
	number, _ := strconv.Atoi(value)
	// Each resource gets four ports from 10,000 up and four priorities from 1,000 up, in the order of creation.
	switch {
	case strings.HasSuffix(path, versionTag):
		return "<version>"
	case strings.Contains(key, "port") && number >= 10_000:
		return fmt.Sprintf("<port %d>", number%4+1)
	case strings.Contains(key, "priority") && number >= 1_000:
		return fmt.Sprintf("<priority %d>", number%4+1)
	}
	return n.text(value, self)
}

func (n *neutraliser) text(text, self string) string {
	text = n.generated.ReplaceAllStringFunc(text, func(name string) string {
		switch {
		case !strings.HasPrefix(name, "ad-"):
			return "<run>"
		case name == self:
			return "<name>"
		}
		return "<" + cmp.Or(n.fixtures[name], "other") + ">"
	})
	text = timestamp.ReplaceAllString(text, "<time>")
	return idLike.ReplaceAllStringFunc(text, func(id string) string {
		if n.constants[id] {
			return id
		}
		return "<id>"
	})
}
