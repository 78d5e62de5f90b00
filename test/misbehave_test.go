package test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// fault answers one of the controller's calls in the emulator's place.
type fault func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder

func ask(backend http.Handler, original *http.Request) func(url.Values) *httptest.ResponseRecorder {
	return func(form url.Values) *httptest.ResponseRecorder {
		request, reply := original.Clone(original.Context()), httptest.NewRecorder()
		request.Body = io.NopCloser(strings.NewReader(form.Encode()))
		backend.ServeHTTP(reply, request)
		return reply
	}
}

func swallowWrites(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
	if form.Get("Action") == "ModifyListener" {
		form = url.Values{"Action": form["Action"], "Version": form["Version"], "ListenerArn": form["ListenerArn"]}
	}
	return aws(form)
}

func garbleWrites(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
	if key := "DefaultActions.member.1.ForwardConfig.TargetGroups.member.1.Weight"; form.Has(key) {
		form.Set(key, "1")
	}
	return aws(form)
}

// misread shows the controller one weight in place of another.
func misread(from, to string) fault {
	return func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		reply := aws(form)
		if form.Get("Action") == "DescribeListeners" {
			reply.Body = bytes.NewBufferString(strings.Replace(reply.Body.String(), "<Weight>"+from+"<", "<Weight>"+to+"<", 1))
		}
		return reply
	}
}

var groupARN = regexp.MustCompile(`<TargetGroupArn>([^<]+)<`)

// onceShifted calls then after a read has shown the controller 50/50, with a way to set the weights unseen.
func onceShifted(then func(set func(blue, green string))) fault {
	return func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		reply := aws(form)
		if form.Get("Action") != "DescribeListeners" || !strings.Contains(reply.Body.String(), "<Weight>50<") {
			return reply
		}
		groups := groupARN.FindAllStringSubmatch(reply.Body.String(), 2)
		then(func(blue, green string) {
			const member = "DefaultActions.member.1.ForwardConfig.TargetGroups.member."
			aws(url.Values{
				"Action": {"ModifyListener"}, "Version": form["Version"], "ListenerArn": form["ListenerArns.member.1"],
				"DefaultActions.member.1.Type": {"forward"},
				member + "1.TargetGroupArn":    {groups[0][1]}, member + "1.Weight": {blue},
				member + "2.TargetGroupArn": {groups[1][1]}, member + "2.Weight": {green},
			})
		})
		return reply
	}
}

func TestEachCheckCanFail(t *testing.T) {
	b := borrowRig(t)
	// A spec then runs before its control, so that the one stray write is its own.
	b.config.Parallel = 1
	var stray sync.Once
	repeatCreate := onceShifted(func(set func(string, string)) { set("90", "10") })
	for _, c := range []struct {
		name, id string
		fault    fault
		fails    verdict.Fails
		reason   string
	}{
		{"garbled", "listener/weights/applied", garbleWrites, verdict.NotApplied, `AWS has {"blue":1,`},
		{"misread", "listener/weights/quiet", misread("90", "91"), verdict.Wrote, "called ModifyListener"},
		{"swallowed", "listener/weights/reverted", swallowWrites, verdict.NotReverted, "called ModifyListener, but"},
		{"never shown", "listener/weights/ignored", misread("50", "90"), verdict.NeverShown, "no verdict"},
		{"repeated", "listener/weights/ignored", repeatCreate, verdict.DriftLost, "was to stay"},
		{"no control", "listener/weights/ignored", swallowWrites, verdict.NotReverted, "the control failed"},
		{"pushed", "listener/weights/edit-retained", onceShifted(func(set func(string, string)) { set("70", "30") }), verdict.EditPushed, "reached AWS"},
		{"no control", "listener/weights/edit-retained", swallowWrites, verdict.EditNotPushed, "the control failed"},
		{"swallowed", "listener/weights/unrelated-edit", swallowWrites, verdict.EditNotPushed, "for spec.port, the edit did not reach AWS"},
		{"repeated", "listener/weights/unrelated-edit", repeatCreate, verdict.DriftLost, "was to stay"},
		{"swallowed", "listener/weights/resumed", swallowWrites, verdict.NotReverted, "called ModifyListener"},
		{"stray write", "traffic/blue-green", onceShifted(func(set func(string, string)) {
			stray.Do(func() {
				set("100", "0")
				b.plane.awaitRequests(4)
				set("50", "50")
			})
		}), verdict.WrongTraffic, "shifted to 50/50: requests were to split as"},
	} {
		t.Run(c.id+" "+c.name, func(t *testing.T) {
			result, g := b.run(c.fault, c.id)[0], NewWithT(t)
			g.Expect(result.Outcome).To(Equal(report.Failed))
			g.Expect(result.Reason).To(ContainSubstring(c.reason))
			g.Expect(result.Fails).To(BeEquivalentTo(c.fails))
		})
	}
	b.config.Parallel = 8
	b.Expect(b.run(nil, "listener/weights/|traffic/blue-green")).To(HaveEach(HaveField("Outcome", report.Passed)), "with no fault")
	b.Expect(b.watches()).To(BeEmpty(), "the barrier needs no watch of its own")
}

func TestAFailedCleanUpIsASpecOfItsOwn(t *testing.T) {
	b := borrowRig(t)
	for _, focus := range []string{"^listener/port/reverted", "^listener/port/applied"} {
		b.Expect(b.run(failing("DeleteListener", always, 400, "ResourceInUse"), focus)).To(HaveEach(HaveField("Outcome", report.Passed)))
		b.Expect(b.engine.Unplanned()).To(ConsistOf(And(
			HaveField("ID", "listener/port/deleted"), HaveField("Outcome", report.Failed), HaveField("Fails", "not-deleted"),
			HaveField("Cause.Refusals", ConsistOf(report.Refusal{Action: "DeleteListener", Code: "ResourceInUse"})))), focus)
	}

	// The controller is right to leave this drift alone, and then cannot delete the load balancer.
	protected := b.write("protected.yaml", `
formatVersion: 1
service: elbv2
name: protected
resource: {like: balancer, spec: {attributes: [{key: deletion_protection.enabled, value: "false"}]}}
field: spec.attributes
observe:
  call: DescribeLoadBalancerAttributes
  input: {LoadBalancerArn: "${self.arn}"}
  query: Attributes[?Key=='deletion_protection.enabled'].Value | [0]
declared: "false"
drift:
  call: ModifyLoadBalancerAttributes
  input: {LoadBalancerArn: "${self.arn}", Attributes: [{Key: deletion_protection.enabled, Value: "true"}]}
`)
	b.Expect(b.run(nil, "/ignored", protected)).To(HaveEach(HaveField("Outcome", report.Passed)))
	b.Expect(b.engine.Trials()).To(ContainElement(HaveField("Events", ContainElement(HaveField("Text", ContainSubstring("AWS refused DeleteLoadBalancer"))))))
	b.Expect(b.engine.Unplanned()).To(BeEmpty())
}

// The refusal quotes a short secret that the refused call did not send.
func TestARefusalQuotesNoSecretOfAnEarlierCall(t *testing.T) {
	b := borrowRig(t)
	file := b.write("secret.yaml", `
formatVersion: 1
service: elbv2
name: secret
resource: {like: balancer, spec: {tags: [{key: DB_PASSWORD, value: q@1}]}}
createOnly: true
`)
	refuse := func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		if form.Get("Action") != "DeleteLoadBalancer" {
			return aws(form)
		}
		reply := errorReply(400, "ResourceInUse")
		reply.Body = bytes.NewBufferString(strings.Replace(reply.Body.String(), "staged", `it has the tag "q@1"`, 1))
		return reply
	}
	b.Expect(b.run(refuse, "/applied", file)).To(HaveEach(HaveField("Outcome", report.Passed)))
	b.Expect(b.engine.Unplanned()).To(ConsistOf(HaveField("Reason", And(ContainSubstring(`it has the tag "[redacted]"`), Not(ContainSubstring("q@"))))))
}

// The controller really does disregard the annotation here, while the engine is told that it honours it.
func TestControllerWithoutTheFeature(t *testing.T) {
	t.Parallel()
	b := newRig(t, gates.Gates{gates.IgnoreFieldDrift: false})
	results := b.run(nil, "listener/weights/(ignored|edit-retained|unrelated-edit|resumed)|traffic/blue-green")
	b.Expect(results).To(HaveLen(5))
	b.Expect(results).To(HaveEach(And(HaveField("Outcome", report.Failed), HaveField("Fails", BeElementOf("drift-lost", "edit-pushed", "wrong-traffic")))))
}
