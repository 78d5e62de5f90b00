package step

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// kindCalls are the calls by which the controller created, read and deleted the resource of a clean run. With the
// ids of another resource of the kind put in, the same calls find and delete that one. So no service needs any code.
type kindCalls struct {
	kind     *ack.Kind
	creation *gateway.Call
	// read is the one that asks whether the resource exists.
	read     *gateway.Call
	deletion gateway.Calls
	// ids are the resource's own among the texts of the read's reply. Some replies have none.
	ids []string
}

// newKindCalls takes the calls of a creation, and of the quiet reconcile that ended it. It reports whether they had what it needs.
func newKindCalls(kind *ack.Kind, name string, creation, quiet gateway.Calls) (kindCalls, bool) {
	k, reads := kindCalls{kind: kind, creation: verdict.Creation(kind, creation)}, quiet.Accepted()
	if k.creation == nil || len(reads) == 0 {
		return kindCalls{}, false
	}
	// The controller may have put something around the name, such as KMS's "alias/".
	named := slices.DeleteFunc(document.Texts(k.creation.Parameters), func(text string) bool { return !strings.Contains(text, name) })
	named = slices.Concat(named, kind.IDsInReply(k.creation.Reply), []string{name})
	idsIn := func(read *gateway.Call) []string {
		return slices.DeleteFunc(document.Texts(read.Reply), func(text string) bool { return !slices.Contains(named, text) })
	}
	// The first read may be of a parent, or may only look up the id.
	published := reads.Where(func(read *gateway.Call) bool { return slices.Contains(kind.Values(ack.Read), read.Action) })
	showingIt := reads.Where(func(read *gateway.Call) bool { return len(idsIn(read)) > 0 })
	k.read = slices.Concat(published, showingIt, reads)[0]
	k.ids = idsIn(k.read)
	return k, true
}

// entryOf returns what a reply to the read says of an instance. An edit may change some of its ids. If the reply
// lists it more than once, as after it was made again under its name, the entry that is not gone counts.
func (k kindCalls) entryOf(each instance, reply document.Object) (leaves []document.Leaf, listed bool) {
	for _, leaves = range ack.Entries(reply, each.ids(k)) {
		listed = true
		if state, _ := k.kind.StateOf(leaves); state != ack.Gone {
			break
		}
	}
	return leaves, listed
}

// usualDeletion makes up the deletion, for a controller that has not shown its own.
// It returns none unless the creation has a text for each member that the call needs.
func usualDeletion(service *model.Service, kind *ack.Kind, creation *gateway.Call) gateway.Calls {
	for _, action := range slices.Sorted(maps.Keys(service.Operations)) {
		if !kind.Deletes(action, creation.Action) {
			continue
		}
		if input, complete := requiredInput(service.Operations[action], document.Leaves(creation.Parameters, creation.Reply)); complete && len(input) > 0 {
			return gateway.Calls{{Action: action, Parameters: input}}
		}
	}
	return nil
}

// instance is another resource of the kind. It maps each text of the clean run's resource to its own, where they differ.
type instance map[string]string

// instances returns the resources that were created by some of calls, each once. They need not exist any more.
func (k kindCalls) instances(calls gateway.Calls) []instance {
	distinct := map[string]instance{}
	for _, call := range calls.Writes().Accepted().Where(func(call *gateway.Call) bool { return call.Action == k.creation.Action }) {
		other := instance{}
		other.pair(k.creation.Parameters, call.Parameters)
		other.pair(k.creation.Reply, call.Reply)
		// Two creations that the same read finds are one resource, unless that read lists them all.
		own := document.JSON(k.read.Parameters)
		key := document.JSON(other.input(k.read))
		if key == own {
			key = strings.Join(other.ids(k), " ")
		}
		distinct[key] = other
	}
	return slices.Collect(maps.Values(distinct))
}

// pair notes the texts that differ at the same place in two JSON values. The first that is found for a text stays.
func (i instance) pair(from, to any) {
	switch from := from.(type) {
	case string:
		if text, isText := to.(string); isText && text != from && i[from] == "" {
			i[from] = text
		}
	case []any:
		items, _ := to.([]any)
		for n := range min(len(from), len(items)) {
			i.pair(from[n], items[n])
		}
	case document.Object:
		fields, _ := to.(document.Object)
		for key := range from {
			i.pair(from[key], fields[key])
		}
	}
}

// input returns the parameters that make one of the clean run's calls be about the instance.
func (i instance) input(call *gateway.Call) document.Object {
	return document.Map(call.Parameters, func(_ string, value any) any {
		if text, isText := value.(string); isText {
			return i.text(text)
		}
		return value
	}).(document.Object)
}

func (i instance) text(text string) string {
	if own, differs := i[text]; differs {
		return own
	}
	return text
}

func (i instance) ids(k kindCalls) (ids []string) {
	for _, id := range k.ids {
		ids = append(ids, i.text(id))
	}
	slices.Sort(ids)
	return ids
}
