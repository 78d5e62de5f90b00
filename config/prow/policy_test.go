package prow

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestDocumentedPolicyAllowsTheCallsOfTheTesterAndItsScenarios(t *testing.T) {
	_, block, _ := strings.Cut(read(t, "../../docs/aws-account.md"), "```json\n")
	var policy struct{ Statement []struct{ Action []string } }
	if err := json.NewDecoder(strings.NewReader(block)).Decode(&policy); err != nil {
		t.Fatalf("the policy in docs/aws-account.md: %v", err)
	}
	var allowed []string
	for _, statement := range policy.Statement {
		allowed = append(allowed, statement.Action...)
	}
	for _, source := range []struct{ files, call, service string }{
		{"internal/services/elbv2/account/*.go", `\bec2\.(\w+)Input\{`, "ec2"},
		{"internal/services/elbv2/account/*.go", `\belb\.(\w+)Input\{`, "elasticloadbalancing"},
		{"suites/elbv2/*/*.yaml", `\bcall: (\w+)`, "elasticloadbalancing"},
	} {
		files, _ := filepath.Glob("../../" + source.files) // the patterns are well formed
		files = slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") })
		calls := 0
		for _, file := range files {
			for _, match := range regexp.MustCompile(source.call).FindAllStringSubmatch(read(t, file), -1) {
				if calls++; !slices.Contains(allowed, source.service+":"+match[1]) {
					t.Errorf("%s calls %s:%s; add it to the policy in docs/aws-account.md", file, source.service, match[1])
				}
			}
		}
		if calls == 0 {
			t.Errorf("found no call to %s in %s", source.service, source.files)
		}
	}
}
