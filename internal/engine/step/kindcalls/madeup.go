package kindcalls

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// This file makes up the calls that the controller has not shown, from the service's model.

// UsualDeletion makes up the deletion, for a controller that has not shown its own.
// It returns none unless the creation has a text for each member that the call needs.
func UsualDeletion(service *model.Service, kind *ack.Kind, creation *gateway.Call) gateway.Calls {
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

// ReadOf makes up the read of what a call has created, and returns it with the ids that its reply would have. It returns nil if the
// service has no such read, or if that needs an id of the main resource: the thing is then a part of that one, and goes with it.
func ReadOf(service *model.Service, made, main *gateway.Call) (*gateway.Call, []string) {
	noun := strings.Join(model.Words(made.Action)[1:], "")
	ofMain, known := document.Texts(main.Parameters, main.Reply), document.Leaves(made.Reply, made.Parameters)
	var ids []string
	for _, leaf := range known {
		if of, isID := model.CutID(leaf.Key()); isID && (of == noun || of == "") {
			ids = append(ids, leaf.Text)
		}
	}
	for _, action := range slices.Sorted(maps.Keys(service.Operations)) {
		words := model.Words(action)
		if len(ids) == 0 || !cloud.IsRead(action) || strings.TrimSuffix(strings.Join(words[1:], ""), "s") != strings.TrimSuffix(noun, "s") {
			continue
		}
		input, complete := requiredInput(service.Operations[action], known)
		isPart := slices.ContainsFunc(document.Leaves(input), func(leaf document.Leaf) bool {
			return slices.Contains(ofMain, leaf.Text) && !strings.HasPrefix(strings.ToLower(leaf.Key()), noun)
		})
		if complete && !isPart {
			return &gateway.Call{Action: action, Parameters: input}, ids
		}
	}
	return nil, nil
}

// requiredInput fills in what an operation requires from leaves of the same names, and reports whether they had it all.
func requiredInput(operation *model.Operation, leaves []document.Leaf) (input document.Object, complete bool) {
	required, input := operation.Input.Shape.Required, document.Object{}
	for _, leaf := range leaves {
		if slices.Contains(required, leaf.Key()) {
			input[leaf.Key()] = leaf.Text
		}
	}
	return input, len(input) == len(required)
}
