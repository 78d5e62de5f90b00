package account

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// createRoot creates a load balancer or a target group. AWS answers a create that matches an
// existing resource with that resource, so a successful reply does not make it the run's.
func (a *Account) createRoot(ctx context.Context, call request) (*reply, error) {
	if err := a.checkName(ctx, call); err != nil {
		return nil, err
	}
	call.addTag(a.run.tag())
	if call.action() == "CreateLoadBalancer" {
		call.makeInternal()
	}
	// Seen through even if the caller leaves, so that the ledger learns what it made.
	ctx = context.WithoutCancel(ctx)
	var answer *reply
	err := a.ledger.track(func() (resource, error) {
		got, err := a.forward(ctx, call)
		if err != nil {
			answer = got
			return "", err
		}
		made, err := got.created()
		if err == nil {
			err = a.confirm(ctx, made)
		}
		if err == nil {
			answer = got
		}
		return made, err
	})
	return answer, err
}

// checkName refuses the name of somebody else's resource.
func (a *Account) checkName(ctx context.Context, call request) error {
	name := call.Get("Name")
	if name == "" {
		return wire.Errorf("ValidationError", "ackdrift: %s needs a Name", call.action())
	}
	list := a.targetGroups
	if call.action() == "CreateLoadBalancer" {
		list = a.loadBalancers
	}
	holders, err := list(ctx, name)
	if cloud.IsNotFound(err) {
		return nil
	}
	if refused(err) { // such as a name that is too long
		return wire.Errorf(cloud.Code(err), "ackdrift: checking that the name %s is free: %v", name, err)
	}
	if err != nil {
		return fmt.Errorf("checking that the name %s is free: %w", name, err)
	}
	for _, holder := range holders {
		owned, err := a.owns(ctx, holder)
		if err != nil {
			return err
		}
		if !owned {
			return deny("the name %s belongs to %s, which this run did not create", name, holder)
		}
	}
	return nil
}

// confirm waits until made shows the run's tag: checkName misses a resource that is so new that
// reads do not show it yet.
func (a *Account) confirm(ctx context.Context, made resource) error {
	if a.ledger.has(made) {
		return nil
	}
	err := await(ctx, maxLag, func() error {
		tags, err := a.elbTags(ctx, []resource{made})
		switch {
		case err != nil || tags[made] == a.run.tag():
			return err
		case tags[made] == "":
			return errNotYet
		}
		return deny("AWS answered with %s, which belongs to the run %s", made, tags[made])
	})
	if errors.Is(err, errNotYet) {
		return deny("AWS answered with %s, which lacks this run's tag and so existed before", made)
	}
	if _, denied := errors.AsType[*wire.Error](err); err != nil && !denied {
		// Not wrapped: that AWS refused this read does not mean that it refused the create.
		return errors.New("reading the tags of the new " + string(made) + ": " + err.Error())
	}
	return err
}

// created returns the resource in the reply to any of the four creates.
func (r *reply) created() (resource, error) {
	output, err := r.call.DecodeReply(r.Reply)
	if err != nil {
		return "", err
	}
	noun := strings.TrimPrefix(r.call.Action, "Create")
	items, _ := output[noun+"s"].([]any)
	for _, item := range items {
		made, _ := item.(document.Object)
		if arn, isText := made[noun+"Arn"].(string); isText {
			return resource(arn), nil
		}
	}
	return "", errors.New("AWS's reply to a create names no resource")
}
