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

	"github.com/ackdrift/ackdrift/internal/report"
)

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
