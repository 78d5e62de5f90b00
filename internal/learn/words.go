package learn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`IPv[46]|IDs|ARNs|[A-Z]+\d*[a-z\d]*|[a-z\d]+`)

// wordsOf splits a name such as OpenIDConnectProvider or clientIDs into words in lower case.
func wordsOf(name string) []string {
	var words []string
	for _, word := range wordPattern.FindAllString(name, -1) {
		// In IDConnect the last capital starts the next word.
		capitals := len(word) - len(strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		if capitals > 2 && len(word) > capitals+1 {
			words = append(words, strings.ToLower(word[:capitals-1]))
			word = word[capitals-1:]
		}
		words = append(words, strings.ToLower(word))
	}
	return words
}

func kebab(name string) string { return strings.Join(wordsOf(name), "-") }

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// hasWord reports whether a name has one of some words.
func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
}

// endsIn reports whether the last word of a name is one of some.
func endsIn(name string, words ...string) bool {
	own := wordsOf(name)
	return len(own) > 0 && slices.Contains(words, own[len(own)-1])
}

// sharedWords counts the words of a field's name that another name has, in the singular or the plural.
func sharedWords(field, name string) int {
	count := 0
	for _, word := range wordsOf(field) {
		if slices.ContainsFunc(wordsOf(name), func(other string) bool { return stemOf(other) == stemOf(word) }) {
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
