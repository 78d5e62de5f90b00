package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestBadInputCreatesNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ arg, want string }{
		"unknown flag":       {"--focus=x", "unknown flag: --focus"},
		"malformed gate":     {"--feature-gates=A", `"A" is not a feature gate`},
		"no controller":      {"--controller=.", "is not an ACK controller: it has no go.mod"},
		"unwritable folder":  {"--artifacts=file/below", "cannot use the artifacts folder file/below"},
		"filter for nothing": {"--label-filter=nothing", "select none"},
		"bad scenario":       {"--scenarios=bad.yaml", `bad.yaml:3: unknown key "naam"`},
		"missing list":       {"--known-defects=absent.yaml", "absent.yaml"},
		"missing kind file":  {"--cluster=kind --kind-config=absent.yaml", "--kind-config: open absent.yaml"},
		"not kind's file":    {"--cluster=auto --kind-config=bad.yaml", "--kind-config: bad.yaml: this is not kind's configuration"},
		"no kubeconfig":      {"--cluster=existing", "needs a kubeconfig"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.write("file", "")
			s.write("bad.yaml", "formatVersion: 1\nservice: elbv2\nnaam: x\n")
			output := s.startLocal(strings.Fields(c.arg)...).exits(2)
			s.Expect(output).To(And(HavePrefix("error: "), ContainSubstring(c.want)))
			s.Expect(strings.Count(output, "\n")).To(Equal(1))
			s.Expect(s.artifacts).NotTo(BeADirectory())
			s.expectNothingLeft()
		})
	}
}

func TestListRefusesAFileWithItsLineAndRemedy(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	literal := s.read("testdata/cases/literal-name.yaml")
	withQuery := func(query string) string {
		return strings.NewReplacer("orders-api", "${name}", "TargetGroups[0].HealthCheckPath", query).Replace(literal)
	}
	unreadable := func(name string) string { return s.read("testdata/cases/unreadable/" + name + ".yaml") }
	for text, want := range map[string]string{
		literal:                            `8: spec.name is "orders-api" for every check .* write \${name}`,
		withQuery("lenth(TargetGroups)"):   `18: .* unknown function "lenth"; did you mean "length"`,
		withQuery("sort_by(TargetGroups)"): `18: .* sort_by the wrong number of arguments, 1; it takes 2`,
		withQuery("TargetGroups" + strings.Repeat(" | [@,@]", 40)): `18: the query could grow past the limit .* use fewer steps`,
		unreadable("tab-indented"):                                 `6: .* tab.* indent with spaces`,
		unreadable("markdown-fence"):                               `1: .* Markdown code fence.* keep only the lines between`,
		unreadable("non-breaking-spaces"):                          `6: .* non-breaking space.* replace each`,
	} {
		s.write("a.yaml", text)
		s.Expect(s.start("--list", "--scenarios=a.yaml").exits(2)).To(MatchRegexp(`^error: a\.yaml:` + want + `.*\n$`))
	}
}

func TestLiteralNameWorksWhereNoTwoChecksOverlap(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	file := "--scenarios=" + s.write("a.yaml", s.read("testdata/cases/literal-name.yaml"))
	s.Expect(s.start("--list", file, "--focus-regex=reverted").exits(0)).To(Equal("case/literal-name/reverted\n"))
	s.Expect(s.start("--list", file, "--parallel=1").exits(0)).To(ContainSubstring("case/literal-name/resumed"))
}

func TestHelpCallOfKubetest2(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Expect(s.start("--help", "--cluster=kind", "--strict").exits(0)).To(ContainSubstring("--feature-gates"))
	s.Expect(s.start("--help", "--strcit").exits(2)).To(ContainSubstring("--strcit"))
	s.Expect(s.glob(s.work, "*")).To(BeEmpty())
	s.Expect(s.path("cache", "runs")).NotTo(BeADirectory())
}

func TestList(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Expect(s.start("--list", "--label-filter=Rule && ignored", "--skip-regex=tags|trans|cond|oidc|two-").exits(0)).To(
		Equal("rule/actions/ignored\nrule/priority/ignored\n"))
}

func TestControllerThatDoesNotCompile(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dir := s.checkout()
	s.must(os.WriteFile(filepath.Join(dir, "apis/v1alpha1/broken.go"), []byte("package v1alpha1\n\nvar _ = noSuchName\n"), 0o644))
	output := s.startLocal("--controller=" + dir).exits(3)
	s.Expect(strings.Count(output, "error: ")).To(Equal(1))
	s.Expect(output).To(ContainSubstring("broken.go:3:9: undefined: noSuchName"))
	s.Expect(s.junit().failures()).To(HaveKeyWithValue("build", ContainSubstring("noSuchName")))
	s.expectNothingLeft()
}

func TestAutoWithNoEngine(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.setenv("KIND_EXPERIMENTAL_PROVIDER=no-such-engine")
	production := s.foreignCluster("production")
	s.Expect(s.start("--exec=true").exits(0)).To(ContainSubstring("local, because no container engine answers"))

	s.underKubetest2()
	s.Expect(s.start().exits(3)).To(ContainSubstring("kind needs a container engine"))
	s.Expect(s.junit().failures()).To(HaveKey("validate"))
	production.expectUntouched()
	s.expectNothingLeft()
}
