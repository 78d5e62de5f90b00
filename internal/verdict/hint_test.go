package verdict

import (
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
)

func TestManifestHint(t *testing.T) {
	spec := gatewaytest.Parse(t, `{"port":70000,"check":{"path":"/a.b"},"unsent":"other","empty":""}`)
	for message, want := range map[string]string{
		"ValidationError: Value '70000' at 'port' is too large": "spec.port, 70000,",
		"ValidationError: the path is not valid: /a.b.":         "spec.check.path, /a.b,",
		"ValidationError: Value '700001' is too large":          "",
		"ValidationError: other must be given":                  "",
		"":                                                      "",
	} {
		calls := gatewaytest.Calls(t, `CreateThing {"Port":70000,"Path":"/a.b","Empty":""}`)
		calls[0].Error = message
		got := ManifestHint(thing, spec, calls)
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q; want %q", message, got, want)
		}
	}
}
