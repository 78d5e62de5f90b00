package environment

import (
	"context"
	"fmt"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// unguarded reports whether the run is in an account, with no rules for its service.
func (e *Environment) unguarded() bool { return e.opts.Account() && e.Target.Service.NewGuard == nil }

func openSession(ctx context.Context, opts *options.Options, runID string) (*session.Session, error) {
	return session.Open(ctx, session.Options{Name: "ackdrift-" + runID, RoleARN: opts.AWSRoleARN})
}

func (e *Environment) connectGuarded(progress func(string)) (string, error) {
	s, err := openSession(e.ctx, e.opts, e.ID)
	if err != nil {
		return "", err
	}
	guard, err := e.Target.Service.NewGuard(e.ctx, s, cloud.GuardOptions{
		RunID: e.ID, Subnets: e.opts.AWSSubnets, Certificates: e.opts.AWSCertificates, AnyNetwork: e.opts.Exec != "",
	})
	if err != nil {
		s.Close()
		return "", err
	}
	key, value := guard.Tag()
	added := &backend{Backend: engine.Backend{Name: options.Account, Account: s.Account, Region: s.Config.Region, IsAccount: true}, handler: guard, controllerTag: key + "=" + value, cleanUp: func(ctx context.Context) error {
		defer s.Close()
		return guard.Cleanup(ctx)
	}}
	e.backends = append(e.backends, added)
	e.out.Printf("   using AWS account %s in %s; all that the run creates is tagged %s", s.Account, s.Config.Region, added.controllerTag)
	progress("creating the network")
	err = guard.Prepare(e.ctx)
	added.Network = guard.Network()
	return fmt.Sprintf("account %s in %s, %s", s.Account, s.Config.Region, added.Network.VPC), err
}

func (e *Environment) connectUnguarded() (string, error) {
	s, err := openSession(e.ctx, e.opts, e.ID)
	if err != nil {
		return "", err
	}
	kinds := map[string]session.Kind{}
	for name, kind := range e.Target.Kinds {
		kinds[name] = kind
	}
	unguarded, err := s.Unguarded(e.ctx, e.Target.Service.Codec(), kinds)
	if err != nil {
		s.Close()
		return "", err
	}
	added := &backend{Backend: engine.Backend{Name: options.Account, Account: s.Account, Region: s.Config.Region, IsAccount: true, IsUnguarded: true}, handler: unguarded, cleanUp: func(context.Context) error {
		s.Close()
		left := unguarded.Left()
		if len(left) == 0 {
			return nil
		}
		return &report.Diagnosis{
			Summary: fmt.Sprintf("the run created these in account %s in %s, and did not see them deleted; delete them yourself", s.Account, s.Config.Region),
			Quotes:  left,
		}
	}}
	e.backends = append(e.backends, added)
	e.out.Printf("   using AWS account %s in %s, unguarded: any call to %s goes through", s.Account, s.Config.Region, e.Target.Service.Name)
	return fmt.Sprintf("account %s in %s, unguarded", s.Account, s.Config.Region), nil
}
