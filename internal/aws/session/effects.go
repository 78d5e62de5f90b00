package session

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Kind is what the ledger asks of an ack.Kind, which the packages about AWS may not import.
type Kind interface {
	Creates(action string) bool
	Deletes(action, creation string) bool
	IDsInReply(reply document.Object) []string
}

var leadingVerb = regexp.MustCompile(`^(?:Admin|Batch)?[A-Z][a-z]+`)

// objectOf returns the words of an action after its verb.
func objectOf(action string) string {
	if action == "Subscribe" {
		return "Subscription"
	}
	return leadingVerb.ReplaceAllString(action, "")
}

// singular lets RunInstances pair with a deletion of either one instance or several.
func singular(noun string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"ss", "ss"}, {"s", ""}} {
		if stem, found := strings.CutSuffix(noun, ending[0]); found {
			return stem + ending[1]
		}
	}
	return noun
}

// effects knows which of a service's calls create and delete what. The controller's kinds say so, and for anything else the names do.
type effects struct {
	service *model.Service
	kinds   map[string]Kind
}

// creation is one thing that a call makes.
type creation struct {
	// noun is singular, and title is how to name it to the user.
	noun, title string
	input       document.Object
	// deletions are the operations that undo it. Without any, it goes with whatever deletion names it.
	deletions []string
	// isSetting means that it is put on a resource, and is not worth naming beside that.
	isSetting bool
}

// creationsBy returns what a call makes if it succeeds.
func (e effects) creationsBy(call *wire.Request) (made []creation) {
	action, object := call.Action, objectOf(call.Action)
	if call.Input["ChangeBatch"] != nil {
		for _, record := range changedRecords(call, "CREATE", "UPSERT") {
			made = append(made, creation{noun: singular(object), title: singular(object), input: record, deletions: []string{action}})
		}
		return made
	}
	if kind := e.kindCreatedBy(action); kind != "" {
		return []creation{{noun: kind, title: kind, input: call.Input, deletions: e.deletionsOf(kind, action)}}
	}
	// Beside CreateThing, PutThing acts on a thing that exists.
	isSetting := strings.HasPrefix(action, "Put") && e.service.Operations["Create"+object] == nil
	var nouns []string
	switch {
	case isSetting:
		nouns = []string{object}
	case cloud.IsCreation(action):
		nouns = nounsIn(object)
	case cloud.IsDeletion(action):
		return e.finalSnapshots(object, call.Input)
	}
	return e.firstDeletable(nouns, action, creation{input: call.Input, isSetting: isSetting})
}

// kindCreatedBy returns the name of the kind that an action creates, or "". One name can end in another, so the longest wins.
func (e effects) kindCreatedBy(action string) (created string) {
	for _, name := range slices.Sorted(maps.Keys(e.kinds)) {
		// RestoreDBInstanceFromDBSnapshot ends in the name of its source.
		if e.kinds[name].Creates(action) && len(name) > len(created) && !strings.HasSuffix(action, "From"+name) {
			created = name
		}
	}
	return created
}

// deletionsOf returns the operations that delete one or several of the things that an action creates.
func (e effects) deletionsOf(noun, creation string) (deletions []string) {
	deletes := func(action, creation string) bool {
		return cloud.Undoes(action, creation, noun) || cloud.Undoes(singular(action), creation, noun)
	}
	if kind, isKind := e.kinds[noun]; isKind {
		deletes = func(action, creation string) bool {
			return kind.Deletes(action, creation) || kind.Deletes(singular(action), creation)
		}
	}
	for action := range e.service.Operations {
		if deletes(action, creation) {
			deletions = append(deletions, action)
		}
	}
	return deletions
}

// firstDeletable completes a creation with the first of some nouns that the service can delete. Without one, it has made nothing.
func (e effects) firstDeletable(nouns []string, action string, made creation) []creation {
	for _, noun := range nouns {
		made.noun, made.title = singular(noun), noun
		if made.deletions = e.deletionsOf(made.noun, action); made.deletions != nil && made.noun != "Tag" {
			return []creation{made}
		}
	}
	return nil
}

// nounsIn returns the runs of words that start a name, and then those that end it, each with the longest first.
// A creation often says more than its deletion, as in DBInstanceFromDBSnapshot or DefaultVpc.
func nounsIn(name string) []string {
	var starts, ends []string
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			starts, ends = append(starts, name[:i]), append(ends, name[i:])
		}
	}
	slices.Reverse(starts)
	return slices.Concat([]string{name}, starts, ends)
}

// kindsDeletedBy counts the kinds that an action deletes.
func (e effects) kindsDeletedBy(action string) (count int) {
	for _, kind := range e.kinds {
		if kind.Deletes(action, "") {
			count++
		}
	}
	return count
}

func isFinalSnapshot(member string) bool {
	return strings.HasPrefix(member, "Final") && strings.Contains(member, "Snapshot")
}

// finalSnapshots returns the snapshot that the deletion of a database or a cache leaves, if it asks for one.
func (e effects) finalSnapshots(deleted string, input document.Object) []creation {
	for member, name := range input {
		if _, isText := name.(string); isText && isFinalSnapshot(member) {
			of, _ := model.CutID(member)
			nouns := append([]string{deleted + "Snapshot"}, nounsIn(member[:len(of)])...)
			return e.firstDeletable(nouns, "", creation{input: document.Object{"Name": name}})
		}
	}
	return nil
}

// changedRecords returns what identifies each record in a batch of Route 53's that has one of some actions.
func changedRecords(call *wire.Request, actions ...string) []document.Object {
	batch, _ := call.Input["ChangeBatch"].(document.Object)
	changes, _ := batch["Changes"].([]any)
	var records []document.Object
	for _, item := range changes {
		change, _ := item.(document.Object)
		action, _ := change["Action"].(string)
		if set, _ := change["ResourceRecordSet"].(document.Object); slices.Contains(actions, action) {
			records = append(records, document.Object{
				"HostedZoneId": call.Input["HostedZoneId"], "Name": set["Name"], "Type": set["Type"], "SetIdentifier": set["SetIdentifier"],
			})
		}
	}
	return records
}

// ids has, for each of the members that say which resource a call is about, its one value or its list.
type ids [][]value

// deletedBy returns the ids of each thing that a deletion names.
func deletedBy(call *wire.Request) (deleted []ids) {
	if call.Input["ChangeBatch"] == nil {
		return append(deleted, idsIn(call))
	}
	for _, record := range changedRecords(call, "DELETE") {
		deleted = append(deleted, slices.Collect(slices.Chunk(valuesIn(record), 1)))
	}
	return deleted
}

// idsIn leaves out switches, choices, tokens and optional numbers, which say only how.
func idsIn(call *wire.Request) ids {
	if call.Operation() == nil {
		return nil
	}
	var found ids
	input := call.Operation().Input.Shape
	for name, member := range input.Members {
		_, isNumber := call.Input[name].(float64)
		isOption := member.Shape.Type == model.Boolean || member.Shape.Enum != nil || isNumber && !slices.Contains(input.Required, name) || isFinalSnapshot(name)
		isToken := member.IdempotencyToken || member.Location == model.InHeader || strings.HasSuffix(name, "Token")
		if values := valuesIn(document.Object{name: call.Input[name]}); len(values) > 0 && !isOption && !isToken {
			found = append(found, values)
		}
	}
	return found
}

// isNeededToDelete reports whether the deletion of a thing takes a member. For a thing with no deletion of its own, any member counts.
func (e effects) isNeededToDelete(c creation, member string) bool {
	for _, action := range c.deletions {
		for name := range e.service.Operations[action].Input.Shape.Members {
			if strings.EqualFold(name, member) {
				return true
			}
		}
	}
	return c.deletions == nil
}
