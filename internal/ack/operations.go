package ack

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Creates reports whether an operation makes a resource of the kind.
func (k *Kind) Creates(action string) bool {
	if known, overridden := k.known(Creation); overridden || len(known) > 0 {
		return slices.Contains(known, action)
	}
	return cloud.IsCreation(action) && strings.HasSuffix(strings.ToLower(action), strings.ToLower(k.Name))
}

// Deletes reports whether an operation deletes the resource that another has created.
func (k *Kind) Deletes(action, creation string) bool {
	known, overridden := k.known(Deletion)
	return slices.Contains(known, action) || !overridden && cloud.Undoes(action, creation, k.Name)
}

// IsNotFound reports whether AWS says by an error that there is no such resource.
func (k *Kind) IsNotFound(code, message string) bool {
	known, overridden := k.known(NotFound)
	matches := func(value string) bool {
		wantedCode, part, _ := strings.Cut(value, ":")
		return code == wantedCode && strings.Contains(message, strings.TrimSpace(part))
	}
	return code != "" && (slices.ContainsFunc(known, matches) || !overridden && cloud.IsNotFoundCode(code))
}

// idMember captures what a member in lower case is an id of: "group" in "groupids", and "" in "arn".
var idMember = regexp.MustCompile(`^(.*)(arn|id|url|name)s?$`)

// IsID reports whether a member of a spec, a status or a call identifies a resource of the kind.
// By name, those of a SecurityGroup are SecurityGroupArn, GroupId or Name, but not VpcId.
func (k *Kind) IsID(member string) bool {
	known, overridden := k.known(IDs)
	if slices.ContainsFunc(known, func(id string) bool { return strings.EqualFold(id, member) }) {
		return true
	}
	match := idMember.FindStringSubmatch(strings.ToLower(member))
	return !overridden && match != nil && strings.HasSuffix(strings.ToLower(k.Name), match[1])
}

// IDsIn returns the kind's ids in a spec or in a call's input.
func (k *Kind) IDsIn(input document.Object) []string { return k.ids(input, 1) }

// IDsInReply returns those in a status or in the reply to a creation, which may wrap them in one object.
func (k *Kind) IDsInReply(reply document.Object) []string { return k.ids(reply, 2) }

// ids looks no deeper than it is told, since further down are the ids of other things, such as a group's targets.
func (k *Kind) ids(object document.Object, depth int) (ids []string) {
	document.Walk(object, func(path string, value any) bool {
		if text, isText := value.(string); isText && text != "" && k.IsID(document.LastKey(path)) {
			ids = append(ids, text)
		}
		_, isObject := value.(document.Object)
		return !isObject || strings.Count(path, ".") < depth
	})
	return ids
}
