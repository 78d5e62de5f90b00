package yamltree

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is what a Node is.
type Kind int

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// Node is a YAML value.
type Node struct {
	File    string
	Line    int
	Kind    Kind
	Text    string
	Items   []*Node
	Entries []Entry
}

// Entry is one key of a mapping.
type Entry struct{ Key, Value *Node }

// Position is FILE:LINE.
func (n *Node) Position() string { return fmt.Sprintf("%s:%d", n.File, n.Line) }

// Errorf returns an error that starts with the node's position.
func (n *Node) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.Position(), fmt.Errorf(format, args...))
}

// Unknown returns the error for a node whose text is none of known.
func (n *Node) Unknown(what string, known []string) error {
	return n.Errorf("unknown %s %q; %s", what, n.Text, Suggest(n.Text, known))
}

// Get returns the value of a mapping's key, or nil if it has none. A nil node has no keys.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if i := slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key.Text == key }); i >= 0 {
		return n.Entries[i].Value
	}
	return nil
}

// OneOrMany returns a list's items, or any other value as a list of one.
func (n *Node) OneOrMany() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Suggest says what the writer of text may have meant.
func Suggest(text string, known []string) string {
	known = slices.Sorted(slices.Values(known))
	best, least := "", min(3, len(text)/2)+1
	for _, candidate := range known {
		if d := distance(strings.ToLower(text), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(known) == 0:
		return "there are none"
	}
	return "want one of " + strings.Join(known, ", ")
}

// distance is Levenshtein's.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
