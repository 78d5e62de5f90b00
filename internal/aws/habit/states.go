package habit

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// State is a value of the member that says whether a resource is ready.
type State struct {
	// Member is the end of a dotted path in the replies about the resource.
	Member, Value string
	// Read is the operation that asks for the resource itself.
	Read string
}

func (s State) in(reply document.Object) any {
	return document.Map(reply, func(path string, value any) any {
		// One level may wrap the resource. Further down are the states of its parts.
		if wrapper, isMember := strings.CutSuffix(path, "."+s.Member); isMember && strings.Count(wrapper, ".") <= 1 {
			return s.Value
		}
		return value
	})
}

// Stay shows a resource in a state.
func Stay(state State) gateway.Habit {
	return func(call *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		if !call.IsWrite() && call.Action != state.Read {
			return nil, nil // Any other read has the state of something else.
		}
		return rewriting(state.in)(call, forward)
	}
}

// ForReads keeps to a habit for some reads of one operation.
func ForReads(count int, read string, habit gateway.Habit) gateway.Habit {
	return func(call *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		if call.Action == read {
			count--
		}
		if count < 0 {
			return nil, nil
		}
		return habit(call, forward)
	}
}

// StayAfterUpdate shows a resource in a state once it has been updated. Until then, a read has the values from before the update.
func StayAfterUpdate(state State, isUpdate func(action string) bool) gateway.Habit {
	var before document.Object
	isUpdating := false
	return func(call *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		isUpdating = isUpdating || isUpdate(call.Action) && forward() != nil
		switch {
		case !isUpdating && call.Action == state.Read:
			before = forward()
		case isUpdating && call.Action == state.Read && before != nil:
			return state.in(before).(document.Object), nil
		case isUpdating:
			return Stay(state)(call, forward)
		}
		return nil, nil
	}
}

// StayAfterDeletion goes on showing a resource, in a state, once AWS has taken its deletion. Meanwhile AWS takes the deletion
// again. All else is answered as it was last, since the back end no longer has the resource.
func StayAfterDeletion(state State, isDeletion func(action string) bool, earlier gateway.Calls) gateway.Habit {
	replies, isDeleting := map[string]document.Object{}, false
	for _, call := range earlier.Reads().Accepted() {
		replies[call.Action] = call.Reply
	}
	return func(call *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		switch reply := replies[call.Action]; {
		case !isDeleting:
			replies[call.Action] = forward()
			isDeleting = isDeletion(call.Action) && replies[call.Action] != nil
		case call.Action == state.Read && reply != nil:
			return state.in(reply).(document.Object), nil
		default:
			return reply, nil
		}
		return nil, nil
	}
}
