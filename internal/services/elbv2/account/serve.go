package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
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
	if code := cloud.Code(err); session.Throttled(code) {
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
