package elbv2

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// pending says what AWS has yet to finish of a write.
func pending(ctx context.Context, call cloud.Caller, write cloud.Write) (string, error) {
	what, err := pendingByAction(ctx, call, write)
	// A later write may have deleted the resource, and then nothing is left to wait for.
	if cloud.IsNotFound(err) {
		return "", nil
	}
	return what, err
}

func pendingByAction(ctx context.Context, call cloud.Caller, write cloud.Write) (string, error) {
	switch write.Action {
	case "CreateLoadBalancer":
		created, err := decode[balancerList](write.Reply)
		if err != nil || len(created.LoadBalancers) == 0 {
			return "", err
		}
		return provisioning(ctx, call, created.LoadBalancers[0].LoadBalancerArn)
	case "SetIpAddressType", "SetSubnets":
		changed, err := decode[balancer](write.Parameters)
		if err != nil {
			return "", err
		}
		return provisioning(ctx, call, changed.LoadBalancerArn)
	case "DeregisterTargets":
		request, err := decode[deregistration](write.Parameters)
		if err != nil {
			return "", err
		}
		return drainingWithoutDelay(ctx, call, request)
	default:
		return "", nil
	}
}

// These are the parts of AWS's documents that say what is pending.
type (
	balancerList struct{ LoadBalancers []balancer }
	balancer     struct {
		LoadBalancerArn string
		State           struct{ Code, Reason string }
	}
	deregistration struct {
		TargetGroupArn string
		Targets        []target
	}
	target     struct{ ID string }
	healthList struct {
		TargetHealthDescriptions []struct {
			Target       target
			TargetHealth struct{ State string }
		}
	}
	attributeList struct{ Attributes []struct{ Key, Value string } }
)

func provisioning(ctx context.Context, call cloud.Caller, arn string) (string, error) {
	list, err := describe[balancerList](ctx, call, "DescribeLoadBalancers", cloud.Document{"LoadBalancerArns": []any{arn}})
	if err != nil {
		return "", err
	}
	for _, b := range list.LoadBalancers {
		switch b.State.Code {
		case "provisioning":
			return fmt.Sprintf("the load balancer %s is provisioning", arn), nil
		case "failed":
			return "", fmt.Errorf("AWS could not provision the load balancer %s: %s", arn, b.State.Reason)
		}
	}
	return "", nil
}

// drainingWithoutDelay leaves alone a group that has a deregistration delay, since its draining is what a spec may be about.
func drainingWithoutDelay(ctx context.Context, call cloud.Caller, request deregistration) (string, error) {
	group := cloud.Document{"TargetGroupArn": request.TargetGroupArn}
	health, err := describe[healthList](ctx, call, "DescribeTargetHealth", group)
	if err != nil {
		return "", err
	}
	var draining []string
	for _, t := range health.TargetHealthDescriptions {
		if t.TargetHealth.State == "draining" && slices.Contains(request.Targets, t.Target) {
			draining = append(draining, t.Target.ID)
		}
	}
	if len(draining) == 0 {
		return "", nil
	}
	list, err := describe[attributeList](ctx, call, "DescribeTargetGroupAttributes", group)
	if err != nil {
		return "", err
	}
	for _, a := range list.Attributes {
		if a.Key == "deregistration_delay.timeout_seconds" && a.Value != "0" {
			return "", nil
		}
	}
	return "these targets are still draining: " + strings.Join(draining, ", "), nil
}

func describe[T any](ctx context.Context, call cloud.Caller, action string, input cloud.Document) (T, error) {
	reply, err := call(ctx, action, input)
	if err != nil {
		var none T
		return none, err
	}
	return decode[T](reply)
}

func decode[T any](document cloud.Document) (T, error) {
	var typed T
	text, err := json.Marshal(document)
	if err != nil {
		return typed, err
	}
	err = json.Unmarshal(text, &typed)
	return typed, err
}
