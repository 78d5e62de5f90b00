package gateway

import (
	"regexp"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// These say how deep identifiers looks. Further down are the ids of other things, such as a group's targets.
const (
	topLevel   = 0
	nestedOnce = 1
)

// identifierKey captures what a key in lower case is an identifier of: "group" in "groupids", and "" in "arn".
var identifierKey = regexp.MustCompile(`^(.*)(arn|id|url|name)s?$`)

// Identifiers returns the ids of a resource of some kind in its status, or in the reply to its creation.
func Identifiers(kind string, document cloud.Document) []string {
	return identifiers(kind, document, nestedOnce)
}

// identifiers returns the values of the keys that identify a resource of this kind, by AWS's
// conventions. For a SecurityGroup those are SecurityGroupArn, GroupId or Name, but not VpcId.
func identifiers(kind string, document cloud.Document, depth int) []string {
	var ids []string
	for key, value := range document {
		match := identifierKey.FindStringSubmatch(strings.ToLower(key))
		isIdentifier := match != nil && strings.HasSuffix(strings.ToLower(kind), match[1])
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			if text, isText := item.(string); isText && isIdentifier && text != "" {
				ids = append(ids, text)
			}
			if inner, isObject := item.(cloud.Document); isObject && depth > 0 {
				ids = append(ids, identifiers(kind, inner, depth-1)...)
			}
		}
	}
	return ids
}
