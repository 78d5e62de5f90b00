package drift

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

// facts is the set of what some replies say about a resource. Each fact has the form ACTION.PATH=VALUE.
type facts map[string]bool

// factsIn returns the facts in the replies to the controller's reads.
func factsIn(calls []*gateway.Call) facts {
	found := facts{}
	for _, call := range byController(calls) {
		if !call.IsWrite() {
			found.add(call.Action, call.Reply)
		}
	}
	return found
}

// add leaves out times, since they change with any write, and two resources share one only by chance.
func (f facts) add(action string, reply cloud.Document) {
	for _, each := range leaves(reply) {
		if !IsTime(each.text) {
			f[action+each.path+"="+each.text] = true
		}
	}
}

// common returns the facts that are also in other.
func (f facts) common(other facts) facts {
	both := maps.Clone(f)
	maps.DeleteFunc(both, func(fact string, _ bool) bool { return !other[fact] })
	return both
}

// without returns the facts that do not contain text.
func (f facts) without(text string) facts {
	rest := maps.Clone(f)
	maps.DeleteFunc(rest, func(fact string, _ bool) bool { return strings.Contains(fact, text) })
	return rest
}

var timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT`)

// IsTime reports whether a value in a reply is a point in time. A map of attributes has those as seconds since 1970.
func IsTime(value any) bool {
	text, _ := value.(string)
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return timestamp.MatchString(text)
	}
	return time.Since(time.Unix(int64(seconds), 0)).Abs() < 24*time.Hour
}
