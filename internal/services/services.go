// Package services is the table of the services that have Go of their own. Any other service needs
// only its model, and runs on moto. No other package imports those under this one.
package services

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/session"
	"github.com/ackdrift/ackdrift/internal/services/elbv2"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/account"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

// Support is what the tester has for a service. Each function is nil where it has no such thing.
type Support struct {
	cloud.Service
	NewEmulator func(region string) cloud.Emulator
	// Emulates reports whether the emulator has an operation.
	Emulates func(operation string) bool
	// CreateNetwork makes, in another stand-in, what the service's scenarios need before they start.
	CreateNetwork func(ctx context.Context, standIn aws.Config, runID string) (cloud.Network, error)
	NewGuard      func(context.Context, *session.Session, cloud.GuardOptions) (cloud.Guard, error)
}

var table = map[string]Support{
	"elbv2": {
		Service:       elbv2.Service,
		NewEmulator:   func(region string) cloud.Emulator { return emulator.New(region) },
		Emulates:      emulator.Supports,
		CreateNetwork: account.CreateNetwork,
		NewGuard: func(ctx context.Context, s *session.Session, options cloud.GuardOptions) (cloud.Guard, error) {
			return account.New(ctx, s, options)
		},
	},
}

// Lookup returns the support for a service, by ACK's name for it. It fails only if there is no model.
func Lookup(name string) (Support, error) {
	if _, err := model.Load(name); err != nil {
		return Support{}, err
	}
	if support, found := table[name]; found {
		return support, nil
	}
	return Support{Service: cloud.Service{Name: name}}, nil
}

// Guarded lists the services that have rules for an account.
func Guarded() []Support {
	var guarded []Support
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if table[name].NewGuard != nil {
			guarded = append(guarded, table[name])
		}
	}
	return guarded
}
