package verdict

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Reading is what the controller's reads of one resource show of the values that an edit adds and removes.
type Reading struct {
	change change
	shown  []document.Leaf
	// settings has the items of lists such as [{Key: KEY, Value: VALUE}] once more, each with its key at the end of its path.
	settings []document.Leaf
}

// ReadingOf takes the spec before and after the edit, with the resource's own names in it, the resource's ids, and the calls of a reconcile.
func ReadingOf(from, to document.Object, aliases map[string][]string, ids []string, round gateway.Calls) Reading {
	// A reconcile may make a read twice, as it does to fill in defaults, and its values must not count double.
	last := map[string]*gateway.Call{}
	keyOf := func(call *gateway.Call) string { return call.Action + document.Text(call.Parameters) }
	for _, call := range round {
		last[keyOf(call)] = call
	}
	r := Reading{change: changeOf("spec", from, to, aliases)}
	for _, call := range round.Reads() {
		if last[keyOf(call)] == call {
			reply := withoutOthers(call.Reply, ids)
			r.shown, r.settings = append(r.shown, textLeaves(call.Action, reply)...), append(r.settings, settingsIn(call.Action, reply)...)
		}
	}
	return r
}

func settingsIn(action string, reply document.Object) (settings []document.Leaf) {
	document.Walk(reply, func(path string, value any) bool {
		if pair, _ := value.(document.Object); pair["Key"] != nil && pair["Value"] != nil {
			settings = append(settings, document.Leaf{Path: strings.ToLower(action+path) + "." + document.Text(pair["Key"]), Text: document.Text(pair["Value"])})
		}
		return true
	})
	return settings
}

// OwnPart returns copies of some reads, in whose listings the resource with some ids stands alone.
func OwnPart(reads gateway.Calls, ids []string) (own gateway.Calls) {
	for _, read := range reads {
		part := *read
		part.Reply = withoutOthers(read.Reply, ids)
		own = append(own, &part)
	}
	return own
}

// withoutOthers returns a reply in which a listing that has the resource with some ids has no other.
func withoutOthers(reply document.Object, ids []string) document.Object {
	isOther := func(item any) bool {
		members, _ := item.(document.Object)
		for name, value := range members {
			// A tag may have the resource's name as its value.
			if text, isText := value.(string); isText && slices.Contains(ids, text) && !strings.HasSuffix(strings.ToLower(name), "value") {
				return false
			}
		}
		return true
	}
	own := maps.Clone(reply)
	for name, value := range reply {
		items, _ := value.([]any)
		if kept := slices.DeleteFunc(slices.Clone(items), isOther); len(kept) > 0 {
			own[name] = kept
		}
	}
	return own
}

// values has those that are added, and then those that are removed. Two readings of one edit have them in the same places.
func (r Reading) values() []document.Leaf { return slices.Concat(r.change.added, r.change.removed) }

func (r Reading) count(i int) int { return r.change.count(r.values()[i], r.shown) }

// Adds reports whether the edit brings any new value.
func (r Reading) Adds() bool { return len(r.change.added) > 0 }

// OnlyRemoves reports whether the edit takes values away, and adds none.
func (r Reading) OnlyRemoves() bool { return len(r.change.added) == 0 && len(r.change.removed) > 0 }

// ShowsNoneRemoved reports whether the edit removes values, none of which these reads have.
func (r Reading) ShowsNoneRemoved() bool { return r.showsNone(r.change.removed) }

// ShowsNoneAdded is the same for the values that the edit adds.
func (r Reading) ShowsNoneAdded() bool { return r.showsNone(r.change.added) }

func (r Reading) showsNone(values []document.Leaf) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(value document.Leaf) bool { return r.change.count(value, r.shown) > 0 })
}

// IsSentIn reports whether the writes that AWS accepted among some calls have each value that the edit adds.
func (r Reading) IsSentIn(calls gateway.Calls) bool { return r.change.isSentIn(calls) }

// AddsOnlyFlags reports whether the values that the edit adds are all true or false, which a call may put in any number of ways.
func (r Reading) AddsOnlyFlags() bool {
	return !slices.ContainsFunc(r.change.added, func(value document.Leaf) bool { return value.Text != "true" && value.Text != "false" })
}

// AddsOnlyZeros reports whether those values are all false, 0 or empty, which the SDK and AWS may each leave out.
func (r Reading) AddsOnlyZeros() bool {
	return !slices.ContainsFunc(r.change.added, func(value document.Leaf) bool { return !slices.Contains([]string{"false", "0", ""}, value.Text) })
}

// ShowsMember reports whether these reads have a value under a key.
func (r Reading) ShowsMember(key string) bool {
	return slices.ContainsFunc(r.shown, func(leaf document.Leaf) bool { return strings.EqualFold(leaf.Key(), strings.TrimSuffix(key, "_")) })
}

// IsRestoredIn reports whether a spec has a value again that the edit has removed.
func (r Reading) IsRestoredIn(spec document.Object) bool {
	return len(without(r.change.removed, textLeaves("spec", spec))) < len(r.change.removed)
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

// HasMoved reports whether these reads show any part of the edit, compared with some from before it.
func (r Reading) HasMoved(before Reading) bool {
	for i := range r.values() {
		if isAdded := i < len(r.change.added); isAdded && r.count(i) > before.count(i) || !isAdded && r.count(i) < before.count(i) {
			return true
		}
	}
	return false
}

// Unlike says how those values differ from what AWS shows for a resource that was created with the edited spec, or returns "".
// So a value that is AWS's default, or that AWS never shows, is no difference.
func (r Reading) Unlike(created Reading, places []int) string {
	for _, i := range places {
		if i >= len(created.values()) {
			break
		}
		value := document.JSON(r.values()[i].Text)
		switch isAdded := i < len(r.change.added); {
		case isAdded && r.count(i) < created.count(i):
			return "AWS lacks " + value + ", which it has for a resource that is created with that spec"
		case !isAdded && r.count(i) > created.count(i):
			return "AWS still has " + value + ", which it lacks for a resource that is created with that spec"
		}
	}
	return ""
}

// Lost returns what the reads from before the edit show, these no longer do, and the edit is not about. Besides the settings, only
// a member that has the name of one of the spec's counts, since a version, a count or a time changes with any write.
func (r Reading) Lost(before Reading, members []string) []document.Leaf {
	isMember := func(leaf document.Leaf) bool {
		return leaf.Key() != "key" && leaf.Key() != "value" && slices.ContainsFunc(members, func(member string) bool { return strings.EqualFold(document.LastKey(member), leaf.Key()) })
	}
	had, has := slices.DeleteFunc(slices.Clone(before.shown), func(leaf document.Leaf) bool { return !isMember(leaf) }), slices.Concat(r.shown, r.settings)
	edited := map[string]bool{}
	for _, leaf := range slices.Concat(had, before.settings, has) {
		edited[leaf.Path] = edited[leaf.Path] || r.isAbout(leaf)
	}
	return slices.DeleteFunc(slices.Concat(had, before.settings), func(leaf document.Leaf) bool { return edited[leaf.Path] || slices.Contains(has, leaf) })
}

func (r Reading) isAbout(shown document.Leaf) bool {
	return slices.ContainsFunc(r.values(), func(value document.Leaf) bool { return r.change.count(value, []document.Leaf{shown}) > 0 })
}

// Kept says which of some leaves these reads of a resource that was created with the edited spec have, or returns "".
func (r Reading) Kept(lost []document.Leaf) string {
	i := slices.IndexFunc(lost, func(leaf document.Leaf) bool {
		return slices.Contains(r.shown, leaf) || slices.Contains(r.settings, leaf)
	})
	if i < 0 {
		return ""
	}
	return "AWS no longer has " + document.JSON(lost[i].Text) + " as " + lost[i].Path + ", which it has for a resource that is created with that spec"
}

// Differing returns the scalars that only one of two values has.
func Differing(from, to any) []document.Leaf {
	before, after := document.Leaves(from), document.Leaves(to)
	return slices.Concat(without(before, after), without(after, before))
}
