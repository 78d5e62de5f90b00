package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// idOf returns what tells an item of a list from the others.
func idOf(item any) string {
	members, _ := item.(document.Object)
	for _, ending := range []string{"id", "key", "name", "arn", "region"} {
		var ids []string
		for member, value := range members {
			if text, isText := value.(string); isText && wordsOf(member).last() == ending {
				// Of several such members, the one with the shortest name is the item's own.
				ids = append(ids, strings.Repeat(" ", 100-min(len(member), 100))+member+"="+text)
			}
		}
		if len(ids) > 0 {
			_, id, _ := strings.Cut(slices.Min(ids), "=")
			return id
		}
	}
	return document.Text(item)
}

// withoutItems returns the items of a list, which may be nil, but for those that some others name.
func withoutItems(list *field, named []any) []any {
	if list == nil {
		return []any{}
	}
	items, _ := list.value.([]any)
	return slices.DeleteFunc(append([]any{}, items...), func(item any) bool {
		return slices.ContainsFunc(named, func(other any) bool { return idOf(other) == idOf(item) })
	})
}

// withItems returns the items of a list, which may be nil, with some added or replaced.
func withItems(list *field, added []any) []any { return append(withoutItems(list, added), added...) }

// changeList applies a member that says how to change a list, and reports whether it is one. It is named as AddRegions or
// RegionsToRemove are, or else has items such as {Create: …}, {Update: …} and {Delete: …}.
func (r *resource) changeList(f *field) bool {
	changes, isList := f.value.([]any)
	all := wordsOf(f.member)
	actions := f.shape.Element().Fields()
	hasActions := len(actions) > 0 && words(actions).within(words{"Create", "Update", "Delete"})
	if !isList || !hasActions && !all.has("add", "remove", "delete") {
		return false
	}
	target := r.noun.known.closest(r.noun.nameOf(strings.Join(all.without("update", "add", "remove", "delete", "to"), " "), f.shape), nil)
	if target == nil || target.shape.Type != model.List || target.name.exact == f.name.exact && !hasActions {
		return false
	}
	for _, change := range changes {
		switch members, _ := change.(document.Object); {
		case hasActions:
			for action, item := range members {
				r.changeItem(target, action, item)
			}
		case all.has("add"):
			r.changeItem(target, "Create", change)
		default:
			r.changeItem(target, "Delete", change)
		}
	}
	return true
}

// changeItem leaves the list with no shape, since its items may now have come in several.
func (r *resource) changeItem(target *field, action string, item any) {
	list := r.fields.get(target.name.exact)
	items := withoutItems(list, []any{item})
	if changes, isObject := item.(document.Object); action == "Update" && isObject && list != nil {
		all, _ := list.value.([]any)
		if i := slices.IndexFunc(all, func(old any) bool { return idOf(old) == idOf(item) }); i >= 0 {
			item = merged(all[i], changes)
		}
	}
	if action != "Delete" {
		items = append(items, item)
	}
	r.fields.set(target.with(model.Anything, items))
}

// isListOfChanges reports whether a structure has only members such as AddOrUpdateLabels and RemoveLabels.
func isListOfChanges(shape *model.Shape) bool {
	return isStructure(shape) && len(shape.Members) > 0 && !slices.ContainsFunc(shape.Fields(), func(member string) bool {
		of := shape.Field(member).Type
		return !wordsOf(member).has("add", "remove", "enable", "disable") || of != model.List && of != model.Map
	})
}

// applyChanges applies such a structure to the list or the map that it is named after, and reports whether it is one.
func (r *resource) applyChanges(f *field) bool {
	target := r.noun.known.closest(f.name, nil)
	if target == nil || !isListOfChanges(f.shape) || target.shape.Type != model.List && target.shape.Type != model.Map {
		return false
	}
	changes, _ := f.value.(document.Object)
	for _, member := range slices.Backward(f.shape.Fields()) {
		old, removes := r.fields.get(target.name.exact), wordsOf(member).has("remove", "disable")
		items, _ := changes[member].([]any)
		switch entries, _ := changes[member].(document.Object); {
		case target.shape.Type == model.Map:
			all := merged(cmp.Or(old, target).value, entries)
			maps.DeleteFunc(all, func(key string, _ any) bool { return slices.Contains(items, any(key)) })
			r.fields.set(target.with(target.shape, all))
		case removes:
			r.fields.set(target.with(model.Anything, withoutItems(old, items)))
		default:
			r.fields.set(target.with(model.Anything, withItems(old, items)))
		}
	}
	return true
}
