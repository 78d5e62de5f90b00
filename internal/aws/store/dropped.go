package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
)

// This file keeps the store from having a controller blamed for writing what the store only fails to show.

// maxIdleWrites is how often the same write may change nothing before the store asks whether it is itself the cause.
const maxIdleWrites = 2

// write performs an operation that is no read. It fails if the caller keeps repeating a value that the store cannot show, since AWS may well do so.
func (c call) write() (document.Object, error) {
	before := map[*resource]string{}
	for _, text := range document.Texts(c.input) {
		if r := c.called(nil, text); r != nil {
			before[r] = r.state()
		}
	}
	output, err := c.op.perform(c)
	for r, state := range before {
		// A creation that is repeated is no sign of that.
		if c.op.effect == creates && c.op.noun == r.noun && c.op.verb != "Put" || c.op.effect == deletes {
			continue
		}
		given := c.given(r.noun)
		same := c.op.Name + document.Text(given.object())
		if r.state() != state || !slices.Contains(c.resources, r) {
			clear(r.idleWrites)
			continue
		}
		// The creations of a parent's children all name it, and may well be alike. Only one such as a version repeats the parent's own values.
		if c.op.effect == creates && c.op.noun != r.noun {
			given = given.where(func(f *field) bool {
				return c.op.noun.words.index(r.noun.words) == 0 && r.fields.get(f.name.exact) != nil
			})
		}
		if r.idleWrites[same]++; r.idleWrites[same] >= maxIdleWrites {
			err = cmp.Or(c.findDropped(r, given), err)
		}
	}
	return output, err
}

// findDropped fails if the resource keeps one of some values, and no reply about it has that, unless it is a secret that AWS does not show either.
func (c call) findDropped(r *resource, given fields) error {
	var shown []document.Leaf
	for _, op := range c.operations {
		switch reading := (call{c.service, op, nil}); {
		case op.effect == reads && op.noun == r.noun:
			shown = append(shown, document.Leaves(document.Expand(reading.show(r)))...)
		case op.effect == lists && op.noun == r.noun:
			shown = append(shown, document.Leaves(document.Expand(reading.viewOf(r).structure(op.Output.Shape.Field(op.results()).Element(), 1)))...)
		case op.effect == readsPart && (op.noun == r.noun || op.noun == nil):
			shown = append(shown, document.Leaves(document.Expand(reading.partOf(r, nil).output()))...)
		}
	}
	kept := document.Texts(r.fields.object(), r.partValues())
	for _, f := range given {
		isSecret := f.shape.Sensitive && slices.ContainsFunc(r.noun.published.WriteOnly, func(property string) bool { return strings.EqualFold(property, f.member) })
		isKey := r.noun.keys.get(f.name.exact) != nil
		isKept := !slices.ContainsFunc(document.Texts(f.value), func(text string) bool { return !slices.Contains(kept, text) })
		isHidden := isKey || !isKept || f.name.isOwnID() || isSecret
		for _, leaf := range document.Leaves(document.Expand(document.Object{f.member: f.value})) {
			if !isHidden && !r.noun.isTags(f.member, f.shape) && leaf.Text != "" && !slices.ContainsFunc(shown, func(other document.Leaf) bool { return shows(other, leaf) }) {
				return fmt.Errorf("it finds no member in any reply for the input's %s, and the caller keeps writing that", leaf.Path[1:])
			}
		}
	}
	return nil
}

// shows takes a flag to be shown only by a member that has a word in common with it.
func shows(shown, written document.Leaf) bool {
	if flag, isFlag := flagIn(written.Text); isFlag {
		same, showsFlag := flagIn(shown.Text)
		return showsFlag && same == flag && wordsOf(shown.Path).has(wordsOf(written.Path)...)
	}
	return shown.Text == written.Text
}
