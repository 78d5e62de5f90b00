package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"slices"
	"time"

	"github.com/aws/smithy-go"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// backoff paces the questions to AWS, which has nothing to watch.
var backoff = wait.Backoff{Duration: 25 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: math.MaxInt, Cap: 3 * time.Second}

// Poll calls ask until it is done or fails, or until the time-out. It is for AWS, which has nothing to watch.
func (e *Engine) Poll(ctx context.Context, ask func() (done bool, err error)) (done bool, err error) {
	ctx, cancel := e.Deadline(ctx)
	defer cancel()
	for delay := backoff.DelayFunc(); ; pause(ctx, delay()) {
		if done, err = ask(); done || err != nil || ctx.Err() != nil {
			return done, err
		}
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// Call calls AWS as the tester. It tries again for as long as AWS is failing or throttling, up to the time-out.
func (e *Engine) Call(ctx context.Context, action string, input document.Object) (document.Object, error) {
	return e.call(ctx, &ack.Kind{}, action, input)
}

// call takes the kind that the call is about, which says what AWS's errors mean.
func (e *Engine) call(ctx context.Context, kind *ack.Kind, action string, input document.Object) (document.Object, error) {
	ctx, cancel := e.Deadline(ctx)
	defer cancel()
	var outage error
	delay := backoff.DelayFunc()
	for ctx.Err() == nil {
		reply, err := e.aws.Call(ctx, action, input)
		if err == nil {
			return reply, nil
		}
		got, cause := answerIn(kind, action, err)
		switch {
		case ctx.Err() != nil:
			outage = cmp.Or(outage, cause) // An earlier outage says more than the deadline does.
		case got == verdict.Unavailable:
			outage = cause
		default:
			return nil, verdict.Failf(ownCallFailures[got], "the tester's %s failed: %w", action, cause).Calling(action)
		}
		pause(ctx, delay())
	}
	return nil, verdict.Failf(verdict.Broken, "the tester's %s still failed after %s: %w", action, e.Wait, cmp.Or(outage, context.Cause(ctx)))
}

// ownCallFailures says whose fault it is when one of the tester's own calls fails for good.
var ownCallFailures = map[verdict.Answer]verdict.Fails{verdict.Declined: verdict.BadScenario, verdict.Denied: verdict.Broken, verdict.Unsupported: verdict.NotEmulated}

// answerIn classifies the error of one of the tester's own calls, and strips the client's wrapping from it.
func answerIn(kind *ack.Kind, action string, err error) (verdict.Answer, error) {
	refusal, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		if _, unreachable := errors.AsType[net.Error](err); unreachable {
			return verdict.Unavailable, err
		}
		return verdict.Declined, err // The client itself would not send the input.
	}
	call := &gateway.Call{Caller: gateway.Tester, Action: action, Error: refusal.ErrorCode() + ": " + refusal.ErrorMessage()}
	var withStatus interface{ HTTPStatusCode() int }
	if errors.As(err, &withStatus) {
		call.Status = withStatus.HTTPStatusCode()
	}
	return verdict.AnswerTo(call, kind), refusal
}

// Call calls AWS about the resource, once AWS has finished what earlier calls have started.
func (r *Resource) Call(ctx context.Context, action string, input document.Object) (document.Object, error) {
	if err := r.awaitPending(ctx); err != nil {
		return nil, err
	}
	return r.Trial.Engine.call(r.subject.Context(ctx), r.Kind, action, input)
}

// Send makes one of a scenario's calls. Call classifies its own errors, so any other comes from the scenario's text.
func (r *Resource) Send(ctx context.Context, call scenario.Call) (document.Object, error) {
	reply, err := call.Send(r.Variable, func(action string, input document.Object) (document.Object, error) { return r.Call(ctx, action, input) })
	return reply, verdict.OfScenario(err)
}

// Observe reads a value from AWS. It reads again until isCurrent accepts the value, for as long as a read may lag behind the last write.
func (r *Resource) Observe(ctx context.Context, o scenario.Observation, isCurrent func(document.Value) bool) (document.Value, error) {
	for {
		value, err := r.observeOnce(ctx, o)
		if err == nil && isCurrent(value) {
			return value, nil
		}
		mayLag := time.Since(r.subject.Written()) < r.Trial.Engine.Lag
		if !mayLag || ctx.Err() != nil {
			return value, err
		}
		pause(ctx, r.Trial.Engine.Lag/20)
	}
}

func (r *Resource) observeOnce(ctx context.Context, o scenario.Observation) (document.Value, error) {
	reply, err := r.Send(ctx, o.Call)
	if err != nil && r.isAbsent(o, cloud.Code(err)) {
		return document.Value{}, nil
	}
	if err != nil {
		return document.Value{}, err
	}
	value, err := o.Pick(reply, r.Variable)
	return value, verdict.OfScenario(err)
}

// isAbsent reports whether an error means that the observed field is not set. A scenario need not say so
// where the controller gets the same answer to the same read, and is Synced all the same.
func (r *Resource) isAbsent(o scenario.Observation, code string) bool {
	created := cmp.Or(verdict.Creation(r.Kind, r.Calls()), &gateway.Call{}).Sequence
	isSame := func(call *gateway.Call) bool { return call.Action == o.Action && call.Code() == code }
	return o.Absent(code) || cloud.IsNotFoundCode(code) && r.Seen.Synced() && slices.ContainsFunc(r.Calls().After(created).ByController(), isSame)
}

// awaitPending returns when AWS has finished what the writes about the resource have started.
func (r *Resource) awaitPending(ctx context.Context) error {
	if r.Trial.Engine.Service.Pending == nil {
		return nil
	}
	for _, call := range r.subject.Calls(r.completedUpTo) {
		if call.IsWrite() && call.Error == "" {
			if err := r.awaitWrite(ctx, call); err != nil {
				return err
			}
		}
		r.completedUpTo = call.Sequence
	}
	return nil
}

// maxPending is ample for the slowest write that a service's Pending knows of: a load balancer takes minutes to become active.
const maxPending = 15 * time.Minute

func (r *Resource) awaitWrite(ctx context.Context, call *gateway.Call) error {
	write := cloud.Write{Action: call.Action, Parameters: call.Parameters, Reply: call.Reply}
	delay := backoff.DelayFunc()
	for {
		pending, err := r.Trial.Engine.Service.Pending(r.subject.Context(ctx), r.Trial.Engine.Call, write)
		if err != nil || pending == "" {
			return err
		}
		if time.Since(call.End) > maxPending {
			return verdict.Failf(verdict.Broken, "AWS has not finished %s after %s: %s", call.Action, maxPending, pending)
		}
		pause(ctx, delay())
	}
}
