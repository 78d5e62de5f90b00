// Package elbv2 registers Elastic Load Balancing v2 with the gateway and the drift engine.
package elbv2

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// Service is the registration.
var Service = cloud.Service{
	Name:        "elbv2",
	SigningName: "elasticloadbalancing",
	NewClient: func(config aws.Config) cloud.Client {
		return cloud.NewClient(elasticloadbalancingv2.NewFromConfig(config))
	},
	Subject:  subject,
	Subjects: subjects,
}

var namedARN = regexp.MustCompile(`:(loadbalancer|targetgroup)/(?:[^/]+/)?([^/]+)/[^/]+$`)

// The controller reads load balancers and target groups by name, and writes them by ARN.
func subject(arn string) string {
	if match := namedARN.FindStringSubmatch(arn); match != nil {
		return match[1] + "/" + match[2]
	}
	return arn
}

// A call that names a resource and its parent is about the resource, so children come first.
var arnParameters = []*regexp.Regexp{
	regexp.MustCompile(`^(RuleArn|RuleArns\.member\.\d+|RulePriorities\.member\.\d+\.RuleArn)$`),
	regexp.MustCompile(`^ListenerArn(s\.member\.\d+)?$`),
	regexp.MustCompile(`^(TargetGroup|LoadBalancer|Resource)Arn(s\.member\.\d+)?$`),
}

func subjects(action string, parameters url.Values, reply cloud.Document) []string {
	var found []string
	for key := range parameters {
		if key == "Name" || strings.HasPrefix(key, "Names.") {
			kind := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(action, "Create"), "Describe"), "s")
			found = append(found, strings.ToLower(kind)+"/"+parameters.Get(key))
		}
	}
	if kind, creates := strings.CutPrefix(action, "Create"); creates && found == nil {
		return created(kind, reply)
	}
	for _, pattern := range arnParameters {
		if found != nil {
			break
		}
		for key := range parameters {
			if strings.Contains(key, "Arn") && pattern.MatchString(key) {
				found = append(found, subject(parameters.Get(key)))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// created finds a new listener or rule, which has no name, in the reply.
func created(kind string, reply cloud.Document) []string {
	var found []string
	list, _ := reply[kind+"s"].([]any)
	for _, item := range list {
		resource, _ := item.(cloud.Document)
		if arn, ok := resource[kind+"Arn"].(string); ok {
			found = append(found, subject(arn))
		}
	}
	return found
}
