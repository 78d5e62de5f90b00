package drift

import (
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// valueChange follows the single values that an edit adds and removes into the controller's calls.
// It goes by their texts, since a call's members are named and nested differently from the spec's.
type valueChange struct {
	added, removed []leaf
	// order has all of the new value, if the edit only puts it in another order.
	order []leaf
	// aliases has the texts that AWS knows in place of some in the spec, such as the ids for a reference's name.
	aliases map[string][]string
	// ofCase means that the edit changes the case of a value. In any other, AWS may.
	ofCase bool
}

func changeOf(field string, from, to any, aliases map[string][]string) valueChange {
	before, after := textLeaves(field, from), textLeaves(field, to)
	c := valueChange{added: without(after, before), removed: without(before, after), aliases: aliases}
	if len(c.added)+len(c.removed) == 0 {
		c.order = after
	}
	c.ofCase = slices.ContainsFunc(c.added, func(value leaf) bool {
		return slices.ContainsFunc(c.removed, func(old leaf) bool { return old.text != value.text && strings.EqualFold(old.text, value.text) })
	})
	return c
}

// textLeaves also goes into text that holds JSON. It gives the paths in lower case.
func textLeaves(path string, value any) []leaf {
	found := appendLeaves(nil, path, document.Expand(value))
	for i, each := range found {
		found[i].path = strings.ToLower(each.path)
	}
	return found
}

// without takes one of these away for each of those.
func without(these, those []leaf) []leaf {
	rest := slices.Clone(these)
	for _, each := range those {
		if i := slices.Index(rest, each); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return rest
}

// isSentIn reports whether the controller's writes have each value that was added.
func (c valueChange) isSentIn(calls []*gateway.Call) bool {
	var written []leaf
	for _, call := range acceptedWrites(calls) {
		written = append(written, textLeaves(call.Action, call.Parameters)...)
	}
	// AWS takes an empty text as the absence of a value, so a controller may send either.
	return c.hasOrderIn(written) && !slices.ContainsFunc(c.added, func(value leaf) bool { return value.text != "" && c.count(value, written) == 0 })
}

// isShownIn reports whether the reads of one reconcile differ from those of an earlier one by the change.
// It counts, because another member may happen to have the same value.
func (c valueChange) isShownIn(earlier, later []*gateway.Call) bool {
	before, after := shownIn(earlier), shownIn(later)
	shown := len(c.order) > 0 && c.hasOrderIn(after) && !slices.Equal(before, after) || c.hasNewKeyIn(without(after, before))
	for _, value := range slices.Concat(c.added, c.removed) {
		want := c.occurrences(value, c.added) - c.occurrences(value, c.removed)
		had, has := c.count(value, before), c.count(value, after)
		switch {
		case want > 0 && has > had, want < 0 && has < had:
			shown = true
		case want > 0 && has == 0 && value.text != "" && !c.isNeverShown(value, before), want < 0 && had > 0:
			return false
		}
	}
	return shown
}

// isNeverShown reports whether AWS did not show the value that this one replaces either, as it shows no password.
func (c valueChange) isNeverShown(value leaf, before []leaf) bool {
	return slices.ContainsFunc(c.removed, func(old leaf) bool { return old.path == value.path && c.count(old, before) == 0 })
}

// hasNewKeyIn reports whether the edit moves a value under another key of a map, and some leaves have that key, in a path or as a value.
func (c valueChange) hasNewKeyIn(leaves []leaf) bool {
	for _, value := range c.added {
		i := slices.IndexFunc(c.removed, c.matcher(value))
		if i < 0 {
			continue
		}
		oldKeys := strings.Split(c.removed[i].path, ".")
		for key := range strings.SplitSeq(value.path, ".") {
			hasKey := func(other leaf) bool {
				return slices.Contains(strings.Split(other.path+"."+strings.ToLower(other.text), "."), key)
			}
			if !slices.Contains(oldKeys, key) && slices.ContainsFunc(leaves, hasKey) {
				return true
			}
		}
	}
	return false
}

// isStillOldIn reports whether the reads of a reconcile have a value that the edit has replaced, and lack its successor.
func (c valueChange) isStillOldIn(round []*gateway.Call) bool {
	shown := shownIn(round)
	isShown := func(value leaf) bool { return c.count(value, shown) > 0 }
	return slices.ContainsFunc(c.removed, isShown) && slices.ContainsFunc(c.added, func(value leaf) bool { return !isShown(value) })
}

func shownIn(round []*gateway.Call) (shown []leaf) {
	for _, call := range byController(round) {
		if !call.IsWrite() {
			shown = append(shown, textLeaves(call.Action, call.Reply)...)
		}
	}
	return shown
}

func (c valueChange) hasOrderIn(others []leaf) bool {
	for _, value := range c.order {
		i := slices.IndexFunc(others, c.matcher(value))
		if i < 0 {
			return false
		}
		others = others[i+1:]
	}
	return true
}

func (c valueChange) matcher(value leaf) func(leaf) bool {
	return func(other leaf) bool {
		return other.text == value.text || !c.ofCase && strings.EqualFold(other.text, value.text) || slices.Contains(c.aliases[value.text], other.text)
	}
}

func (c valueChange) occurrences(value leaf, among []leaf) int {
	return len(among) - len(slices.DeleteFunc(slices.Clone(among), c.matcher(value)))
}

// count says how often a call has a value. Any member may be true or false, so those count only beside their key,
// which is either in the path or, as in {Key: KEY, Value: VALUE}, a value itself.
func (c valueChange) count(value leaf, among []leaf) int {
	isFlag := value.text == "true" || value.text == "false"
	if key := value.key(); isFlag && key != "value" && c.occurrences(leaf{text: key}, among) == 0 {
		among = slices.DeleteFunc(slices.Clone(among), func(other leaf) bool {
			return !strings.Contains(other.path, key) && !strings.Contains(key, other.key())
		})
	}
	return c.occurrences(value, among)
}

// aliases returns, by the texts with which a spec names the resource's fixtures, those that a controller sends for them.
func (r *Resource) aliases() map[string][]string {
	aliases := map[string][]string{}
	add := func(name string, value any) {
		for _, each := range textLeaves("", value) {
			aliases[name] = append(aliases[name], each.text)
		}
	}
	for definition, fixture := range r.fixtures {
		if !definition.Resource.IsSecret() {
			add(fixture.name, fixture.seen.arn())
			for _, id := range slices.Concat(gateway.Identifiers(fixture.kind, fixture.seen.part("spec")), gateway.Identifiers(fixture.kind, fixture.seen.part("status"))) {
				add(fixture.name, id)
			}
			continue
		}
		manifest, _ := fixture.render(definition.Resource) // It was rendered once already.
		values, _, _ := unstructured.NestedStringMap(manifest.Object, "stringData")
		encoded, _, _ := unstructured.NestedStringMap(manifest.Object, "data")
		for key, text := range encoded {
			decoded, _ := base64.StdEncoding.DecodeString(text) // The API server has checked it.
			add(fixture.name, string(decoded))
			add(key, string(decoded))
		}
		for key, text := range values {
			add(fixture.name, text)
			add(key, text)
		}
	}
	return aliases
}
