package suites

import (
	"context"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/gates"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

const readOnlyAnnotation = "services.k8s.aws/read-only"

var (
	gateOn   = gates.Gates{gates.IgnoreFieldDrift: true}
	readOnly = gates.Gates{gates.IgnoreFieldDrift: true, "ReadOnlyResources": true}
)

// written makes a spec whose id starts with its label. Control may be nil.
func written(id string, s *scenario.Scenario, needs gates.Gates, play, control func(*drift.Trial)) drift.Spec {
	label, _, _ := strings.Cut(id, "/")
	spec := drift.Spec{ID: id, Labels: []string{label, s.Resource.Kind}, Gates: needs, Scripts: []*drift.Script{{ID: id, Scenario: s, Play: play}}}
	if control != nil {
		spec.Control = &drift.Script{ID: id + ", control", Scenario: s, Play: control}
	}
	return spec
}

// featureSpecs test the annotation itself, and what surrounds it.
func featureSpecs(p parts) []drift.Spec {
	weights, port := p["listener/weights"], p["listener/port"]
	specs := []drift.Spec{
		written("feature/several-paths", weights, gateOn, twoFields(port, true, true), twoFields(port, false, false)),
		written("feature/ignored-and-managed", weights, gateOn, twoFields(port, true, false), twoFields(port, false, false)),
		written("feature/malformed-path", weights, gateOn, malformedPath, nil),
		written("feature/unknown-path", weights, gateOn, revertedDespite("spec.noSuchField"), nil),
		written("feature/annotated-after-drift", weights, readOnly, annotatedAfterDrift(1), revertedDespite()),
		written("feature/switched-on-and-off", weights, readOnly, annotatedAfterDrift(3), revertedDespite()),
		written("feature/read-only", weights, gates.Gates{"ReadOnlyResources": true}, readOnlyKeepsDrift, revertedDespite()),
		written("feature/gate-off", weights, gates.Gates{gates.IgnoreFieldDrift: false}, revertedDespite(weights.Paths...), nil),
		written("feature/draining-target", p["parts/slow-draining-group"], nil, drainingTarget, nil),
	}
	for _, name := range []string{"listener/weights", "rule/actions", "target-group/health-check-path", "load-balancer/security-groups"} {
		kind, _, _ := strings.Cut(name, "/")
		specs = append(specs,
			written("feature/recreated-"+kind, p[name], nil, recreated(p[name].Resource.Kind), nil),
			written("feature/deleted-"+kind, p[name], nil, deleted, nil),
			written("feature/reapplied-"+kind, p[name], nil, reapplied, nil))
	}
	return specs
}

// twoFields drifts the trial's own field and a second one together.
func twoFields(second *scenario.Scenario, ignoreFirst, ignoreSecond bool) func(*drift.Trial) {
	return func(t *drift.Trial) {
		fields, ignored := []*drift.Field{t.Field, t.Also(second)}, []bool{ignoreFirst, ignoreSecond}
		var paths []string
		for i, field := range fields {
			if ignored[i] {
				paths = append(paths, " "+field.Paths()[0]+" ") // people write spaces
			}
		}
		t.Create(paths...)
		for _, field := range fields {
			field.Drift()
		}
		t.Barrier()
		for i, field := range fields {
			if ignored[i] {
				field.ExpectDrifted()
				field.ExpectSpecKept()
			} else {
				field.ExpectReverted()
			}
		}
		if ignoreFirst && ignoreSecond {
			t.ExpectNoWrite()
		}
		t.ExpectQuiet()
	}
}

func malformedPath(t *drift.Trial) {
	path := t.Paths()[0] + "[0]"
	t.Create()
	t.Annotate(drift.IgnoreAnnotation, path)
	t.ExpectTerminal(path)
	t.ExpectNoWrite()
	t.Annotate(drift.IgnoreAnnotation, t.Paths()[0])
	t.Converge()
	t.ExpectSynced()
}

func revertedDespite(paths ...string) func(*drift.Trial) {
	return func(t *drift.Trial) {
		t.Create(paths...)
		t.Drift()
		t.Barrier()
		t.ExpectReverted()
		t.ExpectSynced()
	}
}

func annotatedAfterDrift(times int) func(*drift.Trial) {
	return func(t *drift.Trial) {
		t.Create()
		for range times {
			// A reconcile that began before the annotation would be right to revert the drift.
			// Being read-only meanwhile keeps that race out.
			t.Annotate(readOnlyAnnotation, "true")
			t.Converge()
			t.Mark()
			t.Drift()
			t.Annotate(drift.IgnoreAnnotation, t.Paths()[0])
			t.Annotate(readOnlyAnnotation, "")
			t.Converge()
			t.ExpectIgnored()
			t.Resume()
		}
	}
}

func readOnlyKeepsDrift(t *drift.Trial) {
	t.Create()
	t.Annotate(readOnlyAnnotation, "true")
	t.Converge()
	t.Drift()
	t.Barrier()
	t.ExpectDrifted()
	t.ExpectNoWrite()
	t.Annotate(readOnlyAnnotation, "") // else deleting it would leave the listener behind
}

// drainingTarget asks that a target which is on its way out is not deregistered again.
func drainingTarget(t *drift.Trial) {
	revertedDespite()(t)
	t.ExpectQuiet()
}

func recreated(kind string) func(*drift.Trial) {
	return func(t *drift.Trial) {
		t.Create()
		arn := t.Var(scenario.SelfARN)
		t.Do("delete it in AWS", func(ctx context.Context) (err error) {
			switch client := elb.NewFromConfig(t.AWS()); kind {
			case "Listener":
				_, err = client.DeleteListener(ctx, &elb.DeleteListenerInput{ListenerArn: &arn})
			case "Rule":
				_, err = client.DeleteRule(ctx, &elb.DeleteRuleInput{RuleArn: &arn})
			case "TargetGroup":
				_, err = client.DeleteTargetGroup(ctx, &elb.DeleteTargetGroupInput{TargetGroupArn: &arn})
			default:
				_, err = client.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerArn: &arn})
			}
			return err
		})
		t.Converge()
		if t.Var(scenario.SelfARN) == arn {
			t.Failf(drift.NotReverted, "the %s was deleted in AWS, and its status still has the old ARN", kind)
		}
		t.ExpectSynced()
		t.ExpectApplied()
	}
}

func deleted(t *drift.Trial) {
	t.Create(t.Paths()...)
	t.ExpectApplied()
	t.Drift()
	t.Delete()
	t.ExpectGone()
}

func reapplied(t *drift.Trial) {
	t.Create()
	t.Reapply()
	t.Converge()
	t.ExpectNoWrite()
	t.ExpectSpecDeclared()
}
