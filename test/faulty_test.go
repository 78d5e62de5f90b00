package test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/report"
)

// The faulty controller is the released one with every edit below. Each is behind a switch, so that one build serves all tests.

// These switches are values of FAULT in the controller's environment.
const (
	// pullRequest has a fix, a regression, another failure and another write.
	pullRequest = "pull-request"
	// portFix mends the edit of a target's port, and breaks an address that has two.
	portFix = "port-fix"
	// subtle has the faults in subtleEdits, none of which a replaced value shows.
	subtle = "subtle"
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

// sourceEdit replaces a text in a file under pkg/resource.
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
	{"target_group/hooks.go", "if _, ok := bm[*v.ID]; !ok {",
		"if t, ok := bm[*v.ID]; !ok || pullRequest && t.Port != nil && *t.Port != *v.Port || portFix && areDifferentTarget(v, t) {"},
	{"target_group/delta.go", "if *a.ko.Spec.HealthCheckPath != ", "if !pullRequest && *a.ko.Spec.HealthCheckPath != "},
	{"target_group/sdk.go", afterRead, afterRead + `
		if pullRequest && err == nil && len(resp.TargetGroups) > 0 {
			_, err = rm.sdkapi.DescribeTags(ctx, &svcsdk.DescribeTagsInput{ResourceArns: []string{*resp.TargetGroups[0].TargetGroupArn}})
		}`},
	{"target_group/sdk.go", newUpdate, newUpdate + "; if pullRequest { defer func() { res.HealthCheckEnabled = nil }() }"},

	onPort(restlessPort, "target_group/delta.go", endOfDelta, "a", `delta.Add("Spec.HealthCheckPath", nil, nil)`),
	onPort(panickingPort, "target_group/delta.go", endOfDelta, "a", `if a.ko.DeletionTimestamp == nil { panic("over the port") }`),
	onPort(uncreatablePort, "target_group/sdk.go", `exit := rlog.Trace("rm.sdkCreate")`, "desired", `return nil, errors.New("not today")`),
	onPort(refusedUpdatePort, "target_group/sdk.go", startOfUpdate, "latest", `_, err = rm.sdkapi.ModifyTargetGroup(ctx, &svcsdk.ModifyTargetGroupInput{
		TargetGroupArn: (*string)(latest.ko.Status.ACKResourceMetadata.ARN), HealthyThresholdCount: aws.Int32(99)}); return nil, err`),
	onPort(destroyingUpdatePort, "target_group/sdk.go", startOfUpdate, "latest", `if _, err = rm.sdkDelete(ctx, latest); err != nil { return nil, err }; return rm.sdkCreate(ctx, desired)`),
	onPort(panickingUpdatePort, "target_group/sdk.go", startOfUpdate, "latest", `panic("over an edit")`),
}

// subtleEdit puts code before a text, and runs it only with that switch.
func subtleEdit(file, before, code string) sourceEdit {
	return sourceEdit{file, before, "if subtle {\n" + code + "\n}\n" + before}
}

// subtleEdits are by the spec that each must fail, and its way of failing.
var subtleEdits = map[string]sourceEdit{
	"listener/redirect/redirect-config.query/set edit-not-pushed": subtleEdit("listener/sdk.go", "var resp *svcsdk.ModifyListenerOutput",
		`for _, action := range input.DefaultActions { if action.RedirectConfig != nil { action.RedirectConfig.Query = nil } }`),
	"listener/fixed-response/fixed-response-config.message-body/changed edit-not-pushed": subtleEdit("listener/hooks.go", "normalizeForward(c)\n",
		`if c.FixedResponseConfig != nil { c.FixedResponseConfig.MessageBody = nil }`),
	"rule/conditions/source-ip/edited refused": subtleEdit("rule/sdk.go", "var resp *svcsdk.ModifyRuleOutput",
		`for i := range input.Conditions { input.Conditions[i].SourceIpConfig = nil }`),
	"load-balancer/tags/item-added clobbered": subtleEdit("load_balancer/hooks.go", `if delta.DifferentAt("Spec.Tags") {`,
		`if len(desired.ko.Spec.Tags) > len(latest.ko.Spec.Tags) {
			_, _ = rm.sdkapi.ModifyLoadBalancerAttributes(ctx, &svcsdk.ModifyLoadBalancerAttributesInput{LoadBalancerArn: (*string)(desired.ko.Status.ACKResourceMetadata.ARN),
				Attributes: []svcsdktypes.LoadBalancerAttribute{{Key: aws.String("routing.http2.enabled"), Value: aws.String("false")}}})
		}`),
	"target-group/health-check-path/with-attributes/edited falsely-synced": subtleEdit("target_group/sdk.go", `if !delta.DifferentExcept("Spec.Targets", "Spec.Attributes") {`,
		`if delta.DifferentAt("Spec.Attributes") { return desired, nil }`),
	"target-group/targets/item-removed edit-not-pushed":           subtleEdit("target_group/sdk.go", "if len(removed) > 0 {", `if len(added) == 0 { removed = nil }`),
	"listener/redirect/redirect-config.path/drifted not-reverted": subtleEdit("listener/sdk.go", "input, err := rm.newUpdateRequestPayload", `if wasUpdated(desired) { return desired, nil }`),
	"load-balancer/security-groups/item-added-in-aws not-reverted": subtleEdit("load_balancer/hooks.go", `if delta.DifferentAt("Spec.SecurityGroups") {`,
		`if delta.DifferentAt("Spec.SecurityGroups") && wasUpdated(desired) && len(latest.ko.Spec.SecurityGroups) > len(desired.ko.Spec.SecurityGroups) { return desired, nil }`),
	"feature/adopt-fullest-target-group not-adopted": subtleEdit("target_group/sdk.go", "err = rm.describeTargets(ctx, &resource{ko})",
		`if r.ko.Spec.HealthCheckPort == nil { ko.Spec.HealthCheckPort = nil }`),
	"feature/adopt-barest-target-group panicked": subtleEdit("target_group/sdk.go", `exit := rlog.Trace("rm.sdkUpdate")`,
		`if desired.ko.Annotations["services.k8s.aws/adoption-policy"] == "adopt-or-create" { desired.ko.Spec.HealthCheckPath = aws.String(*desired.ko.Spec.HealthCheckPath) }`),
	"feature/refused-revert-load-balancer falsely-synced": subtleEdit("load_balancer/hooks.go", `if delta.DifferentAt("Spec.IPAddressType") {`,
		`if delta.DifferentAt("Spec.IPAddressType") { _ = rm.updateLoadBalancerIPAddressType(ctx, desired); return desired, nil }`),
	"feature/sparse-listener panicked": subtleEdit("listener/hooks.go", "normalizeCognito(c.AuthenticateCognitoConfig)",
		`if config := c.AuthenticateCognitoConfig; config != nil && config.Scope != nil { config.UserPoolDomain = aws.String(*config.UserPoolDomain) }`),
	"feature/sparse-target-group panicked": subtleEdit("target_group/sdk.go", `exit := rlog.Trace("rm.sdkCreate")`,
		`if spec := desired.ko.Spec; spec.Port == nil && spec.VPCID == nil && spec.TargetType == nil { desired.ko.Spec.Protocol = aws.String(*spec.Protocol) }`),
	"feature/deleted-target-group leaked": subtleEdit("target_group/sdk.go", "var resp *svcsdk.DeleteTargetGroupOutput",
		`_, _ = rm.sdkapi.CreateLoadBalancer(ctx, &svcsdk.CreateLoadBalancerInput{Name: r.ko.Spec.Name, Subnets: []string{"subnet-0a1b2c3d4e5f60001", "subnet-0a1b2c3d4e5f60002"}})`),
}

const switchesFile = `package PACKAGE

import ("fmt"; "os"; "sync")

var pullRequest, portFix = os.Getenv("FAULT") == "` + pullRequest + `", os.Getenv("FAULT") == "` + portFix + `"

var subtle = os.Getenv("FAULT") == "` + subtle + `"

var updated sync.Map

// wasUpdated reports whether an update has seen this generation of the spec before.
func wasUpdated(r *resource) bool {
	_, seen := updated.LoadOrStore(fmt.Sprint(r.ko.UID, r.ko.Generation), true)
	return seen
}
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
	const folder = "pkg/resource/"
	for _, edit := range slices.Concat(controllerEdits, inOrder(subtleEdits)) {
		replace(folder+edit.file, edit.from, edit.to)
	}
	for _, kind := range []string{"listener", "load_balancer", "rule", "target_group"} {
		s.writeIn(dir, folder+kind+"/switches.go", strings.Replace(switchesFile, "PACKAGE", kind, 1))
	}
	replace("config/controller/deployment.yaml", " env:\n", fmt.Sprintf(" env:\n        - {name: FAULT, value: %q}\n", fault))
	s.command("sh", "-ec", `cd "$0"; git init -q; git add go.mod; export GIT_AUTHOR_DATE="$1" GIT_COMMITTER_DATE="$1"
		git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm start`, dir, "2020-01-01T00:00:00Z").exits(0)
	return dir
}

// inOrder keeps the source the same from one run to the next, for the build cache.
func inOrder(edits map[string]sourceEdit) (ordered []sourceEdit) {
	for _, key := range slices.Sorted(maps.Keys(edits)) {
		ordered = append(ordered, edits[key])
	}
	return ordered
}

func TestEachSubtleFaultFailsTheSpecThatIsAboutIt(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var ids, got []string
	for key := range subtleEdits {
		ids = append(ids, regexp.QuoteMeta(strings.Fields(key)[0]))
	}
	s.startLocal(unhurried, "--controller="+s.faultyCheckout(subtle), "--focus-regex=^("+strings.Join(ids, "|")+")$").exits(1)
	for _, spec := range s.report().Specs {
		if spec.Outcome == report.Failed && !spec.OnlyIfFailed {
			got = append(got, spec.ID+" "+spec.Fails)
		}
		if spec.ID == "feature/sparse-target-group" {
			s.Expect(s.report().Evidence(spec)).To(ContainElement(And(HaveField("ID", HaveSuffix("the barest manifest")), HaveField("Failure", ContainSubstring("panicked")))))
		}
	}
	s.Expect(got).To(ConsistOf(slices.Collect(maps.Keys(subtleEdits))))
}
