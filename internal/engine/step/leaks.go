package step

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/step/kindcalls"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// expectNothingElseLeft fails if AWS still has something that the controller has created beside the resource itself.
func (f *Field) expectNothingElseLeft(ctx context.Context) error {
	main := verdict.Creation(f.Kind, f.Calls())
	for _, made := range f.Calls().Writes().Accepted() {
		if !cloud.IsCreation(made.Action) || made.Action == main.Action {
			continue
		}
		read, ids := kindcalls.ReadOf(f.Trial.Engine.Service.Model(), made, main)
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
