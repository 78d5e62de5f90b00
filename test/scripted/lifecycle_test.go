package scripted

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

const deniedIsNotFound = "resources: {Widget: {exceptions: {errors: {404: {code: AccessDeniedException}}}}}"

// conventions are those of real services and controllers that no rule about names would guess.
var conventions = map[string]script{
	"the plainest":                    {},
	"soft deletion":                   {aws: awsHabits{remains: document.Object{"DeletedDate": 1577836800}}},
	"a state that stays INACTIVE":     {aws: awsHabits{remains: document.Object{"Status": "INACTIVE"}}},
	"DELETING after the controller":   {aws: awsHabits{deleting: 2}},
	"DELETING before the controller":  {aws: awsHabits{deleting: 2}, controller: habits{awaitsDeletion: true}},
	"an odd code for not found":       {aws: awsHabits{notFound: "InvalidRequestException"}},
	"a first read of the parent":      {controller: habits{readsShelf: true, assumesRoles: true}},
	"a first read that looks up":      {controller: habits{looksUpID: true}},
	"a creation by Put":               {controller: habits{createsByPut: true}, generator: "operations: {PutWidget: {operation_type: Create, resource_name: Widget}}"},
	"Recoverable while CREATING":      {aws: awsHabits{creating: 2}},
	"Recoverable between two updates": {aws: awsHabits{updating: 1}, controller: habits{updatesOneAtATime: true}},
}

func forEachConvention(t *testing.T, test func(*testing.T, script)) {
	for name, s := range conventions {
		for _, unpublished := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, published %t", name, !unpublished), func(t *testing.T) {
				t.Parallel()
				test(t, script{aws: s.aws, controller: s.controller, generator: s.generator, unpublished: unpublished})
			})
		}
	}
}

func TestASoundControllerPassesWithEachConvention(t *testing.T) {
	forEachConvention(t, func(t *testing.T, s script) {
		w := newWorld(t, s)
		results := w.run("-widget$|/(applied|quiet|reverted|ignored|resumed)$")
		w.Expect(unpassed(results)).To(BeEmpty())
		w.Expect(results).To(ContainElements(HaveField("ID", "feature/recreated-widget"), HaveField("ID", "feature/lost-update-widget")))
		w.Expect(w.aws.undeleted()).To(BeZero())
	})
}

func TestAControllerThatNeverDeletesFailsWithEachConvention(t *testing.T) {
	forEachConvention(t, func(t *testing.T, s script) {
		s.controller.neverDeletes = true
		w := newWorld(t, s)
		w.Expect(unpassed(w.run("^feature/deleted-widget$"))).To(ConsistOf(HavePrefix("feature/deleted-widget failed not-deleted: controller: ")))
	})
}

// A run that took such an error for "gone" would pass every later leak.
func TestAnErrorOfTheAccountsIsNotLearnedAsNotFound(t *testing.T) {
	w := newWorld(t, script{aws: awsHabits{afterDeletion: "ExpiredToken"}})
	w.Expect(w.run("^feature/deleted-widget$")).To(ConsistOf(And(HaveField("Blame", "environment"), HaveField("Reason", ContainSubstring("ExpiredToken")))))
	w.Expect(w.config.Kinds["Widget"].Values(ack.NotFound)).To(BeEmpty())
}

func TestADenialThatMeansNotFoundIsNoFaultOfTheAccounts(t *testing.T) {
	w := newWorld(t, script{aws: awsHabits{notFound: "AccessDeniedException"}, generator: deniedIsNotFound})
	_, err := w.create("a").Call(w.ctx, "DescribeWidget", document.Object{"Name": "another"})
	w.Expect(err).To(MatchError(HavePrefix("scenario: the tester's DescribeWidget failed")))
}

func TestAStandInThatStaysInCreatingIsBlamed(t *testing.T) {
	t.Parallel() // The engine asks ever more slowly.
	w := newWorld(t, script{aws: awsHabits{creating: forever}})
	w.Expect(w.run("/quiet$")).To(ConsistOf(And(
		HaveField("Fails", BeEquivalentTo(verdict.NotEmulated)), HaveField("Reason", And(HavePrefix("stand-in: "), ContainSubstring("CREATING"))))))
}

func TestSyncedWithNoARNIsUnreported(t *testing.T) {
	w := newWorld(t, script{controller: habits{reportsNoARN: true}})
	byName, err := os.ReadFile("testdata/description.yaml")
	w.must(err)
	text := strings.Replace(string(byName), `input: {Name: "${name}"}`, `input: {WidgetId: "${self.arn}"}`, 1)
	w.Expect(w.run("/quiet$", w.folderWith("a.yaml", text))).To(ConsistOf(And(
		HaveField("Fails", BeEquivalentTo(verdict.Unreported)), HaveField("Blame", "controller"), HaveField("Reason", ContainSubstring("ARN")))))
}

func TestAPartThatIsNotFoundIsAbsent(t *testing.T) {
	const policy = `
formatVersion: 1
service: athena
name: widget/policy
resource: {kind: Widget, spec: {name: "${name}"}}
field: spec.description
observe: {call: GetWidgetPolicy, input: {Name: "${name}"}, query: Policy}
declared: null
drift: {call: PutWidgetPolicy, input: {Name: "${name}", Policy: open}}
`
	w := newWorld(t, script{controller: habits{readsPolicy: true}})
	w.Expect(unpassed(w.run("/(applied|quiet|reverted)$", w.folderWith("a.yaml", policy)))).To(BeEmpty())

	t.Log("an error that the controller does not get may be the scenario's mistake")
	w = newWorld(t, script{})
	w.Expect(unpassed(w.run("/quiet$", w.folderWith("a.yaml", policy)))).To(ConsistOf(ContainSubstring("bad-scenario: scenario: the tester's GetWidgetPolicy failed")))
}

func TestTheJournalGivesAFaultsCallsItsSpec(t *testing.T) {
	w := newWorld(t, script{})
	w.Expect(unpassed(w.run("^feature/(refused-create|lost-delete)-widget$"))).To(BeEmpty())
	calls := w.calls()
	specs := map[report.FaultKind]string{report.CallRefused: "feature/refused-create-widget", report.ReplyLost: "feature/lost-delete-widget"}
	w.Expect(calls.Injected()).To(HaveLen(4))
	for _, injected := range calls.Injected() {
		own := calls.Where(func(call *gateway.Call) bool { return call.Resource == injected.Resource })
		w.Expect(own).To(HaveEach(HaveField("Spec", specs[injected.Injected])))
	}
}

// Every DescribeShelf is the same, and several reconciles are under way at once.
func TestATokenAttributesACallThatNamesNothing(t *testing.T) {
	w := newWorld(t, script{controller: habits{readsShelf: true, assumesRoles: true}})
	w.config.Isolate = true
	w.Expect(unpassed(w.run("/(applied|quiet|reverted|ignored|resumed)$"))).To(BeEmpty())
	w.Expect(w.api.paths()).NotTo(ContainElement(ContainSubstring("iamroleselectors")))

	shelfReads, widgetReads := map[string]int{}, map[string]int{}
	for _, call := range w.calls().ByController() {
		switch call.Action {
		case "DescribeShelf":
			shelfReads[call.Resource]++
		case "DescribeWidget":
			widgetReads[fmt.Sprint("Widget/", call.Parameters["Name"])]++
		}
	}
	w.Expect(len(shelfReads)).To(BeNumerically(">=", 5))
	w.Expect(shelfReads).To(Equal(widgetReads))
}

func TestADeletedResourceThatKeepsItsName(t *testing.T) {
	const focus = "^feature/(recreated|adopt-or-create-missing)-widget$"
	aws := awsHabits{remains: document.Object{"DeletedDate": 1577836800}, keepsName: true}
	w := newWorld(t, script{aws: aws})
	w.Expect(w.run(focus)).To(And(HaveLen(2), HaveEach(HaveField("Outcome", report.Passed))))

	t.Log("a controller that stays Synced over it fails")
	w = newWorld(t, script{aws: aws, controller: habits{missesDeletedDate: true}})
	w.Expect(unpassed(w.run(focus))).To(And(HaveLen(2), HaveEach(MatchRegexp("controller: .*not in AWS; .*DeletedDate"))))
}

func TestAnInjectedErrorMayBeTerminalOnlyIfItIsDeclaredSo(t *testing.T) {
	const focus = "^feature/refused-(create|delete)-widget$"
	s := script{controller: habits{terminalIfDenied: true}}
	w := newWorld(t, s)
	w.Expect(unpassed(w.run(focus))).To(ConsistOf(ContainSubstring("failed terminal: controller: "), ContainSubstring("failed not-deleted: controller: ")))

	s.generator = "resources: {Widget: {exceptions: {terminal_codes: [AccessDenied]}}}"
	w = newWorld(t, s)
	w.Expect(unpassed(w.run(focus))).To(BeEmpty())
}

func TestStatesDecideTheVerdict(t *testing.T) {
	const (
		synced  = "resources: {Widget: {synced: {when: [{path: Status.Status, in: [ACTIVE]}]}}}"
		deleted = "^feature/deleted-widget$"
		stalled = "failed not-emulated: stand-in: the stand-in for AWS goes on showing DELETING"
		// short is for a wait that is meant to run out. Every other wait of such a test is for one reconcile of the script's.
		short = 5 * time.Second
	)
	onlyOnSuccess := func(err error) bool { return err == nil }
	for name, c := range map[string]struct {
		script
		focus, want string
		wait        time.Duration
	}{
		"a long creation":                {script: script{aws: awsHabits{creating: 6}}, focus: "/quiet$"},
		"a state that is only not ready": {script: script{aws: awsHabits{creating: 6, creatingAs: "INITIALIZING"}, generator: synced}, focus: "/quiet$"},
		"a neighbour that is deleted": {
			script: script{aws: awsHabits{creating: 6, shelfStatus: "deleted"}, controller: habits{readsShelf: true, assumesRoles: true}}, focus: "/quiet$",
		},
		"disabled in the place of deleted": {script: script{controller: habits{disablesInstead: true}, unpublished: true}, focus: deleted, want: "failed not-deleted"},
		"a deletion that fails in AWS": {
			script: script{aws: awsHabits{remains: document.Object{"Status": "DELETE_FAILED"}}}, focus: deleted, want: "failed not-deleted",
		},
		"DELETING for ever":          {script: script{aws: awsHabits{deleting: forever}}, focus: deleted, want: stalled, wait: short},
		"DELETING, which is awaited": {script: script{aws: awsHabits{deleting: forever}, controller: habits{awaitsDeletion: true}}, focus: deleted, want: stalled, wait: short},
		"a late retry of a deletion": {script: script{controller: habits{retryAfter: short}}, focus: "^feature/refused-delete-widget$", wait: short},
		"Synced from before a failure": {
			script: script{controller: habits{failsOnIgnoredDrift: true, patchesStatus: onlyOnSuccess}}, focus: "/ignored$", want: "failed not-synced: controller",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, c.script)
			w.config.Wait = cmp.Or(c.wait, w.config.Wait)
			if got := unpassed(w.run(c.focus)); c.want == "" {
				w.Expect(got).To(BeEmpty())
			} else {
				w.Expect(got).To(ConsistOf(ContainSubstring(c.want)))
			}
		})
	}
}

func TestAReadThatTheControllerNeverMakesIsRefused(t *testing.T) {
	w := newWorld(t, script{})
	w.config.Kinds["Widget"].Override(ack.Read, "a file", "ListWidgets")
	w.Expect(unpassed(w.run("^feature/deleted-widget$"))).To(ConsistOf(ContainSubstring("bad-scenario: scenario: `kinds` gives Widget a read")))
}
