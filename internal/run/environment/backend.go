package environment

import (
	"context"
	"fmt"
	"net/http"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/services"
)

// backend is what stands behind the gateway.
type backend struct {
	handler http.Handler
	// anyService says that the handler also takes calls to services other than the controller's.
	anyService bool
	region     string
	network    cloud.Network
	// dataPlane is nil unless the back end carries clients' requests.
	dataPlane cloud.DataPlane
	// controllerTag is the KEY=VALUE, if any, that the controller must keep on what it creates.
	controllerTag string
	cleanUp       func(context.Context) error
}

// chooseBackend returns the value of --aws, with auto resolved, if that back end can serve the service.
func chooseBackend(flags options.Flags, service services.Support) (string, error) {
	unguarded := flags.AWS == options.Account && service.NewGuard == nil
	switch {
	case flags.AWS == options.Auto && service.NewEmulator != nil:
		return options.Emulator, nil
	case flags.AWS == options.Auto:
		return options.Moto, nil
	case flags.AWS == options.Emulator && service.NewEmulator == nil:
		return "", fmt.Errorf("--aws=emulator: the tester has no emulator of %s; use --aws=moto", service.Name)
	case unguarded && !flags.AWSUnguarded:
		return "", fmt.Errorf("--aws=account: the tester has no rules for %s that keep a run to its own resources, or sweep them up; "+
			"use --aws=moto, or add --aws-unguarded in an account that holds nothing you need", service.Name)
	case unguarded && len(flags.AWSSubnets)+len(flags.AWSCertificates) > 0:
		return "", fmt.Errorf("a run of %s has no network, so --aws-subnets and --aws-certificate-arns would do nothing", service.Name)
	}
	return flags.AWS, nil
}

// connect is the phase "aws". It sets e.backend as soon as there is something to clean up, even if it then fails.
func (e *Environment) connect(progress func(string)) (string, error) {
	switch {
	case e.Target.AWS == options.Emulator:
		return e.startEmulator()
	case e.Target.AWS == options.Moto:
		return e.startMoto(progress)
	case e.Target.AWS == options.Endpoint:
		return e.connectEndpoint(progress)
	case e.unguarded():
		return e.connectUnguarded()
	default:
		return e.connectGuarded(progress)
	}
}
