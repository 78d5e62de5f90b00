package yamltree

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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

	// key is that of a mapping's value.
	key        string
	lookalikes lookalikes
}

// Entry is one key of a mapping.
type Entry struct{ Key, Value *Node }

// Position is FILE:LINE.
func (n *Node) Position() string { return fmt.Sprintf("%s:%d", n.File, n.Line) }

// Errorf returns an error that starts with the node's position. If the node's line has a character
// that only looks like YAML's own, the error says so, because the writer cannot see it.
func (n *Node) Errorf(format string, args ...any) error {
	return n.lookalikes.explain(n, fmt.Errorf(format, args...))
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

// Find returns the first value at any depth of n that satisfies match, or nil. A list's items have no key.
func (n *Node) Find(match func(key string, value *Node) bool) *Node {
	if n == nil {
		return nil
	}
	children := slices.Clone(n.Entries)
	for _, item := range n.Items {
		children = append(children, Entry{&Node{}, item})
	}
	for _, child := range children {
		if match(child.Key.Text, child.Value) {
			return child.Value
		}
		if found := child.Value.Find(match); found != nil {
			return found
		}
	}
	return nil
}

// Filter returns a copy of n with only the keys that satisfy keep.
func (n *Node) Filter(keep func(key string) bool) *Node {
	if n == nil {
		return nil
	}
	filtered := *n
	filtered.Entries = slices.DeleteFunc(slices.Clone(n.Entries), func(e Entry) bool { return !keep(e.Key.Text) })
	return &filtered
}

// With returns a copy of n in which the scalar under key has another text.
func (n *Node) With(key, text string) *Node {
	changed := *n
	changed.Entries = slices.Clone(n.Entries)
	for i, entry := range changed.Entries {
		if entry.Key.Text == key {
			changed.Entries[i].Value = entry.Value.WithText(text)
		}
	}
	return &changed
}

// WithText returns a scalar at the position of n.
func (n *Node) WithText(text string) *Node {
	return &Node{File: n.File, Line: n.Line, Kind: Scalar, Text: text, lookalikes: n.lookalikes}
}

// Limits on a suggestion. A distance costs the product of two lengths, and EC2 has hundreds of operations.
const (
	maxCompared = 100
	maxListed   = 30
)

// Suggest says what the writer of text may have meant.
func Suggest(text string, known []string) string {
	if len(known) == 0 {
		return "there are none"
	}
	start := func(s string) string { return strings.ToLower(s[:min(len(s), maxCompared)]) }
	distances := map[string]int{}
	for _, candidate := range known {
		distances[candidate] = levenshtein.ComputeDistance(start(text), start(candidate))
	}
	known = slices.Sorted(maps.Keys(distances))
	nearest := slices.SortedStableFunc(slices.Values(known), func(a, b string) int { return distances[a] - distances[b] })
	switch {
	case distances[nearest[0]] <= min(3, len(text)/2):
		return fmt.Sprintf("did you mean %q?", nearest[0])
	case len(known) > maxListed:
		return fmt.Sprintf("the nearest of the %d are %s", len(known), strings.Join(nearest[:5], ", "))
	}
	return "want one of " + strings.Join(known, ", ")
}
