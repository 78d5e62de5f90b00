package account

import (
	"regexp"
	"strings"
	"time"
)

const (
	tagKey     = "ackdrift.run"
	tagTime    = "20060102T150405Z"
	namePrefix = "ackdrift-"
)

var runID = regexp.MustCompile(`^[0-9a-fA-F]{8}$`)

// run is what a tag's value says. It holds the time because AWS reports no age for a target
// group, a VPC, a subnet or a security group.
type run struct {
	id      string
	started time.Time
}

func (r run) tag() string { return r.id + "-" + r.started.UTC().Format(tagTime) }

// startedBefore reports whether value is the tag of a run that started no later than limit.
// A value that no run could have written is somebody else's.
func startedBefore(value string, limit time.Time) bool {
	id, stamp, _ := strings.Cut(value, "-")
	started, err := time.Parse(tagTime, stamp)
	return err == nil && runID.MatchString(id) && !started.After(limit)
}
