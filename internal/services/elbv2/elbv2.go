// Package elbv2 registers Elastic Load Balancing v2 with the gateway and the drift engine.
package elbv2

import (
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
	Pending: pending,
}
