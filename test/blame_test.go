package test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func errorReply(status int, code string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	reply.WriteHeader(status)
	fmt.Fprintf(reply, "<ErrorResponse><Error><Code>%s</Code><Message>staged</Message></Error></ErrorResponse>", code)
	return reply
}

// failing answers the first calls of an action with an error.
func failing(action string, times int64, status int, code string) fault {
	var calls atomic.Int64
	return func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		if form.Get("Action") == action && calls.Add(1) <= times {
			return errorReply(status, code)
		}
		return aws(form)
	}
}

const always = 1 << 30

// terminalOnceShifted fails the first read that would show the drift, with a code that the controller takes for final.
func terminalOnceShifted() fault {
	var failed atomic.Bool
	return func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		reply := aws(form)
		if strings.Contains(reply.Body.String(), "<Weight>50<") && !failed.Swap(true) {
			return errorReply(400, "InvalidLoadBalancerAction")
		}
		return reply
	}
}

func pretendDeletion(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
	if form.Get("Action") != "DeleteTargetGroup" {
		return aws(form)
	}
	reply := httptest.NewRecorder()
	fmt.Fprint(reply, "<DeleteTargetGroupResponse><DeleteTargetGroupResult/></DeleteTargetGroupResponse>")
	return reply
}

// rewriteIgnoredSpecs does to the custom resource what a controller that copies AWS into the spec would.
func (r *rig) rewriteIgnoredSpecs(func(blue, green string)) {
	listeners := schema.GroupVersionResource{Group: "elbv2.services.k8s.aws", Version: "v1alpha1", Resource: "listeners"}
	client, ctx := r.config.Cluster.Dynamic.Resource(listeners).Namespace(r.config.Namespace), context.Background()
	list, err := client.List(ctx, metav1.ListOptions{})
	r.must(err)
	for _, listener := range list.Items {
		if listener.GetAnnotations()[ack.IgnoreAnnotation] != "" {
			const rewrite = `[{"op": "replace", "path": "/spec/defaultActions/0/forwardConfig/targetGroups/0/weight", "value": 50}]`
			_, err = client.Patch(ctx, listener.GetName(), types.JSONPatchType, []byte(rewrite), metav1.PatchOptions{})
			r.must(err)
		}
	}
}

func TestBlameLandsOnTheRightParty(t *testing.T) {
	const path = "target-group/health-check-path/reverted"
	b := borrowRig(t)
	for _, c := range []struct {
		name, id           string
		controller, tester fault
		fails              verdict.Fails
		reason             string
	}{
		{"a refused create", path, failing("CreateTargetGroup", always, 400, "ValidationError"), nil,
			verdict.NotSynced, "controller: AWS refused CreateTargetGroup: ValidationError: staged; the controller cannot create"},
		{"a refusal that the next reconcile hides", "target-group/health-check-path/resumed", failing("ModifyTargetGroup", 1, 400, "ValidationError"), nil,
			verdict.Refused, "controller: AWS refused ModifyTargetGroup: ValidationError: staged"},
		// The spec has no control, which could meet the one fault first.
		{"a Terminal that the next reconcile hides", "listener/weights/reverted", terminalOnceShifted(), nil,
			verdict.Terminal, "controller: Listener/"},
		{"a refused fixture", "listener/port/quiet", failing("CreateLoadBalancer", always, 400, "ValidationError"), nil,
			verdict.NoFixture, "controller: the fixture balancer failed: AWS refused CreateLoadBalancer"},
		{"a rewritten spec", "listener/weights/ignored", onceShifted(b.rewriteIgnoredSpecs), nil,
			verdict.SpecRewritten, "controller: spec.defaultActions was "},
		{"a deletion that deletes nothing", "feature/deleted-target-group", pretendDeletion, nil,
			verdict.NotDeleted, "controller: TargetGroup/"},
		{"a refused deletion", "feature/deleted-target-group", failing("DeleteTargetGroup", 1, 400, "ResourceInUse"), nil,
			verdict.NotDeleted, "controller: AWS refused DeleteTargetGroup: ResourceInUse"},

		{"a gap in a create", path, failing("CreateTargetGroup", always, 400, "NotImplemented"), nil,
			verdict.NotEmulated, "stand-in: the controller's CreateTargetGroup got NotImplemented: staged"},
		{"a gap in a read", path, failing("DescribeTargetHealth", always, 400, "NotImplemented"), nil,
			verdict.NotEmulated, "stand-in: the controller's DescribeTargetHealth got NotImplemented: staged"},
		{"a gap in a fixture", "listener/port/quiet", failing("CreateLoadBalancer", always, 400, "NotImplemented"), nil,
			verdict.NotEmulated, "stand-in: the fixture balancer failed: "},
		{"a gap in the drift", path, nil, failing("ModifyTargetGroup", always, 400, "NotImplemented"),
			verdict.NotEmulated, "stand-in: the tester's ModifyTargetGroup failed: "},

		{"a drift that AWS refuses", path, nil, failing("ModifyTargetGroup", always, 400, "ValidationError"),
			verdict.BadScenario, "scenario: the tester's ModifyTargetGroup failed: "},
		{"a drift that the account denies", "rule/priority/reverted", nil, failing("SetRulePriorities", always, 403, "AccessDenied"),
			verdict.Broken, "environment: the tester's SetRulePriorities failed: "},
		{"a full account", path, failing("CreateTargetGroup", always, 400, "TooManyTargetGroups"), nil,
			verdict.Broken, "environment: AWS answered the controller's CreateTargetGroup with TooManyTargetGroups"},

		{"an outage that the drift outlasts", path, nil, failing("ModifyTargetGroup", 5, 503, "ServiceUnavailable"), "", ""},
		{"throttling that an observation outlasts", path, nil, failing("DescribeTargetGroups", 5, 400, "Throttling"), "", ""},
		{"an outage that the controller outlasts", path, failing("ModifyTargetGroup", 3, 503, "ServiceUnavailable"), nil, "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b.testerFault.Store(&c.tester)
			result, g := b.run(c.controller, "^"+c.id+"$")[0], NewWithT(t)
			g.Expect(result.Reason).To(HavePrefix(c.reason))
			g.Expect(result.Fails).To(BeEquivalentTo(c.fails))
			party, _, _ := strings.Cut(c.reason, ":")
			g.Expect(result.Blame).To(Equal(party))
		})
	}

	t.Run("a refused create is in its timeline", func(t *testing.T) {
		b.run(failing("CreateListener", always, 400, "ValidationError"), "^listener/port/quiet$")
		NewWithT(t).Expect(b.engine.Trials()).To(ContainElement(And(HaveField("ID", "listener/port/quiet"),
			HaveField("Events", ContainElement(HaveField("Text", MatchRegexp(`^CreateListener .* failed: ValidationError`)))))))
	})
}

func TestBlameAfterATimeOut(t *testing.T) {
	t.Parallel()
	const path = "target-group/health-check-path/reverted"
	b := newRig(t, gates.Gates{gates.IgnoreFieldDrift: true})
	b.config.Wait = 8 * time.Second
	t.Run("an outage that lasts ends the run", func(t *testing.T) {
		g := NewWithT(t)
		var ended error
		b.config.Fail = func(err error) { ended = err }
		b.testerFault.Store(new(failing("ModifyTargetGroup", always, 503, "ServiceUnavailable")))
		defer b.testerFault.Store(nil)
		g.Expect(b.run(nil, "^"+path+"$")).To(HaveEach(And(HaveField("Fails", "error"), HaveField("Blame", "environment"))))
		g.Expect(ended).To(MatchError(ContainSubstring("ServiceUnavailable")))
	})
	t.Run("a reconcile that never ends", func(t *testing.T) {
		hanging := make(chan struct{})
		defer close(hanging)
		hang := func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
			<-hanging
			return aws(form)
		}
		NewWithT(t).Expect(b.run(hang, "^"+path+"$")).To(HaveEach(And(HaveField("Fails", "no-reconcile"), HaveField("Blame", "controller"))))
	})
}

func TestWritesToWhatIsNotUnderTest(t *testing.T) {
	t.Parallel()
	b := newRig(t, gates.Gates{gates.IgnoreFieldDrift: true})
	restless := b.write("restless.yaml", b.read("../suites/elbv2/target-group/health-check-path.yaml")+`
needs: [restless]
fixtures:
  restless:
    like: blue
    spec: {targets: [{id: "${network.address1}", port: 9001}, {id: "${network.address1}", port: 9002}]}
`)
	keys := b.config.Gateway.Keys(gateway.Controller)
	asController := elb.NewFromConfig(b.config.Gateway.Config(), func(o *elb.Options) {
		o.Credentials = credentials.StaticCredentialsProvider{Value: keys}
	})

	// A controller that keeps trying to create a resource can have a call on its way when the custom resource goes.
	var refusedName atomic.Value
	b.run(func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		if form.Get("Action") != "CreateTargetGroup" {
			return aws(form)
		}
		refusedName.Store(form.Get("Name"))
		return errorReply(400, "ValidationError")
	}, "^target-group/matcher/quiet$")
	_, err := asController.CreateTargetGroup(t.Context(), &elb.CreateTargetGroupInput{Name: new(refusedName.Load().(string))})
	b.Expect(err).To(MatchError(ContainSubstring("staged")))
	b.Expect(b.config.Gateway.Strays()).To(BeEmpty())

	var once sync.Once
	leak := func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		if form.Get("Action") == "ModifyTargetGroup" {
			once.Do(func() {
				_, err := asController.CreateTargetGroup(t.Context(), &elb.CreateTargetGroupInput{Name: new("leaked"), TargetType: "lambda"})
				b.must(err)
			})
		}
		return aws(form)
	}
	b.Expect(b.run(leak, "reverted", restless)).To(HaveEach(HaveField("Outcome", report.Passed)))
	stray := func(action, reason string) OmegaMatcher {
		return And(HaveField("ID", "feature/stray-write-"+action), HaveField("Outcome", report.Failed), HaveField("Reason", ContainSubstring(reason)))
	}
	b.Expect(b.engine.Unplanned()).To(ConsistOf(stray("CreateTargetGroup", "for no resource under test"), stray("RegisterTargets", "in the fixture TargetGroup/")))
}
