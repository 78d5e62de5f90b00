// Package habit has the ways in which AWS answers, and no stand-in does by itself. The gateway stages one for a resource at a time.
package habit

import (
	"net/http"
	"regexp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// rewriting makes a habit of a function that returns a changed copy of a reply.
func rewriting(rewrite func(reply document.Object) any) gateway.Habit {
	return func(_ *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		reply := forward()
		if rewritten, _ := rewrite(reply).(document.Object); reply != nil && document.Text(rewritten) != document.Text(reply) {
			return rewritten, nil
		}
		return nil, nil
	}
}

var invalidValue = regexp.MustCompile(`^(Validation|InvalidParameter|InvalidInput|InvalidArg|InvalidRequest|InvalidConfiguration|InvalidAttributeValue|BadRequest|Malformed)`)

// RefuseAsInvalid refuses every write, with an error by which the operation refuses a value. Of several it takes one that the
// controller declares terminal, since nothing says which of them AWS would choose.
func RefuseAsInvalid(service *model.Service, terminal []string) gateway.Habit {
	return func(call *gateway.Call, _ func() document.Object) (document.Object, *wire.Error) {
		if !call.IsWrite() {
			return nil, nil
		}
		codes := slices.DeleteFunc(errorCodes(service, call.Action), func(code string) bool { return !invalidValue.MatchString(code) })
		chosen := max(0, slices.IndexFunc(codes, func(code string) bool { return slices.Contains(terminal, code) }))
		return nil, wire.Errorf(codes[chosen], "ackdrift refused a value as invalid, on purpose")
	}
}

// errorCodes lists an operation's own, and then those for an invalid value that all operations of its protocol have.
func errorCodes(service *model.Service, action string) (codes []string) {
	isQuery := slices.Contains([]model.Protocol{model.Query, model.EC2}, service.Metadata.Protocols[0])
	if operation := service.Operations[action]; operation != nil {
		for _, name := range operation.Errors {
			if code := service.Errors[name].Code; code != "" {
				name = code
			}
			codes = append(codes, name)
		}
	}
	if isQuery {
		return append(codes, "ValidationError", "InvalidParameterValue")
	}
	return append(codes, "ValidationException", "InvalidParameterValue")
}

// Repeat answers each read as AWS answered one of the same operation among some earlier calls, and leaves the writes to another habit.
func Repeat(earlier gateway.Calls, writes gateway.Habit) gateway.Habit {
	return func(call *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		i := slices.IndexFunc(earlier, func(other *gateway.Call) bool { return other.Action == call.Action })
		switch {
		case call.IsWrite() || i < 0:
			return writes(call, forward)
		case earlier[i].Error != "":
			return nil, &wire.Error{Status: earlier[i].Status, Code: earlier[i].Code(), Message: earlier[i].Message()}
		default:
			return earlier[i].Reply, nil
		}
	}
}

// Deny refuses every write, as AWS does for a role that lacks the permission.
func Deny(call *gateway.Call, _ func() document.Object) (document.Object, *wire.Error) {
	if !call.IsWrite() {
		return nil, nil
	}
	return nil, &wire.Error{Status: http.StatusForbidden, Code: "AccessDenied", Message: "ackdrift refused this call on purpose"}
}

// ButForRemovals keeps a habit from the calls that only take something away.
func ButForRemovals(habit gateway.Habit) gateway.Habit {
	return func(call *gateway.Call, forward func() document.Object) (document.Object, *wire.Error) {
		if cloud.IsRemoval(call.Action) {
			return nil, nil
		}
		return habit(call, forward)
	}
}
