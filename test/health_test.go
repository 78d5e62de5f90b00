package test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestUnknownGate(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.expectUnknownGate(s.startLocal("--feature-gates=NoSuchGate=true", endless))
}

func (s *sandbox) expectUnknownGate(p *process) {
	s.t.Helper()
	const words = "unknown feature gate: NoSuchGate"
	s.Expect(p.exits(3)).To(ContainSubstring(words))
	r := s.expectEnded("the controller crashed.*exit code 1")
	s.Expect(r.Notices).To(BeEmpty())
	s.Expect(s.artifact(r.Diagnoses[0].Log)).To(ContainSubstring(words))
	s.Expect(s.junit().failures()).To(ContainElement(And(ContainSubstring(words), ContainSubstring(r.Diagnoses[0].Log))))
}

func TestRecoveredPanic(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// v1.11.0 takes it that an attribute has a value.
	scenario := strings.Replace(s.read("../suites/elbv2/load-balancer/attributes.yaml"), `, value: "90"`, "", 1)
	s.startLocal("--scenarios="+s.write("panic.yaml", scenario), "--focus-regex=quiet", endless).exits(3)
	r := s.expectEnded("the controller recovered from a panic")
	s.Expect(r.Diagnoses[0].Quotes).To(HaveExactElements(ContainSubstring("nil pointer"), ContainSubstring("load_balancer/hooks.go")))
}

func TestMissingRBAC(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dir := s.faultyCheckout("")
	role := filepath.Join(dir, "config/rbac/cluster-role-controller.yaml")
	// Both verbs must go: where the API server can stream a list through a watch, either one fills a cache.
	unreadable := strings.NewReplacer("  - list\n", "", "  - watch\n", "").Replace(s.read(role))
	s.must(os.WriteFile(role, []byte(unreadable), 0o644))
	s.startLocal("--controller="+dir, weights, "--wait-timeout=30s").exits(3)
	r := s.expectEnded("the controller runs, but after .* it")
	s.Expect(r.Diagnoses[0].Quotes).To(ContainElement(ContainSubstring("is forbidden")))
}

func TestAWSThatNeverAnswers(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// It takes connections and never answers, as behind a firewall that drops packets.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	defer silent.Close()
	s.startLocal("--controller-arg=--aws-endpoint-url=http://"+silent.Addr().String(), weights, "--wait-timeout=12s").exits(3)
	s.expectEnded("the controller runs, but after .* it has written no status")
}
