package yamltree

import (
	"slices"
	"strconv"
	"strings"
)

// Reader takes a tree apart and keeps the first error, so that a format reads as a list of its keys.
// Its methods take nil for an absent node, and then return nothing.
type Reader struct{ Err error }

// Fail keeps err if it is the first.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
}

// Is checks the kind of a node that is present.
func (r *Reader) Is(n *Node, kind Kind) bool {
	switch {
	case n == nil:
		return false
	case n.Kind == kind:
		return true
	case n.key != "":
		r.Fail(n.Errorf("want %s, found %s after %q", kind, n.Kind, n.key+":"))
	default:
		r.Fail(n.Errorf("want %s, found %s", kind, n.Kind))
	}
	return false
}

// Keys checks that n is a mapping with no other keys. Those that start with "x-" are for anchors.
func (r *Reader) Keys(n *Node, keys ...string) bool {
	if !r.Is(n, Mapping) {
		return false
	}
	for _, entry := range n.Entries {
		if !slices.Contains(keys, entry.Key.Text) && !strings.HasPrefix(entry.Key.Text, "x-") {
			r.Fail(entry.Key.Unknown("key", keys))
		}
	}
	return true
}

// Need returns the value of a key that n must have.
func (r *Reader) Need(n *Node, key string) *Node {
	value := n.Get(key)
	if n != nil && value == nil {
		r.Fail(n.Errorf("the key %q is missing", key))
	}
	return value
}

// Text returns a scalar.
func (r *Reader) Text(n *Node) string {
	if !r.Is(n, Scalar) {
		return ""
	}
	return n.Text
}

// Version checks a document's formatVersion.
func (r *Reader) Version(document *Node, supported int) {
	if !r.Is(document, Mapping) {
		return
	}
	if n := r.Need(document, "formatVersion"); r.Is(n, Scalar) && n.Text != strconv.Itoa(supported) {
		r.Fail(n.Errorf("formatVersion is %s, and this tester reads %d; a newer file needs a newer tester", n.Text, supported))
	}
}
