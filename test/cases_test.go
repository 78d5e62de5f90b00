package test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

// The files in testdata/cases come from public bug reports.
func TestEachCaseGetsAVerdictOnTheController(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	args := []string{unhurried, "--focus-regex=/(reverted|resumed)$"}
	for _, file := range s.glob("testdata/cases/*.yaml") {
		path, err := filepath.Abs(file)
		s.must(err)
		args = append(args, "--scenarios="+path)
	}
	// Two checks side by side would share this one's name.
	s.startLocal(append(args, "--skip-regex=literal-name/resumed")...).exits(1)

	failures := map[string]string{}
	for _, spec := range s.report().Specs {
		if spec.Outcome != report.Passed {
			failures[strings.TrimPrefix(spec.ID, "case/")] = spec.Fails + ", " + spec.Reason
		}
	}
	want := map[string]string{
		"empty-attribute":  "not-reverted, controller: ",
		"oidc-rule":        "refused, controller: AWS refused ModifyRule: InvalidLoadBalancerAction: ",
		"refused-revert":   "not-reverted, controller: AWS refused ModifyRule: InvalidLoadBalancerAction: ",
		"sni-certificates": "never-read, controller: ",
		"two-headers":      "wrote, controller: ",
		"two-ports":        "wrote, controller: ",
	}
	for name, prefix := range want {
		s.Expect(failures).To(HaveKeyWithValue(name+"/reverted", HavePrefix(prefix)))
		s.Expect(failures).To(HaveKeyWithValue(name+"/resumed", HavePrefix(prefix)))
	}
	s.Expect(failures).To(HaveKeyWithValue("http-to-tcp-health-check/resumed", HavePrefix("wrote, controller: AWS refused ModifyTargetGroup: ")))
	s.Expect(failures).To(HaveLen(2*len(want) + 1))
}
