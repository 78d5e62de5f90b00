package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Resource is a custom resource under test. The controller gets no further with it than Reconcile
// and Settle allow, so nothing that a spec does in between can race. It is not for concurrent use.
type Resource struct {
	resource *engine.Resource
	trial    *Trial
}

// Name returns the custom resource's name.
func (r *Resource) Name() string { return r.resource.Name }

// Object returns the custom resource as the last reconcile, or the last change, left it.
func (r *Resource) Object() *unstructured.Unstructured { return r.resource.Seen.DeepCopy() }

// Var returns one of the scenario files' variables, such as "self.arn", "port" or a fixture's "balancer.name".
func (r *Resource) Var(name string) (string, error) { return r.resource.Var(name) }

// Reconcile is the barrier. It lets the controller finish a whole reconcile that began after all
// that the spec has done so far, and returns the controller's calls.
func (r *Resource) Reconcile(ctx context.Context) (Calls, error) {
	return r.callsDuring(ctx, r.resource.Reconcile)
}

// Settle is Reconcile, and then up to four more reconciles, until one writes nothing and leaves the resource Synced.
func (r *Resource) Settle(ctx context.Context) (Calls, error) {
	return r.callsDuring(ctx, r.resource.Settle)
}

func (r *Resource) callsDuring(ctx context.Context, reconcile func(context.Context) error) (Calls, error) {
	before := r.resource.Calls().LastSequence()
	err := reconcile(ctx)
	return controllerCalls(r.resource.Calls(), before), r.trial.explain(ctx, err)
}

// Journal returns the controller's calls about the resource, from its creation on.
func (r *Resource) Journal() Calls { return controllerCalls(r.resource.Calls(), 0) }

// Annotate sets an annotation, or removes it if value is empty.
func (r *Resource) Annotate(ctx context.Context, key, value string) error {
	return r.resource.Annotate(ctx, key, value)
}

// Edit changes the spec by a JSON merge patch. It refuses a field that the CRD lacks.
func (r *Resource) Edit(ctx context.Context, spec Document) error {
	plain, err := plainJSON(spec)
	if err != nil {
		return fmt.Errorf("the edit of %s: %w", r.Name(), err)
	}
	edited := r.Object()
	edited.Object["spec"] = plain
	if err := r.trial.checkFields(edited); err != nil {
		return err
	}
	return r.resource.Edit(ctx, plain)
}

// Reapply applies the first manifest again, as a GitOps tool would.
func (r *Resource) Reapply(ctx context.Context) error { return r.resource.Reapply(ctx) }

// Delete deletes the custom resource, and returns once the controller has let it go.
func (r *Resource) Delete(ctx context.Context) error {
	return r.trial.explain(ctx, r.resource.Delete(ctx))
}

// ExpectNoWrite fails if the controller has made a write since the resource was created, or since it last reverted a drift.
func (r *Resource) ExpectNoWrite(context.Context) error { return r.resource.ExpectNoWrite() }

// ExpectRetry follows a reconcile that ended in an error. It fails unless the controller starts another by itself,
// which Reconcile and Settle cannot show, since they trigger one.
func (r *Resource) ExpectRetry(ctx context.Context) error {
	return r.trial.explain(ctx, r.resource.ExpectRetry(ctx))
}

// ExpectSpecDeclared fails unless the spec still has all that the first manifest declared.
func (r *Resource) ExpectSpecDeclared() error { return r.resource.ExpectSpecDeclared() }

// ExpectTerminal fails unless the last reconcile left the resource Terminal, with a message that holds text.
// Judge then does not hold that against the controller.
func (r *Resource) ExpectTerminal(text string) error { return r.resource.ExpectTerminal(text) }

// Judge fails unless nothing went wrong in the resource's whole life: AWS refused none of the controller's
// writes, it was never Terminal, it ends Synced, and a last reconcile writes nothing. Only the first
// call counts, and Env.Stop judges each resource that no spec has.
func (r *Resource) Judge(ctx context.Context) error {
	return r.trial.explain(ctx, r.resource.Judge(ctx))
}

// Failf returns a failure that a known-defect list can name by fails, such as "not-reverted". It quotes
// any refusal by AWS, and blames the stand-in or the environment if the controller never had a chance.
// An argument of the type Calls is shown as the list of its writes, and the failure blames those.
func (r *Resource) Failf(fails, format string, args ...any) error {
	var blamed []string
	args = slices.Clone(args)
	for i, arg := range args {
		if calls, isCalls := arg.(Calls); isCalls {
			blamed = append(blamed, calls.Writes()...)
			args[i] = strings.Join(calls.Writes(), ", ")
		}
	}
	return r.resource.Blame(verdict.Failf(verdict.Fails(fails), format, args...).Calling(blamed...))
}

// Call is one of the controller's calls to AWS. Input and Reply have the AWS CLI's form, and must not be modified.
type Call struct {
	Action       string
	Write        bool
	Input, Reply Document
	// Error is "CODE: MESSAGE", or empty if the call succeeded.
	Error string
}

// Calls are in the order in which AWS answered them.
type Calls []Call

// Writes lists the actions of the calls that asked AWS to change something.
func (c Calls) Writes() (actions []string) {
	for _, call := range c {
		if call.Write {
			actions = append(actions, call.Action)
		}
	}
	return actions
}

// controllerCalls returns the controller's calls whose sequence number is above after.
func controllerCalls(all gateway.Calls, after int64) (calls Calls) {
	for _, call := range all.After(after).ByController() {
		calls = append(calls, Call{Action: call.Action, Write: call.IsWrite(), Input: call.Parameters, Reply: call.Reply, Error: call.Error})
	}
	return calls
}
