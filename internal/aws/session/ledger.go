package session

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// ledger pairs creations with deletions, without listing the account. When in doubt it keeps an
// entry, since a resource that is listed in vain costs less than one that is missed.
type ledger struct {
	effects
	entries []*entry
	// inFlight are the calls that have been sent, and not yet answered.
	inFlight []*wire.Request
}

// entry is a creation that has not been undone.
type entry struct {
	creation
	description string
	// values are all those of its input and output, and so include whatever identifies the resource.
	values []value
	// ownIDs are those that its kind finds in the reply.
	ownIDs []string
	// parents are the entries without which it cannot be named, and so cannot exist.
	parents []*entry
	// orphaned means that something which its creation named has been deleted since.
	orphaned bool
}

// sent takes note of a call that is on its way to AWS.
func (l *ledger) sent(call *wire.Request) { l.inFlight = append(l.inFlight, call) }

// answered takes note of the reply to a call that was sent.
func (l *ledger) answered(call *wire.Request, reply wire.Reply) {
	l.inFlight = slices.DeleteFunc(l.inFlight, func(other *wire.Request) bool { return other == call })
	output, err := call.DecodeReply(reply) // Without an output, the input may still name the resource.
	switch {
	case !reply.Failed():
		l.removeDeleted(call, true)
		l.followRename(call)
		l.entries = append(l.entries, l.entriesFor(call, output, "")...)
	case reply.Status >= http.StatusInternalServerError:
		l.entries = append(l.entries, l.entriesFor(call, nil, unanswered)...)
	// A kind's own code for not found may be one as vague as ValidationException, which a refused deletion gets too.
	case cloud.IsNotFound(err):
		l.removeDeleted(call, false)
		l.removeOrphan(call)
	}
}

// unanswered ends the description of a creation that may or may not have taken effect.
const unanswered = ", which got no clear answer"

func (l *ledger) entriesFor(call *wire.Request, output document.Object, remark string) []*entry {
	var entries []*entry
	for _, c := range l.creationsBy(call) {
		// The final s can be a part of the noun, as in DhcpOptions.
		name := cmp.Or(nameIn(output, c.noun), nameIn(output, c.title), nameIn(c.input, c.noun), nameIn(c.input, c.title))
		var ownIDs []string
		if kind, isKind := l.kinds[c.noun]; isKind {
			ownIDs = kind.IDsInReply(output)
		}
		entries = append(entries, &entry{
			creation:    c,
			description: c.title + " " + cmp.Or(name, strings.Join(ownIDs, " "), "with no name") + ", from " + call.Action + remark,
			ownIDs:      ownIDs,
			values:      append(valuesIn(c.input), valuesIn(output)...),
			parents:     l.parentsOf(c),
		})
	}
	return entries
}

// parentsOf goes by what a deletion takes. That of a route needs its table, and so the route goes with the
// table. That of a snapshot does not need its database, which the snapshot outlives.
func (l *ledger) parentsOf(c creation) []*entry {
	var parents []*entry
	for _, v := range valuesIn(c.input) {
		if v.isAbout(c.noun) || !l.isNeededToDelete(c, v.member) {
			continue
		}
		for _, e := range l.entries {
			isItsARN := strings.HasPrefix(v.text, "arn:") && !e.isSetting && !slices.Contains(valuesIn(e.input), v)
			if e.noun != c.noun && (v.isAbout(e.noun) || isItsARN) && e.has(v) {
				parents = append(parents, e)
			}
		}
	}
	return parents
}

func (e *entry) hasMember(member string) bool {
	return slices.ContainsFunc(e.values, func(own value) bool { return own.member == member })
}

// has reports whether the creation had a value: in the same member if it has that, and otherwise in any.
func (e *entry) has(v value) bool {
	hasMember := e.hasMember(v.member)
	return slices.ContainsFunc(e.values, func(own value) bool {
		isAnothers := own.isSource() && !own.isAbout(e.noun)
		return (own.member == v.member || !hasMember && !isAnothers) && own.isSameAs(v)
	})
}

// isNamedBy reports whether the creation had each of a call's ids. Of a list, one item is enough.
func (e *entry) isNamedBy(named ids) bool {
	return len(named) > 0 && !slices.ContainsFunc(named, func(values []value) bool { return !slices.ContainsFunc(values, e.has) })
}

// isIdentifiedBy is isNamedBy for a call that has one of the entry's own ids. Such a call may also have
// members that the creation left to their defaults, as DeleteRule has the bus that PutRule did not name.
func (e *entry) isIdentifiedBy(named ids) bool {
	isOwn := func(v value) bool {
		return e.has(v) && slices.ContainsFunc(e.ownIDs, func(id string) bool { return v.isSameAs(value{v.member, id}) })
	}
	contradicts := func(values []value) bool { return e.hasMember(values[0].member) && !slices.ContainsFunc(values, e.has) }
	return slices.ContainsFunc(slices.Concat(named...), isOwn) && !slices.ContainsFunc(named, contradicts)
}

func (l *ledger) removeDeleted(call *wire.Request, succeeded bool) {
	undoes := func(e *entry) bool { return slices.Contains(e.deletions, call.Action) }
	if !cloud.IsDeletion(call.Action) && !slices.ContainsFunc(l.entries, undoes) {
		return
	}
	for _, named := range deletedBy(call) {
		for _, e := range l.entries {
			e.orphaned = e.orphaned || e.isNamedBy(named)
		}
		before := len(l.entries)
		l.remove(func(e *entry) bool { return (undoes(e) || e.deletions == nil) && e.isNamedBy(named) })
		// Where kinds share a deletion, one more member can mean another kind, as DeleteFunction's Qualifier means a version.
		if succeeded && len(l.entries) == before && l.kindsDeletedBy(call.Action) <= 1 {
			l.remove(func(e *entry) bool { return undoes(e) && e.isIdentifiedBy(named) })
		}
	}
}

// removeOrphan believes a read that finds nothing only if the resource may have gone with another, since reads lag behind creations.
func (l *ledger) removeOrphan(call *wire.Request) {
	if cloud.IsRead(call.Action) {
		l.remove(func(e *entry) bool {
			return e.orphaned && strings.Contains(call.Action, e.noun) && e.isNamedBy(idsIn(call))
		})
	}
}

// remove also removes the parts of what has gone. A part is always later in the list than its parents.
func (l *ledger) remove(hasGone func(*entry) bool) {
	gone := map[*entry]bool{}
	for _, e := range l.entries {
		gone[e] = hasGone(e) || slices.ContainsFunc(e.parents, func(parent *entry) bool { return gone[parent] })
	}
	l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool { return gone[e] })
}

// followRename handles a call with a pair of members such as GroupName and NewGroupName.
func (l *ledger) followRename(call *wire.Request) {
	for member := range call.Input {
		from, _ := call.Input[member].(string)
		to, _ := call.Input["New"+member].(string)
		if to == "" || to == from {
			continue
		}
		old := value{strings.ToLower(member), from}
		for _, e := range l.entries {
			if old.isAbout(e.noun) && e.has(old) {
				e.values = append(slices.DeleteFunc(e.values, func(v value) bool { return v == old }), value{old.member, to})
				e.description += ", renamed to " + to
			}
		}
	}
}

// left describes each creation that has no deletion, once.
func (l *ledger) left() []string {
	entries := slices.Clone(l.entries)
	for _, call := range l.inFlight {
		entries = append(entries, l.entriesFor(call, nil, unanswered)...)
	}
	var descriptions []string
	for _, e := range entries {
		goesWithParent := e.isSetting && len(e.parents) > 0
		if !goesWithParent && !slices.Contains(descriptions, e.description) {
			descriptions = append(descriptions, e.description)
		}
	}
	return descriptions
}

// value is a scalar in a call or a reply, with the name of its member in lower case.
type value struct{ member, text string }

func valuesIn(object document.Object) (values []value) {
	for _, leaf := range document.Leaves(object) {
		values = append(values, value{strings.ToLower(leaf.Key()), leaf.Text})
	}
	return values
}

// isSameAs also takes an ARN, a URL or an id such as /hostedzone/Z1 for the name at its end.
func (v value) isSameAs(other value) bool {
	if len(v.text) < len(other.text) {
		v, other = other, v
	}
	isPath := strings.HasPrefix(v.text, "/") && strings.HasSuffix(v.member, "id")
	isLongForm := isPath || strings.HasPrefix(v.text, "arn:") || strings.HasPrefix(v.text, "https://")
	return v.text == other.text || isLongForm && (strings.HasSuffix(v.text, "/"+other.text) || strings.HasSuffix(v.text, ":"+other.text))
}

// isAbout reports whether the member's name is for a thing with this noun. GroupId is about a SecurityGroup, and VpcId is not.
func (v value) isAbout(noun string) bool {
	of, _ := model.CutID(v.member)
	return strings.HasSuffix(strings.ToLower(noun), of)
}

// isSource reports whether the member names what a copy was made from.
func (v value) isSource() bool {
	return strings.Contains(strings.ReplaceAll(v.member, "resource", ""), "source")
}

// nameIn finds the best name for a new resource in a call or a reply, or in the structures at its top.
func nameIn(object document.Object, noun string) string {
	leaves := slices.DeleteFunc(document.Leaves(object), func(leaf document.Leaf) bool { return strings.Count(leaf.Path, ".") > 2 })
	slices.SortStableFunc(leaves, func(a, b document.Leaf) int { return strings.Count(a.Path, ".") - strings.Count(b.Path, ".") })
	noun = strings.ToLower(noun)
	for _, suffix := range append(slices.Clone(model.IDWords), noun) {
		for _, leaf := range leaves {
			// For a SecurityGroup, GroupId names the resource, and VpcId does not. A copy is the target of its call.
			owner, hasSuffix := strings.CutSuffix(strings.ToLower(leaf.Key()), suffix)
			if hasSuffix && strings.HasSuffix(noun, strings.TrimPrefix(owner, "target")) {
				return leaf.Text
			}
		}
	}
	return ""
}
