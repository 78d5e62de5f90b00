package cloud

import (
	"regexp"
	"slices"
	"strings"
)

// This file has what the names of AWS's operations say, for when nothing better is known.

var (
	readVerb     = regexp.MustCompile(`^(Admin|Batch)?(Describe|Get|List|Head|Search|Lookup|Query|Scan)([A-Z]|$)`)
	deletionVerb = regexp.MustCompile(`^(?:Delete|Terminate|Release|Deregister|Destroy)(\w+)$|^Schedule(\w+)Deletion$`)
	removalVerb  = regexp.MustCompile(`^(Delete|Remove|Detach|Disassociate|Deregister|Revoke|Retire|Untag)`)
)

// IsRead reports whether an operation changes nothing. Every other call is a write. It goes by
// the verb, because most models do not mark their reads.
func IsRead(action string) bool { return readVerb.MatchString(action) }

// IsCreation reports whether an operation's verb says that it makes a new resource. EC2's CreateTags only changes one that exists.
func IsCreation(action string) bool {
	hasVerb := func(verb string) bool { return strings.HasPrefix(action, verb) }
	return action != "CreateTags" && slices.ContainsFunc([]string{"Create", "Allocate", "Run", "Subscribe", "Restore", "Copy"}, hasVerb)
}

// UpdateVerbs start the names of the operations that change what exists.
var UpdateVerbs = []string{"Update", "Modify", "Put", "Set"}

// IsDeletion reports whether an operation's name says that it deletes the thing that it names.
func IsDeletion(action string) bool { return deletionVerb.MatchString(action) }

// IsRemoval reports whether an operation's verb says that it takes something away.
func IsRemoval(action string) bool { return removalVerb.MatchString(action) }

// Undoes reports whether an operation's name says that it deletes a resource of some kind that another operation has created.
func Undoes(action, creation, kind string) bool {
	if strings.EqualFold(action, "Un"+creation) {
		return true
	}
	match := deletionVerb.FindStringSubmatch(action)
	if match == nil {
		return false
	}
	noun := match[1] + match[2]
	verb, sameNoun := strings.CutSuffix(creation, noun)
	isOneWord := verb != "" && verb[1:] == strings.ToLower(verb[1:])
	return strings.EqualFold(noun, kind) || sameNoun && isOneWord
}
