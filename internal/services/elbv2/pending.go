// Package elbv2 registers Elastic Load Balancing v2 with the gateway and the engine.
package elbv2

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmespath/go-jmespath"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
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
		return provisioning(ctx, call, pick(write.Reply, "LoadBalancers[0].LoadBalancerArn"))
	case "SetIpAddressType", "SetSubnets":
		return provisioning(ctx, call, pick(write.Parameters, "LoadBalancerArn"))
	case "DeregisterTargets":
		return drainingWithoutDelay(ctx, call, write.Parameters)
	default:
		return "", nil
	}
}

func provisioning(ctx context.Context, call cloud.Caller, arn string) (string, error) {
	if arn == "" {
		return "", nil
	}
	reply, err := call(ctx, "DescribeLoadBalancers", document.Object{"LoadBalancerArns": []any{arn}})
	if err != nil {
		return "", err
	}
	switch pick(reply, "LoadBalancers[0].State.Code") {
	case "provisioning":
		return fmt.Sprintf("the load balancer %s is provisioning", arn), nil
	case "failed":
		return "", fmt.Errorf("AWS could not provision the load balancer %s: %s", arn, pick(reply, "LoadBalancers[0].State.Reason"))
	}
	return "", nil
}

// drainingWithoutDelay leaves alone a group that has a deregistration delay, since its draining is what a spec may be about.
func drainingWithoutDelay(ctx context.Context, call cloud.Caller, request document.Object) (string, error) {
	group := document.Object{"TargetGroupArn": request["TargetGroupArn"]}
	health, err := call(ctx, "DescribeTargetHealth", group)
	if err != nil {
		return "", err
	}
	deregistered := pickAll(request, "Targets[].Id")
	draining := pickAll(health, "TargetHealthDescriptions[?TargetHealth.State == 'draining'].Target.Id")
	draining = slices.DeleteFunc(draining, func(id string) bool { return !slices.Contains(deregistered, id) })
	if len(draining) == 0 {
		return "", nil
	}
	attributes, err := call(ctx, "DescribeTargetGroupAttributes", group)
	if err != nil || pick(attributes, "Attributes[?Key == 'deregistration_delay.timeout_seconds' && Value != '0'].Key") != "" {
		return "", err
	}
	return "these targets are still draining: " + strings.Join(draining, ", "), nil
}

// pickAll returns the texts that a JMESPath query finds.
func pickAll(data document.Object, query string) []string {
	found, _ := jmespath.Search(query, data) // Only a query that is malformed or calls a function can fail.
	return document.Texts(found)
}

// pick is pickAll for a query that finds one text at most.
func pick(data document.Object, query string) string { return strings.Join(pickAll(data, query), "") }

// Service is the registration.
var Service = cloud.Service{Name: "elbv2", Pending: pending}
