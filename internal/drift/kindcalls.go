package drift

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// kindCalls are the calls by which the controller created, read and deleted the resource of a clean run. With the
// ids of another resource of the kind put in, the same calls find and delete that one. So no service needs any code.
type kindCalls struct {
	creation *gateway.Call
	// read is the first of a reconcile with nothing to do, which asks whether the resource exists.
	read     *gateway.Call
	deletion []*gateway.Call
	// ids are the resource's own among the texts of the read's reply. Some replies have none.
	ids []string
}

// newKindCalls takes the calls of a creation, and of the quiet reconcile that ended it. It reports whether they had what it needs.
func newKindCalls(kind, name string, creation, quiet []*gateway.Call) (kindCalls, bool) {
	made := acceptedWrites(creation)
	reads := acceptedCalls(quiet)
	if len(made) == 0 || len(reads) == 0 {
		return kindCalls{}, false
	}
	k := kindCalls{creation: creationAmong(made, kind), read: reads[0]}
	named := gateway.Identifiers(kind, k.creation.Reply)
	// The controller may have put something before the name, such as KMS's "alias/".
	for _, each := range leaves(k.creation.Parameters) {
		if path.Base(each.text) == name {
			named = append(named, each.text)
		}
	}
	for _, each := range leaves(k.read.Reply) {
		if each.text == name || slices.Contains(named, each.text) {
			k.ids = append(k.ids, each.text)
		}
	}
	return k, true
}

// creationAmong picks the write that made the resource: CreateKIND, or else the first. A controller may prepare something before it.
func creationAmong(writes []*gateway.Call, kind string) *gateway.Call {
	for _, call := range writes {
		if strings.EqualFold(call.Action, "Create"+kind) {
			return call
		}
	}
	return writes[0]
}

// deletionOf gives DeleteX for CreateX.
func deletionOf(creation string) string { return "Delete" + strings.TrimPrefix(creation, "Create") }

// usualDeletion makes up the call that AWS's conventions give, for a controller that has not shown its own.
// It returns none unless the creation has a text for each member that the call needs.
func usualDeletion(service *model.Service, creation *gateway.Call) []*gateway.Call {
	operation := service.Operations[deletionOf(creation.Action)]
	if operation == nil {
		return nil
	}
	input := cloud.Document{}
	for _, each := range leaves([]any{creation.Parameters, creation.Reply}) {
		member := each.key()
		if slices.Contains(operation.Input.Shape.Required, member) {
			input[member] = each.text
		}
	}
	if len(input) == 0 || len(input) < len(operation.Input.Shape.Required) {
		return nil
	}
	return []*gateway.Call{{Action: operation.Name, Parameters: input}}
}

// instance is another resource of the kind. It maps each text of the clean run's resource to its own, where they differ.
type instance map[string]string

// instances returns the resources that were created by some of calls, each once. They need not exist any more.
func (k kindCalls) instances(calls []*gateway.Call) []instance {
	distinct := map[string]instance{}
	for _, call := range acceptedWrites(calls) {
		if call.Action != k.creation.Action {
			continue
		}
		other := instance{}
		other.pair(k.creation.Parameters, call.Parameters)
		other.pair(k.creation.Reply, call.Reply)
		// Two creations that the same read finds are one resource, unless that read lists them all.
		own := document.ValueOf(k.read.Parameters).String()
		key := document.ValueOf(other.input(k.read)).String()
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
	case cloud.Document:
		fields, _ := to.(cloud.Document)
		for key := range from {
			i.pair(from[key], fields[key])
		}
	}
}

// input returns the parameters that make one of the clean run's calls be about the instance.
func (i instance) input(call *gateway.Call) cloud.Document {
	input, _ := i.translate(call.Parameters).(cloud.Document)
	return input
}

func (i instance) translate(value any) any {
	switch value := value.(type) {
	case string:
		return i.text(value)
	case []any:
		items := make([]any, len(value))
		for n, item := range value {
			items[n] = i.translate(item)
		}
		return items
	case cloud.Document:
		fields := cloud.Document{}
		for key, field := range value {
			fields[key] = i.translate(field)
		}
		return fields
	default:
		return value
	}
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
