package variation

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// planner works out the variations of one scenario.
type planner struct {
	scenario *scenario.Scenario
	kind     *ack.Kind
	service  *model.Service
	preview  *rendering
	// edited is the spec after the scenario's own edit, or else the declared one.
	declared, edited value
	// bases are the specs in which a leaf can be edited: the declared one, and then what each line so far has made of it.
	bases      []value
	variations []*Variation
	names      map[string]bool
}

func newPlanner(s *scenario.Scenario, kind *ack.Kind, service *model.Service, preview *rendering) *planner {
	p := &planner{scenario: s, kind: kind, service: service, preview: preview, names: map[string]bool{}}
	p.declared = preview.valueOf(func(vars scenario.Variables) (document.Value, error) {
		spec, err := s.Resource.Spec(vars)
		return document.ValueOf(spec), err
	}, s.Uses)
	if p.edited, p.bases = p.declared, []value{p.declared}; s.Edit != nil && !s.Edit.Spec.NamesSelf() {
		p.edited = p.declared.and(preview.valueOf(s.Edit.Spec.Value, s.Uses), document.Merge)
	}
	return p
}

// target is a place that is to be edited, in a spec that has what it needs around it.
type target struct {
	path string
	place
	base value
	// others are values for it besides any that the base has. IsWritten means that a line of the file gives them.
	others    []value
	isWritten bool
}

func (p *planner) plan() error {
	p.addRespelled()
	// The lines go first, since they give more of a place's edits than its declared value does.
	taken := map[string]string{}
	for _, line := range p.scenario.Edits {
		if line.Patch != nil {
			patched := p.declared.and(p.preview.valueOf(line.Patch.Value, line.Uses), document.Merge)
			fields := changedFields(p.declared, patched)
			if len(fields) == 0 {
				return line.Key.Errorf("the edit %s changes nothing: the resource is declared so already", line.Key.Text)
			}
			p.add(path.Join(line.Key.Text, Edited), p.declared, patched, fields...)
			p.bases = append(p.bases, patched)
		} else if line.Values != nil {
			t := p.writtenTarget(line)
			if other := taken[p.nameAt(t, "")]; other != "" {
				return line.Key.Errorf("the edits of %s would have the same ids as those of %s; put one of them in another scenario", t.path, other)
			}
			taken[p.nameAt(t, "")] = t.path
			p.vary(t)
		}
	}
	// What follows from a field's values would only repeat the fault for which its scenario has no more than an edit.
	if p.scenario.EditOnly != nil {
		return nil
	}
	for _, each := range p.declaredPaths() {
		t := target{path: each, place: placeOf(p.kind, each), base: p.declared}
		if other := p.edited.then(t.in); !isEmpty(other.preview) {
			t.others = []value{other}
		}
		p.vary(t)
	}
	return nil
}

func changedFields(from, to value) (paths []string) {
	old, next := from.preview.(document.Object), to.preview.(document.Object)
	for _, field := range slices.Sorted(maps.Keys(document.MergePatch(old, next).(document.Object))) {
		if !document.Equal(old[field], next[field]) {
			paths = append(paths, "spec."+field)
		}
	}
	return paths
}

// writtenTarget takes the first base that has the most of the line's path.
func (p *planner) writtenTarget(line scenario.EditLine) target {
	t := target{path: line.Key.Text, place: placeOf(p.kind, line.Key.Text), isWritten: true}
	t.base = slices.MaxFunc(p.bases, func(a, b value) int { return t.depthIn(a.preview) - t.depthIn(b.preview) })
	for _, each := range line.Values {
		t.others = append(t.others, p.preview.valueOf(each.Value, line.Uses))
	}
	return t
}

// declaredPaths lists the scenario's field, and the members that it is declared with, at any depth.
func (p *planner) declaredPaths() []string {
	field := p.scenario.Field
	paths := []string{field}
	for _, member := range p.kind.Paths() {
		each := "spec." + member
		isFixed := p.kind.Is(ack.CreateOnly, member) && !p.kind.Is(ack.CreateOnly, strings.TrimPrefix(field, "spec."))
		if !strings.HasPrefix(each, field+".") || isFixed || p.kind.LeafOf(member) != member {
			continue
		}
		if p.canGoAlone(each) {
			paths = append(paths, each)
		}
	}
	return paths
}

// canGoAlone reports whether a nested member is declared, and its structure would still make sense without it.
func (p *planner) canGoAlone(path string) bool {
	at, parent := placeOf(p.kind, path), p.structureAround(path)
	// A member such as type says which of the structures beside it must be there.
	selector, _ := parent.Find("type", "field")
	isSelected := selector != "" && (selector == document.LastKey(path) || p.shapeAt(path).Type == model.Structure)
	hasSiblings := len(document.Leaves(at.parent().in(at.without(p.declared.preview)))) > 0
	return !isEmpty(at.in(p.declared.preview)) && hasSiblings && !isPair(parent) && !isSelected
}

// structureAround returns the shape of which a nested path is a member.
func (p *planner) structureAround(path string) *model.Shape {
	shape := p.shapeAt(path[:strings.LastIndex(path, ".")])
	for shape.Element() != model.Anything {
		shape = shape.Element()
	}
	return shape
}

func (p *planner) shapeAt(path string) *model.Shape {
	return cmp.Or(p.kind.ShapeAt(strings.TrimPrefix(path, "spec.")), model.Anything)
}

// vary adds the edits of one place.
func (p *planner) vary(t target) {
	with, without := t.base, t.base.then(t.without)
	isNew := isEmpty(t.in(t.base.preview))
	if isNew {
		if !t.isWritten {
			return
		}
		with, without = p.makeRoom(t).and(t.others[0], t.with), t.base
		p.bases = append(p.bases, with)
	}
	t.base = with
	t.others = slices.DeleteFunc(t.others, func(other value) bool { return document.Equal(other.preview, t.in(with.preview)) })
	// A structure seldom makes sense without its only member, and one with none is among the sparse values.
	isAlone := len(t.keys) > 1 && isEmpty(t.parent().in(without.preview)) && !isNew
	isOptional, isCollection := p.isOptional(t.path) && !isAlone, p.shapeAt(t.path).Element() != model.Anything
	// Either order ends with the base, from which the edits of the next place can go on.
	if isOptional && isNew {
		p.addSet(t, without)
	}
	// The scenario's own checks change and drift what its edit changes.
	if len(t.others) > 0 && t.isWritten {
		changed := with.and(t.others[0], t.with)
		p.addAt(t, Changed, with, changed)
		p.addAt(t, Drifted, with, changed)
	}
	fewer, more, hasItems := p.itemsOf(t)
	if hasItems {
		p.addAt(t, ItemAdded, fewer, more)
		if p.isAllDeclared(t.path) {
			p.addAt(t, ItemAddedInAWS, fewer, more)
		}
	}
	if isOptional {
		p.addAt(t, Unset, with, without)
		p.addSet(t, without)
	}
	if hasItems {
		p.varyItems(t, fewer, more)
	}
	// Several items make the better test, unless the file says that AWS takes only one.
	if hasItems && !p.isOff(p.nameAt(t, ItemAdded)) {
		with = more
	}
	if isCollection && isOptional {
		p.addAt(t, Emptied, with, with.then(func(spec any) any { return t.with(spec, emptied(t.in(spec))) }))
	}
}

func (p *planner) addSet(t target, without value) {
	if set := p.add(p.nameAt(t, Set), without, t.base, t.path); set != nil && len(t.others) > 0 {
		set.Instead = p.newVariation(Set, without, t.base.and(t.others[0], t.with), t.path)
	}
}

// makeRoom returns the target's base without the other branches of the unions on its path.
func (p *planner) makeRoom(t target) value {
	base := t.base
	for at := t.place; len(at.keys) > 1; at = at.parent() {
		isUnion := slices.ContainsFunc(p.shapesInAWS(at.parent().keys), func(shape *model.Shape) bool { return shape.Union })
		if isUnion && at.in(base.preview) == nil {
			base = base.then(at.withoutSiblings)
		}
	}
	return base
}

func (p place) withoutSiblings(data any) any {
	parent := p.parent()
	if _, isList := parent.in(data).([]any); isList {
		return parent.with(data, []any{})
	}
	return parent.without(data)
}

// shapesInAWS returns how the service's operations describe what is at some keys of the spec. A list is described by its item.
func (p *planner) shapesInAWS(keys []string) []*model.Shape {
	at := p.service.FieldPlace(p.kind.Name, keys[0])
	for _, key := range keys[1:] {
		at = at.Member(nil, strings.TrimSuffix(key, "_"))
	}
	return at.Shapes
}

// isOptional reports whether a resource can do without a place. One that tells resources apart it cannot, since
// the gateway could then not say whose a call is.
func (p *planner) isOptional(path string) bool {
	keys := strings.Split(path, ".")[1:]
	last := keys[len(keys)-1]
	if len(keys) == 1 {
		return !p.kind.Needs(last, p.service) && !p.kind.Is(ack.Unique, last)
	}
	requires := func(shape *model.Shape) bool {
		name, _ := shape.Find(last)
		return slices.Contains(shape.Required, name)
	}
	return !requires(p.structureAround(path)) && !slices.ContainsFunc(p.shapesInAWS(keys[:len(keys)-1]), requires)
}

// nameAt names an edit by its place inside the scenario's field, as in redirect-config.path/set.
func (p *planner) nameAt(t target, sort string) string {
	var words []string
	if t.path != p.scenario.Field {
		for key := range strings.SplitSeq(strings.TrimPrefix(strings.TrimPrefix(t.path, p.scenario.Field+"."), "spec."), ".") {
			words = append(words, ack.Kebab(key))
		}
	}
	return path.Join(strings.Join(words, "."), sort)
}

func (p *planner) addAt(t target, sort string, from, to value) {
	p.add(p.nameAt(t, sort), from, to, t.path)
}

// add keeps the first edit of each name, and returns nil for any other.
func (p *planner) add(name string, from, to value, paths ...string) *Variation {
	if p.names[name] {
		return nil
	}
	p.names[name] = true
	v := p.newVariation(name, from, to, paths...)
	p.variations = append(p.variations, v)
	return v
}

func (p *planner) newVariation(name string, from, to value, paths ...string) *Variation {
	at := placeOf(p.kind, paths[0])
	// Whichever spec has more values has the member in the item that is edited.
	at.guide = slices.MaxFunc([]any{from.preview, to.preview}, func(a, b any) int { return len(document.Leaves(a)) - len(document.Leaves(b)) })
	declared := len(document.Leaves(at.in(p.declared.preview)))
	drops := path.Base(name) != Edited && min(len(document.Leaves(at.in(from.preview))), len(document.Leaves(at.in(to.preview)))) < declared
	return &Variation{DropsDeclared: drops, Name: name, Paths: paths, Uses: bothUses(from.Uses, to.Uses), place: at, from: from, to: to}
}
