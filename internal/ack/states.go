package ack

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

var (
	stateMember = regexp.MustCompile(`(?i)(state|status)(\.name|\.code)?$`)
	// Some services go on listing a resource for a while after its deletion.
	goneByName     = regexp.MustCompile(`(?i)^(deleted|terminated|pendingdeletion)$`)
	creatingByName = regexp.MustCompile(`(?i)^(creat|provision|pending$)`)
	updatingByName = regexp.MustCompile(`(?i)^(updat|modify)`)
	deletingByName = regexp.MustCompile(`(?i)^(deleting|delete.?in.?progress|terminating)$`)
	failedByName   = regexp.MustCompile(`(?i)fail|error`)
	waitingByName  = regexp.MustCompile(`(?i)^(pending.*|.*in.?progress|.*(creat|delet|updat|modify|provision|activat|abl|terminat|start|stopp)ing|shutting-down)$`)
)

// StateOf returns what the leaves of one resource in a reply say of it: Gone, Waiting, or else Ready.
// It also returns the leaf that says so, unless the resource is ready.
func (k *Kind) StateOf(leaves []document.Leaf) (Topic, document.Leaf) {
	for _, leaf := range leaves {
		if k.isState(Gone, goneByName, leaf) {
			return Gone, leaf
		}
	}
	for _, leaf := range leaves {
		if k.isState(Waiting, waitingByName, leaf) && !k.isState(Ready, nil, leaf) {
			return Waiting, leaf
		}
	}
	return Ready, document.Leaf{}
}

// Awaited returns a leaf for which a controller that is not Synced may be waiting: a waiting state, or any other but a ready one
// in the member that says whether the kind is ready. The leaves may be of several resources.
func (k *Kind) Awaited(leaves []document.Leaf) (_ document.Leaf, found bool) {
	for _, leaf := range leaves {
		state, _ := k.StateOf([]document.Leaf{leaf})
		if state == Waiting || state == Ready && k.saysIfReady(leaf) && !k.isState(Ready, nil, leaf) && !failedByName.MatchString(leaf.Text) {
			return leaf, true
		}
	}
	return document.Leaf{}, false
}

// LacksReadiness reports whether the kind has a member that says when it is ready, and some leaves have none of those.
func (k *Kind) LacksReadiness(leaves []document.Leaf) bool {
	return len(k.Values(Ready)) > 0 && !slices.ContainsFunc(leaves, k.saysIfReady)
}

func (k *Kind) saysIfReady(leaf document.Leaf) bool {
	return slices.ContainsFunc(k.Values(Ready), func(ready string) bool { return hasMember(leaf, strings.Split(ready, "=")[0]) })
}

func hasMember(leaf document.Leaf, member string) bool {
	return strings.HasSuffix(strings.ToLower(leaf.Path), "."+strings.ToLower(member))
}

func (k *Kind) isState(topic Topic, byName *regexp.Regexp, leaf document.Leaf) bool {
	known, overridden := k.known(topic)
	matches := func(state string) bool {
		member, value, named := strings.Cut(state, "=")
		if !named {
			return stateMember.MatchString(leaf.Path) && strings.EqualFold(leaf.Text, state)
		}
		return hasMember(leaf, member) && (value == "*" || strings.EqualFold(leaf.Text, value))
	}
	return slices.ContainsFunc(known, matches) || !overridden && byName != nil && stateMember.MatchString(leaf.Path) && byName.MatchString(leaf.Text)
}

// StatesAfterDeletion returns what tells a resource that AWS has deleted, and goes on showing, from the one that it was.
// That is another state or else, as in Secrets Manager, a new member that speaks of the deletion. Only the outermost
// counts, since a part of a live resource may be in the same state as that of a deleted one.
func StatesAfterDeletion(before, after []document.Leaf) []string {
	byDepth := func(a, b document.Leaf) int { return strings.Count(a.Path, ".") - strings.Count(b.Path, ".") }
	for _, leaf := range slices.SortedStableFunc(slices.Values(after), byDepth) {
		member := strings.TrimPrefix(leaf.Path, ".")
		isNew := !slices.ContainsFunc(before, func(old document.Leaf) bool { return old.Path == leaf.Path })
		switch {
		case slices.Contains(before, leaf):
		case stateMember.MatchString(member) && failedByName.MatchString(leaf.Text):
			return nil
		case stateMember.MatchString(member):
			return []string{member + "=" + leaf.Text}
		case strings.Contains(strings.ToLower(leaf.Key()), "delet") && isNew:
			return []string{member + "=*"}
		}
	}
	return nil
}

// Entries returns the leaves of each outermost object in a reply that has one of the ids, or of the whole reply if there
// are no ids. Those of the objects in its lists are left out: the state of a part, or of a neighbour, says nothing of it.
func Entries(reply document.Object, ids []string) (found [][]document.Leaf) {
	type entry struct {
		path   string
		object document.Object
	}
	for queue := []entry{{object: reply}}; len(queue) > 0; queue = queue[1:] {
		var leaves []document.Leaf
		var inner []entry
		document.Walk(queue[0].object, func(path string, value any) bool {
			path = queue[0].path + path
			items, isList := value.([]any)
			if !isList {
				items = []any{value}
			}
			for _, item := range items {
				if text, single := document.ValueOf(item).Scalar(); single {
					leaves = append(leaves, document.Leaf{Path: path, Text: text})
				} else if object, isObject := item.(document.Object); isObject && isList {
					inner = append(inner, entry{path, object})
				}
			}
			return !isList
		})
		if len(ids) == 0 || slices.ContainsFunc(leaves, func(leaf document.Leaf) bool { return slices.Contains(ids, leaf.Text) }) {
			found = append(found, leaves)
		} else {
			queue = append(queue, inner...)
		}
	}
	return found
}

// Transitions are the states through which AWS says that a resource of a kind goes. Each may be empty.
type Transitions struct {
	// Member has the state. It is a dotted path in the resource, as the reply to Read has that.
	Member, Read                 string
	Creating, Updating, Deleting string
}

// Transitions goes by the outermost member of the kind's read that has a state: by its enum, and by the kind's waiting states.
func (k *Kind) Transitions(service *model.Service) (t Transitions) {
	for _, action := range k.Values(Read) {
		if service.Operations[action] == nil {
			continue
		}
		paths := stateMembers(service.Operations[action].Output.Shape, "")
		if len(paths) == 0 {
			continue
		}
		path := slices.MinFunc(slices.Sorted(maps.Keys(paths)), func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
		t = Transitions{Member: path[1:], Read: action}
		if _, inside, isWrapped := strings.Cut(t.Member, "."); isWrapped && stateMember.MatchString(inside) {
			t.Member = inside
		}
		states := slices.Clone(paths[path].Enum)
		for _, state := range k.Values(Waiting) {
			states = append(states, state[strings.Index(state, "=")+1:])
		}
		for _, state := range states {
			if topic, _ := k.StateOf([]document.Leaf{{Path: path, Text: state}}); topic == Waiting && creatingByName.MatchString(state) {
				t.Creating = cmp.Or(t.Creating, state)
			} else if topic == Waiting && updatingByName.MatchString(state) {
				t.Updating = cmp.Or(t.Updating, state)
			} else if topic == Waiting && deletingByName.MatchString(state) {
				t.Deleting = cmp.Or(t.Deleting, state)
			}
		}
	}
	return t
}

// stateMembers returns the texts with a state in a reply, or in the resource that the reply wraps, by their paths.
func stateMembers(shape *model.Shape, path string) map[string]*model.Shape {
	found := map[string]*model.Shape{}
	for _, name := range inner(shape).Fields() {
		member, at := inner(shape).Field(name), path+"."+name
		if member.Type == model.String && stateMember.MatchString(at) {
			found[at] = member
		} else if path == "" || stateMember.MatchString(at) && strings.Count(at, ".") < 3 {
			maps.Copy(found, stateMembers(member, at))
		}
	}
	return found
}
