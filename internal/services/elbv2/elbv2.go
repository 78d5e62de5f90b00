// Package elbv2 registers Elastic Load Balancing v2 with the gateway and the drift engine.
package elbv2

import "github.com/ackdrift/ackdrift/internal/aws/cloud"

// Service is the registration.
var Service = cloud.Service{Name: "elbv2", Pending: pending}
