package session

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
)

var idEnding = regexp.MustCompile(`(?i)(arn|url|id|identifier|name)$`)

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
	return strings.HasSuffix(strings.ToLower(noun), idEnding.ReplaceAllString(v.member, ""))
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
	for _, suffix := range []string{"arn", "url", "id", "identifier", "name", noun} {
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
