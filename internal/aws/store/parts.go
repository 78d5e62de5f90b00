package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// This file has the operations on a part of a resource: a document such as a policy, a setting, or a list of attachments.

var (
	prepositions = words{"to", "from", "for", "by", "of", "on"}
	// opposites has the verb that adds an item, for each that takes one away.
	opposites = map[string]words{
		"Remove": {"Add", "Put"}, "Detach": {"Attach"}, "Disassociate": {"Associate"}, "Deregister": {"Register"}, "Delete": {"Put", "Add"},
	}
)

// nounOf returns the noun that a member such as TableName or Rule names one of, or nil.
func (s *service) nounOf(member string) *noun {
	all := wordsOf(member)
	if exact := s.nounNamed(all); exact != nil || !idWords.has(all.last()) {
		return exact
	}
	return s.nounNamed(all[:len(all)-1])
}

// nounStarting returns the longest noun with which some words start, or nil.
func (s *service) nounStarting(object words) *noun {
	for ; len(object) > 0; object = object[:len(object)-1] {
		if n := s.nounNamed(object); n != nil {
			return n
		}
	}
	return nil
}

// findOwner chooses the member that names the resource of which an operation is about a part.
func (s *service) findOwner(op *operation) {
	most := 0
	for _, member := range op.Input.Shape.Fields() {
		n, all := s.nounOf(member), wordsOf(member)
		isAny := isGeneric(member) && idWords.has(all.last()) || all[0] == "resource" && idWords.has(all.without("list").last())
		if shape := op.Input.Shape.Field(member); n == nil && !isAny || shape.Type != model.String && (shape.Element().Type != model.String || !readVerbs.has(op.verb)) {
			continue
		}
		if isGeneric(member) {
			n = s.nounStarting(op.object)
		}
		score := 1
		if op.requires(member) {
			score += 2
		}
		if n != nil {
			score += 4 * op.mentions(n)
		}
		if score > most {
			op.owner, op.noun, most = member, n, score
		}
	}
}

// mentions says how clearly the operation's name has a noun as the owner: AddRoleToProfile has Profile, and AttachRolePolicy has Role.
func (op *operation) mentions(n *noun) int {
	switch at := op.object.index(n.words); {
	case at < 0 || len(n.words) == len(op.object) && op.verb != "Enable" && op.verb != "Disable":
		return 0
	case at > 0 && prepositions.has(op.object[at-1]):
		return 3
	case at == 0:
		return 2
	default:
		return 1
	}
}

func (s *service) assignPart(op *operation, all []*operation) {
	op.findTopic(s)
	if op.owner == "" {
		return
	}
	switch {
	case readVerbs.has(op.verb):
		op.effect, op.perform = readsPart, call.readPart
	case op.verb == "Enable":
		op.effect, op.perform = enables, call.writePart
	case op.verb == "Disable":
		op.effect, op.perform = disables, call.writePart
	case op.takesItemAway():
		op.effect, op.perform = removes, call.changeItems
	case opposites[op.verb] != nil:
		op.effect, op.perform = deletesPart, call.deletePart
	case slices.ContainsFunc(all, func(other *operation) bool { return other.undoes(op, s) }):
		op.effect, op.perform = adds, call.changeItems
	case slices.Concat(updateVerbs, words{"Add", "Attach", "Associate", "Increase", "Decrease", "Change"}).has(op.verb):
		op.effect, op.perform = writesPart, call.writePart
	}
}

func (op *operation) findTopic(s *service) {
	if op.owner != "" || op.effect != unknown {
		return
	}
	s.findOwner(op)
	op.topic = op.object
	if op.noun != nil {
		op.topic = op.topic.withoutPhrase(op.noun.words)
	}
	op.topic = op.topic.without(slices.Concat(fillers, words{"attached", "associated", "association", "status"})...)
	if at := len(op.topic) - 1; at >= 0 && prepositions.has(op.topic[at]) {
		op.topic = op.topic[:at]
	}
}

// takesItemAway reports whether a removal says which of several things it removes.
func (op *operation) takesItemAway() bool {
	return opposites[op.verb] != nil && slices.ContainsFunc(op.Input.Shape.Fields(), func(member string) bool {
		shape := op.Input.Shape.Field(member)
		isKey := member == op.owner || op.noun != nil && op.noun.keys.get(op.noun.nameOf(member, shape).exact) != nil
		isRequired := op.requires(member) && !isNoise(member, op.Input.Shape)
		return !isKey && (shape.Type == model.List || isRequired && op.verb != "Delete")
	})
}

func (op *operation) undoes(addition *operation, s *service) bool {
	if !opposites[op.verb].has(addition.verb) {
		return false
	}
	op.findTopic(s)
	return op.noun == addition.noun && op.topic.set() == addition.topic.set() && op.takesItemAway()
}

// findPartKeys takes the texts that the part's read asks for besides the resource.
func (op *operation) findPartKeys(all []*operation) {
	for _, read := range all {
		if read.effect != readsPart || op.effect < readsPart || read.noun != op.noun || read.topic.set() != op.topic.set() {
			continue
		}
		for _, member := range read.Input.Shape.Required {
			isOwner := member == read.owner || op.noun != nil && op.noun.keys.get(op.noun.nameOf(member, model.Anything).exact) != nil
			if shape := op.Input.Shape.Field(member); shape != nil && shape.Type == model.String && !isOwner && op.requires(member) {
				op.partKeys = append(op.partKeys, member)
			}
		}
	}
}

func (op *operation) requires(member string) bool {
	return slices.Contains(op.Input.Shape.Required, member)
}

// partKey names the part that the call is about among those of its resource.
func (c call) partKey() string {
	key := c.op.topic.set()
	for _, member := range slices.Compact(slices.Sorted(slices.Values(c.op.partKeys))) {
		key += "\n" + document.Text(c.input[member])
	}
	return key
}

// owned returns the resource that the call is about, and the members that do not just name it.
func (c call) owned() (*resource, fields, error) {
	n := c.op.noun
	var r *resource
	for _, member := range c.op.Input.Shape.Fields() {
		// Some operations take either the name or the ARN.
		if texts := textsIn(c.input[member]); len(texts) > 0 && (member == c.op.owner || n != nil && c.nounOf(member) == n) {
			r = cmp.Or(r, c.called(n, texts[0]))
		}
	}
	if r == nil {
		return nil, nil, c.notFound(n)
	}
	if exact := c.find(r.noun, c.given(r.noun)); exact != nil && exact.label() == r.label() {
		r = exact // Two resources under different parents may have one name.
	}
	return r, c.given(r.noun).where(func(f *field) bool {
		isKey := r.noun.keys.get(f.name.exact) != nil && !f.name.isOwnID()
		return !isKey && !r.isCalled(f.text()) && f.path[0] != c.op.owner && (c.op.effect == writesPart || !slices.Contains(c.op.partKeys, f.path[0]))
	}), nil
}

// home returns the noun's own member that a member of one of its parts stands for, or nil if only the part has it.
func (n *noun) home(topic words, member string, shape *model.Shape, rivals []name) *field {
	own := n.nameOf(member, shape)
	if home := n.known.closest(own, rivals); home != nil && distance(own, home.name) == 0 && !isGeneric(member) {
		return home
	}
	// UpdateAssumeRolePolicy has as PolicyDocument what the role has as AssumeRolePolicyDocument.
	if home := n.known.closest(n.nameOf(member, shape, topic...), nil); home != nil && len(topic) > 0 && (home.name == own || !slices.Contains(rivals, home.name)) {
		return home
	}
	if isGeneric(member) && len(topic) > 0 {
		return nil
	}
	return n.known.closest(own, rivals)
}

func (c call) writePart() (document.Object, error) {
	r, given, err := c.owned()
	if err != nil {
		return nil, err
	}
	if c.op.effect != writesPart {
		member := strings.Join(c.op.topic, " ") + " enabled"
		given = append(given, &field{name: r.noun.nameOf(member, model.Anything), member: member, shape: model.Anything, value: c.op.effect == enables})
	}
	if c.op.effect != writesPart && len(c.op.topic) == 0 {
		r.fields = r.fields.without("state").without("status") // They now follow the flag.
		r.fields.set(given[len(given)-1])
	}
	part, rivals := r.parts[c.partKey()], r.noun.namesIn(c.op.Input.Shape)
	if c.op.verb == "Put" {
		part = nil
	}
	for _, f := range given {
		if home := r.noun.home(c.op.topic, f.member, f.shape, rivals); home != nil {
			r.set(home.with(f.shape, f.value), nil)
		} else {
			part.set(f)
		}
	}
	r.parts[c.partKey()] = part
	return c.partOf(r, given).output(), nil
}

func (c call) deletePart() (document.Object, error) {
	r, _, err := c.owned()
	if err != nil {
		return nil, err
	}
	before := c.partOf(r, nil)
	if code := c.partNotFoundError(r.noun); code != "" && !c.hasPart(r) {
		return nil, c.refusal(code, "the %s has no %s", r.noun.title, strings.Join(c.op.topic, " "))
	}
	output := before.output()
	delete(r.parts, c.partKey())
	for _, home := range c.homes(r) {
		r.fields = r.fields.without(home.name.exact)
	}
	return output, nil
}

// homes returns the resource's own fields that belong to the call's part.
func (c call) homes(r *resource) (homes fields) {
	for _, op := range c.operations {
		if op.effect != writesPart || op.noun != c.op.noun || op.topic.set() != c.op.topic.set() {
			continue
		}
		for _, f := range r.noun.membersOf(op) {
			home := r.noun.home(op.topic, f.member, f.shape, r.noun.namesIn(op.Input.Shape))
			if home != nil && !home.name.isOwnID() && r.noun.keys.get(home.name.exact) == nil && r.fields.get(home.name.exact) != nil {
				homes = append(homes, home)
			}
		}
	}
	return homes
}

func (c call) hasPart(r *resource) bool { return len(r.parts[c.partKey()])+len(c.homes(r)) > 0 }

func (c call) readPart() (document.Object, error) {
	r, _, err := c.owned()
	if err != nil {
		return nil, err
	}
	if code := c.partNotFoundError(r.noun); code != "" && !c.hasPart(r) {
		return nil, c.refusal(code, "the %s has no %s", r.noun.title, strings.Join(c.op.topic, " "))
	}
	return c.page(c.partOf(r, nil).output())
}

// items is the exact name of the list in a part that is one.
const items = ""

// changeItems adds to a list, or removes from it. The items are those of the input's lists, or else its other members are one.
func (c call) changeItems() (document.Object, error) {
	r, given, err := c.owned()
	if err != nil || len(given) == 0 {
		return nil, cmp.Or(err, c.invalid("it names no item"))
	}
	var changed []any
	item := document.Object{}
	for _, f := range given {
		item[f.member] = f.value
		if list, isList := f.value.([]any); isList {
			changed = append(changed, list...)
		}
	}
	if !slices.ContainsFunc(given, func(f *field) bool { return f.shape.Type == model.List }) {
		changed = []any{item}
	}

	part := r.parts[c.partKey()]
	list := &field{shape: model.Anything}
	holder := &part
	if home := r.noun.known.closest(r.noun.nameOf(strings.Join(c.op.topic, " "), model.Anything), nil); home != nil && home.shape.Type == model.List {
		list, holder = home, &r.fields
	} else if home := r.noun.home(nil, given[0].member, given[0].shape, nil); home != nil && home.shape.Type == model.List {
		list, holder = home, &r.fields
	} else if home := c.listOfAddition(r); home != nil {
		list, holder = home, &r.fields
	}
	change := withItems
	if c.op.effect == removes {
		change = withoutItems
	}
	holder.set(list.with(model.Anything, change(holder.get(list.name.exact), changed)))
	r.parts[c.partKey()] = part
	return c.partOf(r, nil).output(), nil
}

// listOfAddition returns the resource's own list to which the opposite of a removal adds, or nil.
func (c call) listOfAddition(r *resource) *field {
	for _, op := range c.operations {
		if op.effect != adds || op.noun != c.op.noun || op.topic.set() != c.op.topic.set() {
			continue
		}
		for _, f := range r.noun.membersOf(op) {
			if home := r.noun.home(nil, f.member, f.shape, nil); home != nil && home.shape.Type == model.List {
				return home
			}
		}
	}
	return nil
}

// merged returns an object with some members replaced.
func merged(object any, changes document.Object) document.Object {
	all := document.Object{}
	old, _ := object.(document.Object)
	maps.Copy(all, old)
	maps.Copy(all, changes)
	return all
}
