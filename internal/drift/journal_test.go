package drift

import (
	"encoding/json"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

// journal makes calls of the controller's from lines of the form "ACTION [JSON] [CODE]".
// The JSON, which has no spaces, is the parameters of a write or the reply to a read.
// The code Injected makes a refusal of the tester's own, and a line that starts with "tester " is the tester's call.
func journal(t *testing.T, lines ...string) []*gateway.Call {
	t.Helper()
	var calls []*gateway.Call
	for i, line := range lines {
		call := &gateway.Call{Sequence: int64(i + 1), Caller: gateway.Controller}
		line, byTester := strings.CutPrefix(line, "tester ")
		if byTester {
			call.Caller = gateway.Tester
		}
		words := strings.Fields(line)
		call.Action = words[0]
		for _, word := range words[1:] {
			switch {
			case word == "Injected":
				call.Error = "AccessDenied: on purpose"
				call.Injected = gateway.Refused
			case !strings.HasPrefix(word, "{"):
				call.Error = word + ": no"
			case call.IsWrite():
				call.Parameters = parsed(t, word)
			default:
				call.Reply = parsed(t, word)
			}
		}
		calls = append(calls, call)
	}
	return calls
}

func parsed(t *testing.T, text string) (parsed cloud.Document) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

// stateWith makes an object from conditions of the form "TYPE=STATUS".
func stateWith(conditions ...string) state {
	var items []any
	for _, each := range conditions {
		kind, status, _ := strings.Cut(each, "=")
		items = append(items, cloud.Document{"type": kind, "status": status})
	}
	return state{&unstructured.Unstructured{Object: cloud.Document{"status": cloud.Document{"conditions": items}}}}
}

var (
	syncedState   = stateWith(syncedCondition + "=True")
	unsyncedState = stateWith(syncedCondition + "=False")
)

// kindOf returns "" for no failure.
func kindOf(f *Failure) FailureKind {
	if f == nil {
		return ""
	}
	return f.Kind
}
