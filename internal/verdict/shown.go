package verdict

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Shown is the set of what some replies say about a resource. Each member has the form ACTION.PATH=VALUE.
type Shown map[string]bool

// ShownIn returns what is in the replies to the controller's reads.
func ShownIn(calls gateway.Calls) Shown {
	found := Shown{}
	for _, call := range calls.Reads() {
		found.Add(call.Action, call.Reply)
	}
	return found
}

// Add leaves out times, since they change with any write, and two resources share one only by chance.
func (f Shown) Add(action string, reply document.Object) {
	for _, each := range document.Leaves(reply) {
		if !IsTime(each.Text) {
			f[action+each.Path+"="+each.Text] = true
		}
	}
}

// Common returns the members that are also in other.
func (f Shown) Common(other Shown) Shown {
	both := maps.Clone(f)
	maps.DeleteFunc(both, func(member string, _ bool) bool { return !other[member] })
	return both
}

// Without returns the members that do not contain text.
func (f Shown) Without(text string) Shown {
	rest := maps.Clone(f)
	maps.DeleteFunc(rest, func(member string, _ bool) bool { return strings.Contains(member, text) })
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
