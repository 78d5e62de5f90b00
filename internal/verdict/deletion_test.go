package verdict

import (
	"slices"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
)

func TestDeletionFailed(t *testing.T) {
	const missing, refusedUpdate = "GetThing NoSuchThing", "ModifyThing ValidationError"
	for name, tc := range map[string]struct {
		before, since []string
		want          bool
	}{
		"under way":                      {nil, []string{"GetThing", "DeleteThing"}, false},
		"refused":                        {nil, []string{"GetThing", "DeleteThing ResourceInUse"}, true},
		"denied":                         {nil, []string{"DeleteThing AccessDenied"}, true},
		"throttled":                      {nil, []string{"DeleteThing Throttling"}, false},
		"refused on purpose":             {nil, []string{"DeleteThing Injected"}, false},
		"refused to the tester":          {nil, []string{"tester DeleteThing ResourceInUse"}, false},
		"an earlier reconcile creates":   {nil, []string{"CreateThing Duplicate"}, false},
		"an earlier refusal once more":   {[]string{refusedUpdate}, []string{refusedUpdate}, false},
		"an earlier refusal twice more":  {[]string{refusedUpdate}, []string{refusedUpdate, refusedUpdate}, true},
		"a new refusal after an old one": {[]string{refusedUpdate}, []string{"DeleteThing ResourceInUse"}, true},
		"not found a few times":          {nil, slices.Repeat([]string{missing}, maxNotFound-1), false},
		"not found for ever":             {nil, slices.Repeat([]string{missing}, maxNotFound), true},
		"still there at each read":       {nil, slices.Repeat([]string{"GetThing"}, maxNotFound), false},
		"parts that are not set":         {nil, slices.Repeat([]string{"GetA NoSuchA", "GetB NoSuchB"}, maxNotFound), false},
	} {
		if got := DeletionFailed(thing, gatewaytest.Calls(t, tc.before...), gatewaytest.Calls(t, tc.since...)); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
