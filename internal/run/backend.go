package run

import (
	"context"
	"fmt"
	"net/http"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/account"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

// backend is what stands behind the gateway.
type backend interface {
	http.Handler
	Region() string
	Network() cloud.Network
	// ControllerTag is the KEY=VALUE, if any, that the controller must keep on what it creates.
	ControllerTag() string
	Cleanup(context.Context) error
}

const emulatorRegion = "us-west-2"

type emulated struct{ *emulator.Emulator }

func (emulated) Region() string        { return emulatorRegion }
func (emulated) ControllerTag() string { return "" }

func (e emulated) Cleanup(context.Context) error {
	e.Close()
	return nil
}

type inAccount struct{ *account.Account }

func (a inAccount) ControllerTag() string {
	key, value := a.Tag()
	return key + "=" + value
}

func (a inAccount) Cleanup(ctx context.Context) error {
	defer a.Close()
	return a.Account.Cleanup(ctx)
}

func (r *run) connect(progress func(string)) (string, error) {
	if !r.opts.Account() {
		r.backend = emulated{emulator.New(emulatorRegion)}
		return "the emulator", nil
	}
	a, err := connect(r.ctx, r.opts, r.id)
	if err != nil {
		return "", err
	}
	r.backend = inAccount{a}
	r.out.Printf("   using AWS account %s in %s; all that the run creates is tagged %s", a.ID(), a.Region(), r.backend.ControllerTag())
	progress("creating the network")
	err = a.Prepare(r.ctx)
	return fmt.Sprintf("account %s in %s, %s", a.ID(), a.Region(), a.Network().VPC), err
}

func connect(ctx context.Context, opts *options.Options, runID string) (*account.Account, error) {
	return account.Connect(ctx, account.Options{
		RunID: runID, RoleARN: opts.AWSRoleARN, Subnets: opts.AWSSubnets, Certificates: opts.AWSCertificates, AnyNetwork: opts.Exec != "",
	})
}
