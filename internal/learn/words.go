package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
)

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// hasWord reports whether a name has one of some words.
func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(ack.Words(name), func(word string) bool { return slices.Contains(words, word) })
}

// endsIn reports whether the last word of a name is one of some.
func endsIn(name string, words ...string) bool {
	own := ack.Words(name)
	return len(own) > 0 && slices.Contains(words, own[len(own)-1])
}

// sharedWords counts the words of a field's name that another name has, in the singular or the plural.
func sharedWords(field, name string) int {
	count := 0
	for _, word := range ack.Words(field) {
		if slices.ContainsFunc(ack.Words(name), func(other string) bool { return stemOf(other) == stemOf(word) }) {
			count++
		}
	}
	return count
}

func stemOf(word string) string {
	stem := word
	for _, ending := range []string{"ies", "y", "s"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	return cmp.Or(stem, word)
}
