package verdict

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// change follows the single values that an edit adds and removes into the controller's calls.
// It goes by their texts, since a call's members are named and nested differently from the spec's.
type change struct {
	added, removed []document.Leaf
	// order has all of the new value, if the edit only puts it in another order.
	order []document.Leaf
	// aliases has the texts that AWS knows in place of some in the spec, such as the ids for a reference's name.
	aliases map[string][]string
	// ofCase means that the edit changes the case of a value. In any other, AWS may.
	ofCase bool
}

func changeOf(field string, from, to any, aliases map[string][]string) change {
	before, after := textLeaves(field, from), textLeaves(field, to)
	c := change{added: without(after, before), removed: without(before, after), aliases: aliases}
	if len(c.added)+len(c.removed) == 0 {
		c.order = after
	}
	c.ofCase = slices.ContainsFunc(c.added, func(value document.Leaf) bool {
		return slices.ContainsFunc(c.removed, func(old document.Leaf) bool { return old.Text != value.Text && strings.EqualFold(old.Text, value.Text) })
	})
	return c
}

// textLeaves also goes into text that holds JSON. It gives the paths in lower case.
func textLeaves(path string, value any) []document.Leaf {
	found := document.Leaves(document.Expand(value))
	for i, each := range found {
		found[i].Path = strings.ToLower(path + each.Path)
	}
	return found
}

// without takes one of these away for each of those.
func without(these, those []document.Leaf) []document.Leaf {
	counts := map[document.Leaf]int{}
	for _, each := range those {
		counts[each]++
	}
	return slices.DeleteFunc(slices.Clone(these), func(each document.Leaf) bool {
		counts[each]--
		return counts[each] >= 0
	})
}

// isSentIn reports whether the controller's writes have each value that was added.
func (c change) isSentIn(calls gateway.Calls) bool {
	var written []document.Leaf
	for _, call := range calls.Writes().Accepted() {
		written = append(written, textLeaves(call.Action, call.Parameters)...)
	}
	// AWS takes an empty text as the absence of a value, so a controller may send either.
	return c.hasOrderIn(written) && !slices.ContainsFunc(c.added, func(value document.Leaf) bool { return value.Text != "" && c.count(value, written) == 0 })
}

// isShownIn reports whether the reads of one reconcile differ from those of an earlier one by the change.
// It counts, because another member may happen to have the same value.
func (c change) isShownIn(earlier, later gateway.Calls) bool {
	before, after := leavesRead(earlier), leavesRead(later)
	shown := len(c.order) > 0 && c.hasOrderIn(after) && !slices.Equal(before, after) || c.hasNewKeyIn(without(after, before))
	for _, value := range slices.Concat(c.added, c.removed) {
		want := c.occurrences(value, c.added) - c.occurrences(value, c.removed)
		had, has := c.count(value, before), c.count(value, after)
		switch {
		case want > 0 && has > had, want < 0 && has < had:
			shown = true
		case want > 0 && has == 0 && value.Text != "" && !c.isNeverShown(value, before), want < 0 && had > 0:
			return false
		}
	}
	return shown
}

// wasAlreadyIn reports whether the reads of a reconcile before the edit have all that it adds, where it removes nothing.
// A setting that is off may be left out of a reply that has a place for it.
func (c change) wasAlreadyIn(round gateway.Calls, readable []string) bool {
	shown := leavesRead(round)
	isMissing := func(value document.Leaf) bool {
		named := namedLike(value, shown)
		if value.Text == "false" {
			hasPlace := len(named) > 0 || slices.ContainsFunc(readable, func(member string) bool { return strings.EqualFold(member, value.Key()) })
			return !hasPlace || c.occurrences(document.Leaf{Text: "true"}, named) > 0
		}
		i := slices.IndexFunc(named, c.matcher(value))
		// A list is not the same if AWS has more items in it. One of settings may be, since AWS lists them all.
		isExtra := func(other document.Leaf) bool {
			return other.Path == named[i].Path && c.occurrences(other, c.added) == 0
		}
		return i < 0 || value.Key() != "key" && value.Key() != "value" && slices.ContainsFunc(named, isExtra)
	}
	return len(c.added) > 0 && len(c.removed) == 0 && !slices.ContainsFunc(c.added, isMissing)
}

// namedLike returns the leaves whose path has what a value's key is about: for logsEnabled, those with "logs" in it.
func namedLike(value document.Leaf, leaves []document.Leaf) []document.Leaf {
	key := value.Key()
	subject := cmp.Or(strings.TrimSuffix(strings.TrimPrefix(key, "enable"), "enabled"), key)
	return slices.DeleteFunc(slices.Clone(leaves), func(other document.Leaf) bool {
		return !strings.Contains(other.Path, subject) && !strings.Contains(key, other.Key())
	})
}

// isNeverShown reports whether AWS did not show the value that this one replaces either, as it shows no password.
func (c change) isNeverShown(value document.Leaf, before []document.Leaf) bool {
	return slices.ContainsFunc(c.removed, func(old document.Leaf) bool { return old.Path == value.Path && c.count(old, before) == 0 })
}

// hasNewKeyIn reports whether the edit moves a value under another key of a map, and some leaves have that key, in a path or as a value.
func (c change) hasNewKeyIn(leaves []document.Leaf) bool {
	for _, value := range c.added {
		i := slices.IndexFunc(c.removed, c.matcher(value))
		if i < 0 {
			continue
		}
		oldKeys := strings.Split(c.removed[i].Path, ".")
		for key := range strings.SplitSeq(value.Path, ".") {
			hasKey := func(other document.Leaf) bool {
				return slices.Contains(strings.Split(other.Path+"."+strings.ToLower(other.Text), "."), key)
			}
			if !slices.Contains(oldKeys, key) && slices.ContainsFunc(leaves, hasKey) {
				return true
			}
		}
	}
	return false
}

// isStillOldIn reports whether the reads of a reconcile have a value that the edit has replaced, and lack its successor.
func (c change) isStillOldIn(round gateway.Calls) bool {
	shown := leavesRead(round)
	isShown := func(value document.Leaf) bool { return c.count(value, shown) > 0 }
	return slices.ContainsFunc(c.removed, isShown) && slices.ContainsFunc(c.added, func(value document.Leaf) bool { return !isShown(value) })
}

func leavesRead(round gateway.Calls) (shown []document.Leaf) {
	for _, call := range round.Reads() {
		shown = append(shown, textLeaves(call.Action, call.Reply)...)
	}
	return shown
}

func (c change) hasOrderIn(others []document.Leaf) bool {
	for _, value := range c.order {
		i := slices.IndexFunc(others, c.matcher(value))
		if i < 0 {
			return false
		}
		others = others[i+1:]
	}
	return true
}

func (c change) matcher(value document.Leaf) func(document.Leaf) bool {
	// A spec may have text where AWS takes a blob, and a boolean where AWS shows a status.
	spellings := append([]string{value.Text, base64.StdEncoding.EncodeToString([]byte(value.Text))}, c.aliases[value.Text]...)
	spellings = append(spellings, map[string][]string{"true": {"ENABLED", "Enabled"}, "false": {"DISABLED", "Disabled"}}[value.Text]...)
	return func(other document.Leaf) bool {
		return !c.ofCase && strings.EqualFold(other.Text, value.Text) || slices.Contains(spellings, other.Text)
	}
}

func (c change) occurrences(value document.Leaf, among []document.Leaf) int {
	return len(among) - len(slices.DeleteFunc(slices.Clone(among), c.matcher(value)))
}

// count says how often a call has a value. Any member may be true or false, so those count only beside their key,
// which is either in the path or, as in {Key: KEY, Value: VALUE}, a value itself.
func (c change) count(value document.Leaf, among []document.Leaf) int {
	isFlag := value.Text == "true" || value.Text == "false"
	if key := value.Key(); isFlag && key != "value" && c.occurrences(document.Leaf{Text: key}, among) == 0 {
		among = namedLike(value, among)
	}
	return c.occurrences(value, among)
}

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
