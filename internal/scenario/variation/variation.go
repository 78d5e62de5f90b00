// Package variation works out the edits of a scenario: those that follow from its own values, and those that its key edits adds.
//
// Each edit changes one place, in a reconcile of its own. Several at once would be quicker, but would hide a leaf that the
// controller never compares: the update that another leaf causes carries it too.
package variation

import (
	"errors"
	"path"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// The sorts of edit. Each is the last word of a spec's id.
const (
	Set         = "set"
	Changed     = "changed"
	Unset       = "unset"
	ItemAdded   = "item-added"
	Reordered   = "reordered"
	ItemRemoved = "item-removed"
	Emptied     = "emptied"
	// Edited is a patch from a file, or the edits of two fields at once.
	Edited = "edited"
)

// These are Changed, ItemAdded and ItemRemoved, made in AWS behind the controller's back.
const (
	Drifted          = "drifted"
	ItemAddedInAWS   = "item-added-in-aws"
	ItemRemovedInAWS = "item-removed-in-aws"
)

// These leave the spec as it is, and have AWS show it in another way.
const (
	Reversed  = "reversed"
	Paged     = "paged"
	Respelled = "respelled"
)

// Sorts lists them all.
var Sorts = []string{Set, Changed, Unset, ItemAdded, Reordered, ItemRemoved, Emptied, Edited, Drifted, ItemAddedInAWS, ItemRemovedInAWS, Reversed, Paged, Respelled}

// Variation is an edit from one spec to another, which needs no query and no expected value.
type Variation struct {
	// Name follows the scenario's in the id of its spec.
	Name string
	// Paths are the places that it edits, as in spec.port.
	Paths []string
	// DropsDeclared means that one of its specs lacks a value that the scenario declares, with none in its place.
	DropsDeclared bool
	// Parts are the two edits of a pair, each by itself.
	Parts []*Variation
	// Instead sets the same place to another value. It may be nil.
	Instead *Variation
	scenario.Uses

	place    place
	from, to value
}

// Sort returns one of Sorts.
func (v *Variation) Sort() string { return path.Base(v.Name) }

// IsInAWS reports whether the edit is made behind the controller's back.
func (v *Variation) IsInAWS() bool {
	return slices.Contains([]string{Drifted, ItemAddedInAWS, ItemRemovedInAWS}, v.Sort())
}

// Specs returns the spec before the edit and after it, with a resource's own variables.
func (v *Variation) Specs(vars scenario.Variables) (from, to document.Object, err error) {
	r := &rendering{vars: vars}
	from, _ = v.from.render(r).(document.Object)
	to, _ = v.to.render(r).(document.Object)
	return from, to, r.err
}

// In returns what a spec has at the first of the edit's paths.
func (v *Variation) In(spec document.Object) document.Value {
	return document.ValueOf(v.place.in(spec))
}

// Of returns the variations of some scenarios. Those of each are in an order in which one starts from the spec that
// the one before has left, if it can. The error is about a line of a file.
func Of(scenarios []*scenario.Scenario, kinds ack.Kinds, service *model.Service) (map[*scenario.Scenario][]*Variation, error) {
	var planners []*planner
	var errs []error
	preview := newPreview()
	for _, s := range scenarios {
		// A verdict can take a second resource, which a scenario with a fixed name cannot have.
		if s.Field != "" && !s.NoEdits && !s.DriftDeletes && s.Adoption == "" && s.Collision == nil {
			p := newPlanner(s, kinds[s.Resource.Kind], service, preview)
			planners, errs = append(planners, p), append(errs, p.plan())
		}
	}
	addPairs(planners)
	all := map[*scenario.Scenario][]*Variation{}
	for _, p := range planners {
		errs = append(errs, p.leaveOut())
		all[p.scenario] = p.variations
	}
	return all, errors.Join(errs...)
}

// leaveOut drops the variations that the file turns off, and fails for a line that can be about none.
// The name of a sort is no error where the scenario has no such edit, since that depends on the controller's version.
func (p *planner) leaveOut() error {
	var names []string
	for _, v := range p.variations {
		names = append(names, v.Name)
	}
	for _, line := range p.scenario.Edits {
		key := line.Key.Text
		isKnown := slices.Contains(Sorts, key) || p.isPair(key) || slices.ContainsFunc(names, func(name string) bool { return isAbout(key, name) })
		if line.Patch == nil && line.Values == nil && !isKnown {
			return line.Key.Unknown("edit", slices.Concat(Sorts, names))
		}
	}
	p.variations = slices.DeleteFunc(p.variations, func(v *Variation) bool { return p.isOff(v.Name) })
	return nil
}

func (p *planner) isOff(name string) bool {
	return slices.ContainsFunc(p.scenario.Edits, func(line scenario.EditLine) bool { return line.Off && isAbout(line.Key.Text, name) })
}

// isAbout reports whether a key is the name of an edit, or that of its leaf. A star in it stands for any text without a slash.
func isAbout(key, name string) bool {
	// A bad pattern is about nothing.
	isEdit, _ := path.Match(key, name)
	isLeaf, _ := path.Match(key, path.Dir(name))
	return isEdit || isLeaf
}
