package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`IPv[46]|IDs|ARNs|[A-Z]+\d*[a-z\d]*|[a-z\d]+`)

// Words splits a name such as OpenIDConnectProvider or clientIDs into words in lower case.
func Words(name string) []string {
	var words []string
	for _, word := range wordPattern.FindAllString(name, -1) {
		// In IDConnect and IDTo the last capital starts the next word.
		capitals := len(word) - len(strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		if capitals > 2 && (len(word) > capitals+1 || strings.HasSuffix(word, "To")) {
			words = append(words, strings.ToLower(word[:capitals-1]))
			word = word[capitals-1:]
		}
		words = append(words, strings.ToLower(word))
	}
	return words
}

// HasWord reports whether a name has one of some words.
func HasWord(name string, words ...string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(words, word) })
}

// EndsInWord reports whether the last word of a name is one of some.
func EndsInWord(name string, words ...string) bool {
	own := Words(name)
	return len(own) > 0 && slices.Contains(words, own[len(own)-1])
}

// SharedWords counts the words of one name that another has, in the singular or the plural.
func SharedWords(name, other string) (count int) {
	for _, word := range Words(name) {
		if slices.ContainsFunc(Words(other), func(each string) bool { return Stem(each) == Stem(word) }) {
			count++
		}
	}
	return count
}

// Stem is the same for a word and its plural.
func Stem(word string) string {
	stem := word
	for _, ending := range []string{"ies", "y", "s"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	return cmp.Or(stem, word)
}

// MentionsTags reports whether a name, or a path of names, has a word for tags.
func MentionsTags(name string) bool { return HasWord(name, "tag", "tags", "tagging") }

// IDWords end the names of the members that say which resource is meant. The first tell the most.
var IDWords = []string{"arn", "url", "id", "identifier", "name"}

// CutID reports whether a member's name, in any case, ends in one of those. It returns what that is an id of, in
// lower case: "group" for GroupId, and "" for ARN.
func CutID(member string) (of string, isID bool) {
	of = strings.ToLower(member)
	for _, word := range IDWords {
		if stem, found := strings.CutSuffix(of, word); found {
			return stem, true
		}
	}
	return of, false
}

// EndsInID is CutID for a caller that does not ask what the id is of.
func EndsInID(member string) bool {
	_, isID := CutID(member)
	return isID
}
