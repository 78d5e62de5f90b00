package drift

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

func callsWhere(calls []*gateway.Call, keep func(*gateway.Call) bool) []*gateway.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(call *gateway.Call) bool { return !keep(call) })
}

func byController(calls []*gateway.Call) []*gateway.Call {
	return callsWhere(calls, func(call *gateway.Call) bool { return call.Caller == gateway.Controller })
}

// acceptedCalls returns the controller's calls that AWS carried out.
func acceptedCalls(calls []*gateway.Call) []*gateway.Call {
	return callsWhere(byController(calls), func(call *gateway.Call) bool { return call.Error == "" })
}

func acceptedWrites(calls []*gateway.Call) []*gateway.Call {
	return callsWhere(acceptedCalls(calls), (*gateway.Call).IsWrite)
}

// controllerWrites returns the controller's writes, whether or not AWS accepted them.
func controllerWrites(calls []*gateway.Call) []*gateway.Call {
	return callsWhere(byController(calls), (*gateway.Call).IsWrite)
}

func controllerWrote(calls []*gateway.Call) bool { return len(controllerWrites(calls)) > 0 }

func writeActions(calls []*gateway.Call) []string {
	var actions []string
	for _, call := range controllerWrites(calls) {
		actions = append(actions, call.Action)
	}
	return actions
}

// listWrites names the controller's writes for a message, in order.
func listWrites(calls []*gateway.Call) string { return strings.Join(writeActions(calls), ", ") }

// listDistinctWrites names each action once, for a message about a controller that repeats itself.
func listDistinctWrites(calls []*gateway.Call) string {
	actions := writeActions(calls)
	slices.Sort(actions)
	return strings.Join(slices.Compact(actions), ", ")
}

// lastSequence returns the sequence number of the last call, or 0 if there is none.
func lastSequence(calls []*gateway.Call) int64 {
	if len(calls) == 0 {
		return 0
	}
	return calls[len(calls)-1].Sequence
}
