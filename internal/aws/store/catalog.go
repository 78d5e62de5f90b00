package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// noun is a sort of resource: what an operation's name has after Create.
type noun struct {
	// title is spelt as in those names.
	title string
	words words
	// keys are the members by which a read or the deletion says which resource it means.
	keys fields
	// written are the members of its creations. Known has those, and the members that its own replies have.
	written, known fields
	// operations are all that are about it.
	operations []*operation
	// published is CloudFormation's view of it, if there is one.
	published model.ResourceType

	// hasContent means that a member which is named after the noun holds its content. Otherwise it holds its name.
	hasContent bool
	// namesAnother means that a member such as ResourceArn is another resource's. Otherwise it is its own.
	namesAnother bool

	names map[nameKey]name
}

// effect is what an operation does.
type effect int

const (
	unknown effect = iota
	creates
	reads
	lists
	updates
	deletes
	// The rest are about a part of a resource.
	readsPart
	writesPart
	deletesPart
	adds
	removes
	enables
	disables
)

// operation is one of the model's, with what the store has made of it.
type operation struct {
	*model.Operation
	rule rule
	// verb and object are the first word of its name, and the rest.
	verb   string
	object words
	plural bool

	effect  effect
	perform func(call) (document.Object, error)
	// noun is nil for an operation on a resource of any sort, such as TagResource.
	noun *noun
	// owner is the member that names the resource, and topic the words that name its part.
	owner string
	topic words
	// partKeys are the members that say which of several such parts is meant.
	partKeys []string
}

var (
	readVerbs     = words{"Describe", "Get", "List", "BatchGet", "BatchDescribe"}
	updateVerbs   = words(cloud.UpdateVerbs)
	deletionVerbs = words{"Delete", "Deregister", "Revoke", "Terminate", "Remove"}
)

func newService(described *model.Service, rules map[string]rule) *service {
	s := &service{Service: described, operations: map[string]*operation{}, madeUp: map[string]bool{}}
	var all []*operation
	for _, action := range slices.Sorted(maps.Keys(described.Operations)) {
		s.operations[action] = newOperation(described.Operations[action], rules[action])
		all = append(all, s.operations[action])
	}
	for _, verb := range []string{"Create", "Put", "Register"} {
		for _, op := range all {
			if op.verb == verb && !op.isAboutTags() && s.nounNamed(op.object) == nil {
				s.addNoun(op, all)
			}
		}
	}
	for _, n := range s.nouns {
		n.claim(all, n.words)
	}
	for _, n := range s.nouns {
		// What CreateMetricAlarm makes, DescribeAlarms may read.
		if last := n.words[len(n.words)-1:]; len(n.with(reads, lists)) == 0 && s.nounNamed(last) == nil {
			n.claim(all, last)
		}
		n.describe()
	}
	for _, op := range all {
		switch {
		case op.isAboutTags():
			op.performOnTags()
		case op.effect == unknown:
			s.assignPart(op, all)
		}
	}
	for _, op := range all {
		op.findPartKeys(all)
	}
	return s
}

func newOperation(described *model.Operation, r rule) *operation {
	action := cmp.Or(r.like, described.Name)
	verb := ""
	for _, word := range model.Words(action) {
		if verb += strings.ToUpper(word[:1]) + word[1:]; word != "batch" {
			break
		}
	}
	rest := action[min(len(verb), len(action)):]
	if noun, isDeletion := strings.CutSuffix(rest, "Deletion"); verb == "Schedule" && isDeletion {
		verb, rest = "Delete", noun
	}
	object := wordsOf(rest)
	return &operation{Operation: described, rule: r, verb: verb, object: object, plural: object.last() != words(model.Words(rest)).last()}
}

func (s *service) nounNamed(object words) *noun {
	for _, n := range s.nouns {
		if slices.Equal(n.words, object) {
			return n
		}
	}
	return nil
}

// addNoun adds what an operation creates. A Put only does that if a deletion names its object as a thing by
// itself, as DeleteRolePolicy does with PolicyName. Otherwise it sets a part of something else.
func (s *service) addNoun(creation *operation, all []*operation) {
	title := strings.TrimPrefix(cmp.Or(creation.rule.like, creation.Name), creation.verb)
	n := &noun{title: title, words: creation.object, published: s.ResourceTypes[strings.ToLower(title)], names: map[nameKey]name{}}
	_, content := creation.Input.Shape.Find(title)
	_, named := creation.Input.Shape.Find("Name", title+"Name")
	n.hasContent = content != nil && named != nil
	n.namesAnother = slices.ContainsFunc(model.MemberNames(creation.Input.Shape), func(member string) bool {
		all := wordsOf(member)
		return len(all) == 2 && all[0] == "resource" && idWords.has(all[1])
	})
	namesOne := func(op *operation) bool {
		isOthers := len(op.object) < len(n.words) && s.nounNamed(op.object) != nil
		return deletionVerbs.has(op.verb) && len(op.object) > 0 && n.words.endsWith(op.object) && !isOthers && slices.ContainsFunc(n.membersOf(op), func(f *field) bool {
			return f.name.isOwnID() || idWords.has(singular(f.name.exact)) && op.plural && !creation.plural
		})
	}
	if len(n.words) > 0 && (creation.verb == "Create" || !creation.plural && slices.ContainsFunc(all, namesOne)) {
		s.nouns = append(s.nouns, n)
	}
}

// claim takes the operations whose object is the noun, under some name.
func (n *noun) claim(all []*operation, as words) {
	for _, op := range all {
		isWhole := slices.Equal(op.object, as)
		// GetTopicAttributes and DescribeStreamSummary are about the whole resource too.
		isView := len(op.object) == len(as)+1 && op.object.index(as) == 0 && op.object[len(as):].has("attribute", "summary", "configuration", "config", "detail")
		if op.effect != unknown && !isWhole || !isWhole && !isView || op.noun != nil && slices.Equal(op.noun.words, op.object) {
			continue
		}
		if op.noun != nil {
			op.noun.operations = slices.DeleteFunc(op.noun.operations, func(other *operation) bool { return other == op })
		}
		if op.effect, op.perform = n.effectOf(op, isWhole, all); op.effect != unknown {
			op.noun, n.operations = n, append(n.operations, op)
		}
	}
}

func (n *noun) effectOf(op *operation, isWhole bool, all []*operation) (effect, func(call) (document.Object, error)) {
	hasCreate := slices.ContainsFunc(all, func(other *operation) bool { return other.verb == "Create" && slices.Equal(other.object, n.words) })
	switch {
	case isWhole && (op.verb == "Create" || !hasCreate && (op.verb == "Put" || op.verb == "Register")):
		return creates, call.create
	case readVerbs.has(op.verb) && isWhole && (op.plural || op.verb != "Get" && op.verb != "Describe") && op.results() != "":
		return lists, call.list
	case op.verb == "Get" || op.verb == "Describe":
		return reads, call.read
	case updateVerbs.has(op.verb):
		return updates, call.update
	case isWhole && deletionVerbs.has(op.verb):
		return deletes, call.delete
	default:
		return unknown, nil
	}
}

// with returns the noun's operations that have one of some effects.
func (n *noun) with(effects ...effect) []*operation {
	return slices.DeleteFunc(slices.Clone(n.operations), func(op *operation) bool { return !slices.Contains(effects, op.effect) })
}

// describe finds the noun's members.
func (n *noun) describe() {
	naming := n.with(reads, deletes)
	// A view such as DescribeAddonConfiguration may ask for more than what names a resource.
	if whole := slices.DeleteFunc(slices.Clone(naming), func(op *operation) bool { return len(op.object) > len(n.words) }); len(whole) > 0 {
		naming = whole
	}
	for _, op := range naming {
		for _, f := range n.membersOf(op) {
			if f.shape.Type == model.String && (f.required || f.name.idWord != "" || f.name.isOwnID()) {
				n.keys.add(f)
			}
		}
	}
	for _, op := range n.with(creates) {
		for _, f := range n.membersOf(op) {
			n.written.add(f)
		}
	}
	n.known = slices.Clone(n.written)
	for _, op := range n.with(reads, lists, creates) {
		shape := op.Output.Shape
		if op.effect == lists {
			shape = shape.Field(op.results()).Element()
		}
		n.addShown(shape, 0)
	}
}

// maxWrappers is how deep in a reply the resource itself may be.
const maxWrappers = 2

func (n *noun) addShown(shape *model.Shape, depth int) {
	for _, member := range shape.Fields() {
		inner := shape.Field(member)
		if depth < maxWrappers && n.isWrapper(member, shape) {
			n.addShown(inner, depth+1)
		} else {
			n.known.add(&field{name: n.nameOf(member, inner), member: member, shape: inner})
		}
	}
}

// isWrapper reports whether a member of a reply is the resource itself, and not one of its fields.
func (n *noun) isWrapper(member string, of *model.Shape) bool {
	shape := of.Field(member)
	own := n.nameOf(member, shape)
	if written := n.written.get(own.exact); !isStructure(shape) || written != nil && isStructure(written.shape) {
		return false
	}
	named := wordsOf(member).without(fillers...).without(wrapperWords...)
	return own.loose == "" || n.words.endsWith(named) || len(of.Members) == 1
}

// isListOfOne reports whether a member of a reply about one resource is a list that has it as its only item.
func (n *noun) isListOfOne(member string, shape *model.Shape) bool {
	return shape.Type == model.List && isStructure(shape.Element()) && slices.Equal(wordsOf(member), n.words) && n.written.get(n.nameOf(member, shape).exact) == nil
}

// membersOf returns the members of an input that are about the resource, as the rules name them, and with no values.
// A structure that has the resource's name, and so stands for all of it, is replaced by its members.
func (n *noun) membersOf(op *operation) (members fields) {
	var add func(shape *model.Shape, path []string)
	add = func(shape *model.Shape, path []string) {
		for _, member := range shape.Fields() {
			described := shape.Members[member]
			renamed := cmp.Or(op.rule.members[member], member)
			f := &field{name: n.nameOf(renamed, described.Shape), member: renamed, shape: described.Shape}
			f.path, f.required = append(slices.Clone(path), member), slices.Contains(shape.Required, member)
			isName := func(inner name) bool { return inner.exact == "name" }
			switch {
			case isNoise(member, shape):
			case len(path) == 0 && f.name.loose == "" && isStructure(f.shape) && slices.ContainsFunc(n.namesIn(f.shape), isName):
				add(f.shape, f.path)
			default:
				members = append(members, f)
			}
		}
	}
	add(op.Input.Shape, nil)
	return members
}

// results returns the member of an output that has the items of a listing, or "".
func (op *operation) results() string {
	output, best, most := op.Output.Shape, "", 0
	for _, member := range output.Fields() {
		all, score := wordsOf(member), 1
		if output.Field(member).Type != model.List || all.has("error", "failure", "failed", "unprocessed") {
			continue
		}
		if all.has(op.object.last()) {
			score++
		}
		if op.noun != nil && all.index(op.noun.words) >= 0 {
			score++
		}
		if score > most {
			best, most = member, score
		}
	}
	return best
}
