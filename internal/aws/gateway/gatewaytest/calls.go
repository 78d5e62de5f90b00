// Package gatewaytest makes up the calls of a journal, for tests of the decisions that rest on them.
package gatewaytest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Calls makes calls of the controller's from lines of the form "ACTION [JSON] [CODE]".
// The JSON, which has no spaces, is the parameters of a write or the reply to a read.
// The code Injected makes a refusal of the tester's own, and a line that starts with "tester " is the tester's call.
func Calls(t *testing.T, lines ...string) gateway.Calls {
	t.Helper()
	var calls gateway.Calls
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
				call.Injected = report.CallRefused
			case !strings.HasPrefix(word, "{"):
				call.Error = word + ": no"
			case call.IsWrite():
				call.Parameters = Parse(t, word)
			default:
				call.Reply = Parse(t, word)
			}
		}
		calls = append(calls, call)
	}
	return calls
}

// Parse reads a JSON object.
func Parse(t *testing.T, text string) (parsed document.Object) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}
