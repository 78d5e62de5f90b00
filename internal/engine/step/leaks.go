package step

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// expectNothingElseLeft fails if AWS still has something that the controller has created beside the resource itself.
func (f *Field) expectNothingElseLeft(ctx context.Context) error {
	main := verdict.Creation(f.Kind, f.Calls())
	for _, made := range f.Calls().Writes().Accepted() {
		if !cloud.IsCreation(made.Action) || made.Action == main.Action {
			continue
		}
		read, ids := readOf(f.Trial.Engine.Service.Model(), made, main)
		if read == nil {
			continue
		}
		// Any error will do: there is no telling how this read says that the thing is gone.
		reply, err := f.Call(ctx, read.Action, read.Parameters)
		leaves := document.Leaves(reply)
		state, _ := f.Kind.StateOf(leaves)
		if err == nil && state == ack.Ready && slices.ContainsFunc(leaves, func(leaf document.Leaf) bool { return slices.Contains(ids, leaf.Text) }) {
			return f.Blame(verdict.Failf(verdict.Leaked, "the custom resource is gone, and AWS still has the %s that the controller made by %s", ids[0], made.Action).Calling(made.Action))
		}
	}
	return nil
}

// readOf makes up the read of what a call has created, and returns it with the ids that its reply would have. It returns nil if the
// service has no such read, or if that needs an id of the main resource: the thing is then a part of that one, and goes with it.
func readOf(service *model.Service, made, main *gateway.Call) (*gateway.Call, []string) {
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
