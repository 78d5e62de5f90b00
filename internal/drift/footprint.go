package drift

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// footprint is how the controller made, read and deleted one AWS resource. With the ids of another
// resource of the kind put in, the same calls find and delete that one. So no service needs any code.
type footprint struct {
	creation *gateway.Call
	// read is the first of a reconcile with nothing to do, which asks whether the resource exists.
	read     *gateway.Call
	deletion []*gateway.Call
	// ids are the resource's own among the texts of the read's reply. Some replies have none.
	ids []string
}

// newFootprint takes the calls of a creation, and of the quiet reconcile that ended it. It reports whether they had what it needs.
func newFootprint(kind, name string, creation, quiet []*gateway.Call) (footprint, bool) {
	made, reads := acceptedWrites(creation), acceptedCalls(quiet)
	if len(made) == 0 || len(reads) == 0 {
		return footprint{}, false
	}
	f := footprint{creation: made[0], read: reads[0]}
	named := gateway.Identifiers(kind, f.creation.Reply)
	for _, text := range leaves(f.read.Reply) {
		if text == name || slices.Contains(named, text) {
			f.ids = append(f.ids, text)
		}
	}
	return f, true
}

// usualDeletion makes up the call that AWS's conventions give, for a controller that has not shown its own.
// It returns none unless the creation has a text for each member that the call needs.
func usualDeletion(service *model.Service, creation *gateway.Call) []*gateway.Call {
	operation := service.Operations["Delete"+strings.TrimPrefix(creation.Action, "Create")]
	if operation == nil {
		return nil
	}
	input := cloud.Document{}
	for path, text := range leaves([]any{creation.Parameters, creation.Reply}) {
		member := path[strings.LastIndex(path, ".")+1:]
		if slices.Contains(operation.Input.Shape.Required, member) {
			input[member] = text
		}
	}
	if len(input) == 0 || len(input) < len(operation.Input.Shape.Required) {
		return nil
	}
	return []*gateway.Call{{Action: operation.Name, Parameters: input}}
}

func acceptedCalls(calls []*gateway.Call) []*gateway.Call {
	return slices.DeleteFunc(byController(calls), func(call *gateway.Call) bool { return call.Error != "" })
}

func acceptedWrites(calls []*gateway.Call) []*gateway.Call {
	return slices.DeleteFunc(acceptedCalls(calls), func(call *gateway.Call) bool { return !call.IsWrite() })
}

// instance is another resource of the footprint's kind. It gives that one's text for each of the footprint's that differs.
type instance map[string]string

// instances returns the resources that were created by some of calls, each once. They need not exist any more.
func (f footprint) instances(calls []*gateway.Call) []instance {
	distinct := map[string]instance{}
	for _, call := range acceptedWrites(calls) {
		if call.Action != f.creation.Action {
			continue
		}
		other := instance{}
		other.pair(f.creation.Parameters, call.Parameters)
		other.pair(f.creation.Reply, call.Reply)
		// Two creations that the same read finds are one resource, unless that read lists them all.
		own := scenario.ValueOf(f.read.Parameters).String()
		key := scenario.ValueOf(other.input(f.read)).String()
		if key == own {
			key = strings.Join(other.ids(f), " ")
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

// input returns the parameters that make one of the footprint's calls be about the instance.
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

func (i instance) ids(f footprint) (ids []string) {
	for _, id := range f.ids {
		ids = append(ids, i.text(id))
	}
	slices.Sort(ids)
	return ids
}

// Some services go on listing a resource for a while after its deletion.
var deletedState = regexp.MustCompile(`(?i)(state|status)(\.name|\.code)?=(deleted|terminated|pendingdeletion)$`)

// isIn reports whether a reply to the footprint's read shows the instance. An edit may change some of its ids.
func (i instance) isIn(f footprint, reply cloud.Document) bool {
	ids := i.ids(f)
	found := len(ids) == 0
	for path, text := range leaves(reply) {
		if deletedState.MatchString(path + "=" + text) {
			return false
		}
		found = found || slices.Contains(ids, text)
	}
	return found
}

// leaves yields each scalar in a JSON value as text, with the dotted path to it. A path leaves out the positions in lists.
func leaves(value any) iter.Seq2[string, string] {
	return func(yield func(path, text string) bool) { walk("", value, yield) }
}

func walk(path string, value any, yield func(path, text string) bool) (more bool) {
	switch value := value.(type) {
	case nil:
		return true
	case string:
		return yield(path, value)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !walk(path, item, yield) })
	case cloud.Document:
		return !slices.ContainsFunc(slices.Sorted(maps.Keys(value)), func(key string) bool { return !walk(path+"."+key, value[key], yield) })
	default:
		return yield(path, scenario.ValueOf(value).String())
	}
}

// texts returns the set of a JSON value's scalars.
func texts(values ...any) map[string]bool {
	set := map[string]bool{}
	for _, text := range leaves(values) {
		set[text] = true
	}
	return set
}
