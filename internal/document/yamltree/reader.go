package yamltree

import (
	"slices"
	"strconv"
	"strings"
)

// Reader takes a tree apart and keeps the first error, as bufio.Scanner does, so that the code for a format
// reads as a list of its keys. Its methods take nil for an absent node, and then return nothing.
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

// Entries checks that a node that is present is a mapping, and returns its entries.
func (r *Reader) Entries(n *Node) []Entry {
	r.Is(n, Mapping)
	if n == nil {
		return nil
	}
	return n.Entries
}

// Keys checks that n is a mapping with no other keys. Those that start with "x-" are for anchors.
func (r *Reader) Keys(n *Node, keys ...string) bool {
	for _, entry := range r.Entries(n) {
		if !slices.Contains(keys, entry.Key.Text) && !strings.HasPrefix(entry.Key.Text, "x-") {
			r.Fail(entry.Key.Unknown("key", keys))
		}
	}
	return n != nil && n.Kind == Mapping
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
	r.Is(n, Scalar)
	if n == nil {
		return ""
	}
	return n.Text
}

// Flag returns a boolean, which is false if it is absent.
func (r *Reader) Flag(n *Node) bool {
	flag, err := strconv.ParseBool(r.Text(n))
	if n != nil && err != nil {
		r.Fail(n.Errorf("want true or false, found %q", n.Text))
	}
	return flag
}

// Version checks a document's formatVersion.
func (r *Reader) Version(document *Node, supported int) {
	r.Is(document, Mapping)
	n := r.Need(document, "formatVersion")
	version := r.Text(n)
	if n != nil && version != strconv.Itoa(supported) {
		r.Fail(n.Errorf("formatVersion is %s, and this tester reads %d; a newer file needs a newer tester", version, supported))
	}
}
