package model

import (
	"cmp"
	"iter"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
)

// maxRepeats bounds the search for a text that is long enough for its pattern.
const maxRepeats = 256

// Examples yields texts that fit the shape's pattern and length, from short to long. Each seed gives others.
// It yields none if the shape has no pattern that Go can read.
func (s *Shape) Examples(seed uint64) iter.Seq[string] {
	return func(yield func(string) bool) {
		for repeats := 1; s.compiled() != nil && repeats <= maxRepeats; repeats++ {
			writer := exampleWriter{repeats, rand.New(rand.NewPCG(seed, 0))}
			if text := writer.text(s.compiled().parsed); s.Fits(text) && !yield(text) {
				return
			}
		}
	}
}

// longEnough keeps two examples from being the same by chance.
const longEnough = 10

// Example returns the first of Examples that is long enough to tell it from others, or else the longest, or "".
func (s *Shape) Example(seed uint64) (text string) {
	for text = range s.Examples(seed) {
		if len(text) >= longEnough {
			break
		}
	}
	return text
}

// exampleWriter writes out a pattern, with each repetition as near to repeats as it allows.
type exampleWriter struct {
	repeats int
	random  *rand.Rand
}

func (w exampleWriter) text(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return w.character([]rune{'a', 'z'})
	case syntax.OpCharClass:
		return w.character(pattern.Rune)
	case syntax.OpStar, syntax.OpPlus:
		return w.repeated(pattern.Sub[0], w.repeats)
	case syntax.OpRepeat:
		if pattern.Max >= 0 {
			w.repeats = min(w.repeats, pattern.Max)
		}
		return w.repeated(pattern.Sub[0], max(w.repeats, pattern.Min))
	case syntax.OpAlternate:
		// One may be a fixed word, or nothing. Of the others, the shortest is the plain form, as an id is beside an ARN.
		var shortest string
		for _, choice := range pattern.Sub {
			if text := w.text(choice); varies(choice) && (shortest == "" || len(text) < len(shortest)) {
				shortest = text
			}
		}
		return cmp.Or(shortest, w.text(pattern.Sub[0]))
	case syntax.OpConcat, syntax.OpCapture, syntax.OpQuest:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(w.text(part))
		}
		return text.String()
	default:
		return ""
	}
}

func (w exampleWriter) repeated(pattern *syntax.Regexp, times int) string {
	w.repeats = 1
	var text strings.Builder
	for range times {
		text.WriteString(w.text(pattern))
	}
	return text.String()
}

func varies(pattern *syntax.Regexp) bool {
	return pattern.Op == syntax.OpCharClass || pattern.Op == syntax.OpAnyCharNotNL || slices.ContainsFunc(pattern.Sub, varies)
}

// character takes a class as pairs of a first and a last character, and prefers a small letter or a digit.
func (w exampleWriter) character(class []rune) string {
	for _, preferred := range []string{"abcdefghijklmnopqrstuvwxyz0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
		choices := slices.DeleteFunc([]rune(preferred), func(c rune) bool {
			for bounds := range slices.Chunk(class, 2) {
				if bounds[0] <= c && c <= bounds[1] {
					return false
				}
			}
			return true
		})
		if len(choices) > 0 {
			return string(choices[w.random.IntN(len(choices))])
		}
	}
	return string(class[:min(len(class), 1)])
}
