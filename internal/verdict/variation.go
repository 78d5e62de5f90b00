package verdict

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Reading is what the controller's reads of one resource show of the values that an edit adds and removes.
type Reading struct {
	change change
	shown  []document.Leaf
}

// ReadingOf takes the edit with the resource's own names in it, and the calls of a reconcile.
func ReadingOf(field string, from, to document.Value, aliases map[string][]string, round gateway.Calls) Reading {
	return Reading{changeOf(field, from.Data(), to.Data(), aliases), leavesRead(round)}
}

// values has those that are added, and then those that are removed. Two readings of one edit have them in the same places.
func (r Reading) values() []document.Leaf { return slices.Concat(r.change.added, r.change.removed) }

func (r Reading) count(i int) int { return r.change.count(r.values()[i], r.shown) }

// ShowsNoneRemoved reports whether the edit removes values, none of which these reads have.
func (r Reading) ShowsNoneRemoved() bool { return r.showsNone(r.change.removed) }

// ShowsNoneAdded is the same for the values that the edit adds.
func (r Reading) ShowsNoneAdded() bool { return r.showsNone(r.change.added) }

func (r Reading) showsNone(values []document.Leaf) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(value document.Leaf) bool { return r.change.count(value, r.shown) > 0 })
}

// Unmoved returns the places of the values that these reads from after the edit show no differently than those from before it.
func (r Reading) Unmoved(before Reading) (places []int) {
	for i := range r.values() {
		had, has := before.count(i), r.count(i)
		if isAdded := i < len(r.change.added); isAdded && has <= had || !isAdded && had > 0 && has >= had {
			places = append(places, i)
		}
	}
	return places
}

// Unlike says how those values differ from what AWS shows for a resource that was created with the edited spec, or returns "".
// So a value that is AWS's default, or that AWS never shows, is no difference.
func (r Reading) Unlike(created Reading, places []int) string {
	for _, i := range places {
		if i >= len(created.values()) {
			break
		}
		value := document.ValueOf(r.values()[i].Text).String()
		switch isAdded := i < len(r.change.added); {
		case isAdded && r.count(i) < created.count(i):
			return "AWS lacks " + value + ", which it has for a resource that is created with that spec"
		case !isAdded && r.count(i) > created.count(i):
			return "AWS still has " + value + ", which it lacks for a resource that is created with that spec"
		}
	}
	return ""
}
