package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

// ServeHTTP makes an ELBv2 or GetCallerIdentity call with the account's credentials, unless it
// could change something that the run did not create. The caller's signature is not checked.
func (a *Account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := a.serve(w, r)
	if answer != nil {
		answer.Send(w)
		return
	}
	if errors.Is(err, errClosed) {
		err = deny("nothing more can be created: %v", err)
	}
	refusal, ok := errors.AsType[*wire.Error](err)
	if !ok {
		refusal = wire.Unavailable("ackdrift: %v", err)
	}
	wire.MustLoad("elbv2").ErrorReply(refusal).Send(w)
}

// serve returns AWS's reply if the caller is to see it, and otherwise an error.
func (a *Account) serve(w http.ResponseWriter, r *http.Request) (*reply, error) {
	body, refusal := wire.ReadBody(w, r)
	if refusal != nil {
		return nil, refusal
	}
	received := wire.MustLoad("elbv2").Identify(r, body)
	if received.Invalid != nil {
		return nil, received.Invalid
	}
	call := request{received.Form}
	ctx, action := r.Context(), call.action()
	switch name := call.repeated(); {
	case name != "":
		return nil, deny("the parameter %s is given more than once", name)
	case action == "GetCallerIdentity":
		return a.forward(ctx, call)
	case call.Get("Version") != elbVersion:
		return nil, deny("version %q is not ELBv2's, %s", call.Get("Version"), elbVersion)
	case strings.HasPrefix(action, "Describe"):
		return a.forward(ctx, call)
	}
	if err := a.permit(ctx, call); err != nil {
		return nil, err
	}
	if createsRoot(action) {
		return a.createRoot(ctx, call)
	}
	answer, err := a.forward(ctx, call)
	if err == nil {
		a.record(call, answer)
	}
	return answer, err
}

func (a *Account) permit(ctx context.Context, call request) error {
	if err := a.scope().check(call); err != nil {
		return err
	}
	for _, r := range call.resources() {
		owned, err := a.owns(ctx, r.root())
		if err != nil {
			return err
		}
		if !owned {
			return deny("%s names %s, which this run did not create", call.action(), r)
		}
	}
	return nil
}

// owns asks AWS about what the ledger lacks, since the reply to a create can be lost.
func (a *Account) owns(ctx context.Context, r resource) (bool, error) {
	if a.ledger.has(r) {
		return true, nil
	}
	if k := r.kind(); k != loadBalancer && k != targetGroup {
		return false, nil
	}
	tags, err := a.elbTags(ctx, []resource{r})
	if err != nil && !refused(err) {
		return false, fmt.Errorf("finding out whose %s is: %w", r, err)
	}
	if code := cloud.Code(err); cloud.MayBeThrottling(code) {
		return false, wire.Errorf(code, "ackdrift: finding out whose %s is: %v", r, err)
	}
	if tags[r] != a.run.tag() {
		return false, nil
	}
	a.ledger.add(r)
	return true, nil
}

// record notes a successful write that made a listener or a rule, or deleted anything.
func (a *Account) record(call request, answer *reply) {
	if strings.HasPrefix(call.action(), "Delete") {
		for _, p := range call.params() {
			if "Delete"+p.name == call.action()+"Arn" {
				a.ledger.markDeleted(resource(p.value))
			}
		}
	}
	if strings.HasPrefix(call.action(), "Create") {
		if made, err := answer.created(); err == nil {
			a.ledger.add(made)
		}
	}
}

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
