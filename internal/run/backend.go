package run

import (
	"context"
	"fmt"
	"net/http"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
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

type inAccount struct {
	*account.Account
	session *session.Session
}

func (a inAccount) ControllerTag() string {
	key, value := a.Tag()
	return key + "=" + value
}

func (a inAccount) Cleanup(ctx context.Context) error {
	defer a.session.Close()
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
	r.backend = a
	r.out.Printf("   using AWS account %s in %s; all that the run creates is tagged %s", a.session.Account, a.Region(), r.backend.ControllerTag())
	progress("creating the network")
	err = a.Prepare(r.ctx)
	return fmt.Sprintf("account %s in %s, %s", a.session.Account, a.Region(), a.Network().VPC), err
}

func connect(ctx context.Context, opts *options.Options, runID string) (inAccount, error) {
	s, err := session.Open(ctx, session.Options{Name: "ackdrift-" + runID, RoleARN: opts.AWSRoleARN})
	if err != nil {
		return inAccount{}, err
	}
	a, err := account.New(ctx, s, account.Options{RunID: runID, Subnets: opts.AWSSubnets, Certificates: opts.AWSCertificates, AnyNetwork: opts.Exec != ""})
	return inAccount{a, s}, err
}
