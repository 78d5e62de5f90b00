// Package kindcalls finds and deletes any resource of a kind in AWS, by the calls that the controller has made for another.
package kindcalls

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Calls are the calls by which the controller created, read and deleted the resource of a clean run. With the
// ids of another resource of the kind put in, the same calls find and delete that one. So no service needs any code.
type Calls struct {
	kind     *ack.Kind
	Creation *gateway.Call
	// Read is the one that asks whether the resource exists.
	Read     *gateway.Call
	Deletion gateway.Calls
	// ids are the resource's own among the texts of the read's reply. Some replies have none.
	ids []string
}

// New takes the calls of a creation, and of the quiet reconcile that ended it. It reports whether they had what it needs.
func New(kind *ack.Kind, name string, creation, quiet gateway.Calls) (Calls, bool) {
	k, reads := Calls{kind: kind, Creation: verdict.Creation(kind, creation)}, quiet.Accepted()
	if k.Creation == nil || len(reads) == 0 {
		return Calls{}, false
	}
	// The controller may have put something around the name, such as KMS's "alias/".
	named := slices.DeleteFunc(document.Texts(k.Creation.Parameters), func(text string) bool { return !strings.Contains(text, name) })
	named = slices.Concat(named, kind.IDsInReply(k.Creation.Reply), []string{name})
	idsIn := func(read *gateway.Call) []string {
		return slices.DeleteFunc(document.Texts(read.Reply), func(text string) bool { return !slices.Contains(named, text) })
	}
	// The first read may be of a parent, or may only look up the id.
	published := reads.Where(func(read *gateway.Call) bool { return slices.Contains(kind.Values(ack.Read), read.Action) })
	showingIt := reads.Where(func(read *gateway.Call) bool { return len(idsIn(read)) > 0 })
	k.Read = slices.Concat(published, showingIt, reads)[0]
	k.ids = idsIn(k.Read)
	return k, true
}

// EntryOf returns what a reply to the read says of an instance. An edit may change some of its ids. If the reply
// lists it more than once, as after it was made again under its name, the entry that is not gone counts.
func (k Calls) EntryOf(each Instance, reply document.Object) (leaves []document.Leaf, listed bool) {
	for _, leaves = range ack.Entries(reply, each.ids(k)) {
		listed = true
		if state, _ := k.kind.StateOf(leaves); state != ack.Gone {
			break
		}
	}
	return leaves, listed
}

// Instance is another resource of the kind. It maps each text of the clean run's resource to its own, where they differ.
type Instance map[string]string

// Instances returns the resources that were created by some of calls, each once. They need not exist any more.
func (k Calls) Instances(calls gateway.Calls) []Instance {
	distinct := map[string]Instance{}
	for _, call := range calls.Writes().Accepted().Where(func(call *gateway.Call) bool { return call.Action == k.Creation.Action }) {
		other := Instance{}
		other.Pair(k.Creation.Parameters, call.Parameters)
		other.Pair(k.Creation.Reply, call.Reply)
		// Two creations that the same read finds are one resource, unless that read lists them all.
		own := document.JSON(k.Read.Parameters)
		key := document.JSON(other.Input(k.Read))
		if key == own {
			key = strings.Join(other.ids(k), " ")
		}
		distinct[key] = other
	}
	return slices.Collect(maps.Values(distinct))
}

// Pair notes the texts that differ at the same place in two JSON values. The first that is found for a text stays.
func (i Instance) Pair(from, to any) {
	switch from := from.(type) {
	case string:
		if text, isText := to.(string); isText && text != from && i[from] == "" {
			i[from] = text
		}
	case []any:
		items, _ := to.([]any)
		for n := range min(len(from), len(items)) {
			i.Pair(from[n], items[n])
		}
	case document.Object:
		fields, _ := to.(document.Object)
		for key := range from {
			i.Pair(from[key], fields[key])
		}
	}
}

// Input returns the parameters that make one of the clean run's calls be about the instance.
func (i Instance) Input(call *gateway.Call) document.Object {
	return document.Map(call.Parameters, func(_ string, value any) any {
		if text, isText := value.(string); isText {
			return i.text(text)
		}
		return value
	}).(document.Object)
}

func (i Instance) text(text string) string {
	if own, differs := i[text]; differs {
		return own
	}
	return text
}

func (i Instance) ids(k Calls) (ids []string) {
	for _, id := range k.ids {
		ids = append(ids, i.text(id))
	}
	slices.Sort(ids)
	return ids
}
