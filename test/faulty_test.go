package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/host/cache"
)

// The faulty controller is the released one with every edit below. Each is behind a switch, so that one build serves all tests.

// These switches are values of FAULT in the controller's environment.
const (
	// pullRequest has a fix, a regression, another failure and another write.
	pullRequest = "pull-request"
	// portFix mends the edit of a target's port, and breaks an address that has two.
	portFix = "port-fix"
)

// The port of a target group is a switch too.
const (
	soundPort = 7000 + iota
	restlessPort
	panickingPort
	uncreatablePort
	refusedUpdatePort
	destroyingUpdatePort
	panickingUpdatePort
)

// sourceEdit replaces a text in a file of the target group's package.
type sourceEdit struct{ file, from, to string }

func onPort(port int, file, before, object, code string) sourceEdit {
	return sourceEdit{file, before, fmt.Sprintf("if port := %s.ko.Spec.Port; port != nil && *port == %d {\n%s\n}\n%s", object, port, code, before)}
}

const (
	endOfDelta    = "return delta\n}"
	startOfUpdate = `exit := rlog.Trace("rm.sdkUpdate")`
	afterRead     = `rm.metrics.RecordAPICall("READ_MANY", "DescribeTargetGroups", err)`
	newUpdate     = "res := &svcsdk.ModifyTargetGroupInput{}"
)

var controllerEdits = []sourceEdit{
	{"hooks.go", "if _, ok := bm[*v.ID]; !ok {",
		"if t, ok := bm[*v.ID]; !ok || pullRequest && t.Port != nil && *t.Port != *v.Port || portFix && areDifferentTarget(v, t) {"},
	{"delta.go", "if *a.ko.Spec.HealthCheckPath != ", "if !pullRequest && *a.ko.Spec.HealthCheckPath != "},
	{"sdk.go", afterRead, afterRead + `
		if pullRequest && err == nil && len(resp.TargetGroups) > 0 {
			_, err = rm.sdkapi.DescribeTags(ctx, &svcsdk.DescribeTagsInput{ResourceArns: []string{*resp.TargetGroups[0].TargetGroupArn}})
		}`},
	{"sdk.go", newUpdate, newUpdate + "; if pullRequest { defer func() { res.HealthCheckEnabled = nil }() }"},

	onPort(restlessPort, "delta.go", endOfDelta, "a", `delta.Add("Spec.HealthCheckPath", nil, nil)`),
	onPort(panickingPort, "delta.go", endOfDelta, "a", `if a.ko.DeletionTimestamp == nil { panic("over the port") }`),
	onPort(uncreatablePort, "sdk.go", `exit := rlog.Trace("rm.sdkCreate")`, "desired", `return nil, errors.New("not today")`),
	onPort(refusedUpdatePort, "sdk.go", startOfUpdate, "latest", `_, err = rm.sdkapi.ModifyTargetGroup(ctx, &svcsdk.ModifyTargetGroupInput{
		TargetGroupArn: (*string)(latest.ko.Status.ACKResourceMetadata.ARN), HealthyThresholdCount: aws.Int32(99)}); return nil, err`),
	onPort(destroyingUpdatePort, "sdk.go", startOfUpdate, "latest", `if _, err = rm.sdkDelete(ctx, latest); err != nil { return nil, err }; return rm.sdkCreate(ctx, desired)`),
	onPort(panickingUpdatePort, "sdk.go", startOfUpdate, "latest", `panic("over an edit")`),
}

const switchesFile = `package target_group

import "os"

var pullRequest, portFix = os.Getenv("FAULT") == "` + pullRequest + `", os.Getenv("FAULT") == "` + portFix + `"
`

// faultyCheckout returns a fresh working copy of the faulty controller, which is the test's alone until it ends.
// Its path and its commit are the same each time, so the binary in the cache stays up to date.
func (s *sandbox) faultyCheckout(fault string) string {
	parent, err := cache.Dir("test-bin", "faulty")
	s.must(err)
	unlock, err := cache.Lock(s.t.Context(), parent, func() {})
	s.must(err)
	s.t.Cleanup(unlock)
	dir := filepath.Join(parent, "elbv2-controller")
	s.must(os.RemoveAll(dir))
	s.must(os.CopyFS(dir, os.DirFS(released.Dir)))

	replace := func(name, from, to string) {
		text := s.read(filepath.Join(dir, name))
		s.Expect(text).To(ContainSubstring(from))
		s.writeIn(dir, name, strings.Replace(text, from, to, 1))
	}
	const folder = "pkg/resource/target_group/"
	for _, edit := range controllerEdits {
		replace(folder+edit.file, edit.from, edit.to)
	}
	s.writeIn(dir, folder+"switches.go", switchesFile)
	replace("config/controller/deployment.yaml", " env:\n", fmt.Sprintf(" env:\n        - {name: FAULT, value: %q}\n", fault))
	s.command("sh", "-ec", `cd "$0"; git init -q; git add go.mod; export GIT_AUTHOR_DATE="$1" GIT_COMMITTER_DATE="$1"
		git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm start`, dir, "2020-01-01T00:00:00Z").exits(0)
	return dir
}
