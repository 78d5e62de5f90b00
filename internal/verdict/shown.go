package verdict

import (
	"regexp"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// ShownIn returns the set of what the replies to some reads say, each member as ACTION.PATH=VALUE.
// It leaves out times, since they change with any write, and two resources share one only by chance.
func ShownIn(reads gateway.Calls) sets.Set[string] {
	shown := sets.New[string]()
	for _, call := range reads {
		for _, each := range document.Leaves(call.Reply) {
			if !IsTime(each.Text) {
				shown.Insert(call.Action + each.Path + "=" + each.Text)
			}
		}
	}
	return shown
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
