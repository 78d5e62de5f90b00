package learn

import (
	"maps"
	"slices"
)

// state is a value that a field has had, and how AWS got there.
type state struct {
	value any
	// reads are those of the last reconcile with the value.
	reads []*read
	// writes took the field here from the state before.
	writes []call
	// leaked means that the controller made a second resource, and left the first.
	leaked bool
	// keepsWriting means that the last reconcile with the value still wrote.
	keepsWriting bool
}

func (s *state) wasWritten() bool { return len(s.writes) > 0 }

// hasMembers reports whether the value is an object, or a list of them.
func (s *state) hasMembers() bool {
	value := s.value
	if list, _ := value.([]any); len(list) > 0 {
		value = list[0]
	}
	_, isObject := value.(object)
	return isObject
}

// read returns the state's read that is the same call, or nil.
func (s *state) read(c call) *read {
	for _, r := range s.reads {
		if r.equal(c) {
			return r
		}
	}
	return nil
}

func (s *state) readsSameAs(other *state) bool {
	sameColumn := func(a, b *column) bool { return same(a.value(), b.value()) }
	return slices.EqualFunc(s.reads, other.reads, func(a, b *read) bool { return maps.EqualFunc(a.columns, b.columns, sameColumn) })
}
