package test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

func TestWhatTheFormatHasForOtherServices(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	pasted := s.read("testdata/pasted.yaml")
	s.write("files/good.yaml", pasted)
	s.write("files/bad.yaml", strings.NewReplacer("pasted/attributes", "pasted/not-found", "DNSName==", "LoadBalancerName==").Replace(pasted))
	s.write("files/deleted.yaml", s.read("testdata/deleted.yaml"))
	// With this selector, the controller sees only resources that have kept their labels.
	s.startLocal("--scenarios=files", "--focus-regex=reverted|attributes/resumed", "--controller-arg=--watch-selectors=team=orders").exits(1)
	s.Expect(verdicts(s.report())).To(Equal(map[string]report.Outcome{
		"pasted/attributes/reverted": "passed", "pasted/attributes/resumed": "passed", "pasted/not-found/reverted": "failed",
		"deleted/port/reverted": "passed",
	}))
	bad := specOf(s.report(), "pasted/not-found/reverted")
	s.Expect(bad.Fails).To(BeEquivalentTo("bad-scenario"))
	s.Expect(bad.Reason).To(MatchRegexp(`bad\.yaml:\d+: the look-up of \${arn} must give a single value`))

	calls := s.artifact("aws_calls.jsonl")
	s.Expect(strings.Count(calls, `"action":"CreateLoadBalancer"`)).To(Equal(5))
	s.Expect(strings.Count(calls, `"action":"DeleteLoadBalancer"`)).To(Equal(2), "the annotation retains all but the two fixtures")
	s.Expect(calls).To(MatchRegexp(`"Key":"neighbour","Value":"[^"]+\.elb\.invalid"`))
	s.Expect(calls).To(ContainSubstring(`"Value":"[redacted]"`))
	s.expectInNoArtifact("s3cret-of-a-fixture")
}
