package session

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// The models do not say what an operation does, so its verb has to.
var (
	creatingVerbs = strings.Fields("Allocate Clone Copy Create Import Issue Launch Provision Publish Purchase Register Replicate Request Restore Run Upload")
	deletingVerbs = strings.Fields("Delete Deprovision Deregister Release Terminate")
	// endingVerbs stand for a deletion only where the service has no other, as with a grant or a job.
	endingVerbs = strings.Fields("Cancel Close Retire Revoke")

	verbAndNoun = regexp.MustCompile(`^(?:Admin|Batch)?([A-Z][a-z]+)(.*)$`)
)

// splitAction returns an action's verb, and the noun for the thing that it acts on.
func splitAction(action string) (verb, noun string) {
	match := verbAndNoun.FindStringSubmatch(action)
	if match == nil {
		return "", ""
	}
	verb, noun = match[1], match[2]
	switch {
	case verb == "Subscribe":
		return "Create", noun + "Subscription"
	case verb == "Unsubscribe":
		return "Delete", noun + "Subscription"
	case verb == "Associate":
		return verb, noun + "Association"
	case verb == "Disassociate":
		return "Delete", noun + "Association"
	case verb == "Schedule" && strings.HasSuffix(noun, "Deletion"):
		return "Delete", strings.TrimSuffix(noun, "Deletion")
	}
	return verb, noun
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

// vocabulary knows which of a service's calls create and delete what.
type vocabulary struct {
	service *model.Service
	// kinds are the controller's.
	kinds []string
	// deletions are by the singular noun for what they delete.
	deletions map[string][]*model.Operation
}

func newVocabulary(service *model.Service, kinds []string) vocabulary {
	v := vocabulary{service: service, kinds: kinds, deletions: map[string][]*model.Operation{}}
	endings := map[string][]*model.Operation{}
	for action, operation := range service.Operations {
		verb, noun := splitAction(action)
		noun = singular(noun)
		switch {
		case noun == "" || noun == "Tag":
		case slices.Contains(deletingVerbs, verb):
			v.deletions[noun] = append(v.deletions[noun], operation)
		case slices.Contains(endingVerbs, verb):
			endings[noun] = append(endings[noun], operation)
		}
	}
	maps.Copy(endings, v.deletions)
	v.deletions = endings
	return v
}

// creation is one thing that a call makes.
type creation struct {
	// noun is the one that its deletion has, and title is how to name it to the user.
	noun, title string
	input       wire.Document
	// isSetting means that it is put on a resource, and is not worth naming beside that.
	isSetting bool
}

// deletion is what a call deletes.
type deletion struct {
	noun string
	// ids has, for each of the members that say which, its one value or its list.
	ids [][]value
}

// creationsBy returns what a call makes if it succeeds.
func (v vocabulary) creationsBy(call *wire.Request) []creation {
	verb, title := splitAction(call.Action)
	own := singular(title)
	noun := v.deletedAs(own)
	isKind := slices.Contains(v.kinds, own) || slices.Contains(v.kinds, title)
	// Beside CreateThing, PutThing and StartThing act on a thing that exists.
	isOnlyWay := v.service.Operations["Create"+title] == nil
	if noun != "" && noun != own {
		title = noun
	}
	switch {
	case slices.Contains(creatingVerbs, verb) && (noun != "" || isKind), (verb == "Start" || verb == "Associate") && isOnlyWay && isKind:
		return []creation{{noun: cmp.Or(noun, own), title: title, input: call.Input}}
	case verb == "Put" && isOnlyWay && (noun == own || noun != "" && isKind):
		return []creation{{noun: noun, title: title, input: call.Input, isSetting: !isKind}}
	case verb == "Delete":
		return v.finalSnapshots(own, call.Input)
	}
	var made []creation
	for _, record := range changedRecords(call, "CREATE", "UPSERT") {
		made = append(made, creation{noun: own, title: own, input: record})
	}
	return made
}

// deletedAs returns the noun under which the service deletes a thing, or "". A creation often says more, as
// in DBInstanceFromDBSnapshot or MetricAlarm, so it is the longest noun that starts the words, or else ends them.
func (v vocabulary) deletedAs(words string) string {
	startsWord := func(i int) bool { return i == len(words) || 'A' <= words[i] && words[i] <= 'Z' }
	for end := len(words); end > 0; end-- {
		if noun := singular(words[:end]); startsWord(end) && v.deletions[noun] != nil {
			return noun
		}
	}
	for start := range len(words) {
		if v.deletions[words[start:]] != nil {
			return words[start:]
		}
	}
	return ""
}

func isFinalSnapshot(member string) bool {
	return strings.HasPrefix(member, "Final") && strings.Contains(member, "Snapshot")
}

// finalSnapshots returns the snapshot that the deletion of a database or a cache leaves, if it asks for one.
func (v vocabulary) finalSnapshots(deleted string, input wire.Document) []creation {
	for member, name := range input {
		if _, isText := name.(string); !isText || !isFinalSnapshot(member) {
			continue
		}
		noun := deleted + "Snapshot"
		if v.deletions[noun] == nil {
			noun = v.deletedAs(idEnding.ReplaceAllString(member, ""))
		}
		return []creation{{noun: noun, title: noun, input: wire.Document{noun + "Name": name}}}
	}
	return nil
}

// changedRecords returns what identifies each record in a batch of Route 53's that has one of some actions.
func changedRecords(call *wire.Request, actions ...string) []wire.Document {
	batch, _ := call.Input["ChangeBatch"].(wire.Document)
	changes, _ := batch["Changes"].([]any)
	var records []wire.Document
	for _, item := range changes {
		change, _ := item.(wire.Document)
		action, _ := change["Action"].(string)
		if set, _ := change["ResourceRecordSet"].(wire.Document); slices.Contains(actions, action) {
			records = append(records, wire.Document{
				"HostedZoneId": call.Input["HostedZoneId"], "Name": set["Name"], "Type": set["Type"], "SetIdentifier": set["SetIdentifier"],
			})
		}
	}
	return records
}

// deletionsBy returns what a call deletes if it succeeds.
func (v vocabulary) deletionsBy(call *wire.Request) []deletion {
	_, noun := splitAction(call.Action)
	noun = singular(noun)
	if slices.Contains(v.deletions[noun], call.Operation()) {
		return []deletion{{noun, idsIn(call)}}
	}
	var deleted []deletion
	for _, record := range changedRecords(call, "DELETE") {
		deleted = append(deleted, deletion{noun, slices.Collect(slices.Chunk(valuesIn("", record), 1))})
	}
	return deleted
}

// idsIn returns the values of the members that say which resource a call is about. Choices, tokens and optional numbers say only how.
func idsIn(call *wire.Request) [][]value {
	if call.Operation() == nil {
		return nil
	}
	var ids [][]value
	input := call.Operation().Input.Shape
	for name, member := range input.Members {
		_, isNumber := call.Input[name].(float64)
		isOption := member.Shape.Enum != nil || isNumber && !slices.Contains(input.Required, name) || isFinalSnapshot(name)
		isToken := member.IdempotencyToken || member.Location == model.InHeader || strings.HasSuffix(name, "Token")
		if values := valuesIn(name, call.Input[name]); len(values) > 0 && !isOption && !isToken {
			ids = append(ids, values)
		}
	}
	return ids
}

// isNeededToDelete reports whether the deletion of a thing takes a member. For a thing with no deletion of its own, any member counts.
func (v vocabulary) isNeededToDelete(noun, member string) bool {
	for _, operation := range v.deletions[noun] {
		for name := range operation.Input.Shape.Members {
			if strings.EqualFold(name, member) {
				return true
			}
		}
	}
	return v.deletions[noun] == nil
}
