package drift

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net"
	"strings"
	"time"

	"github.com/aws/smithy-go"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// backoff paces the questions to AWS, which has nothing to watch.
var backoff = wait.Backoff{Duration: 25 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: math.MaxInt, Cap: 3 * time.Second}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// Call calls AWS as the tester. It tries again for as long as AWS is failing or throttling, up to the time-out.
func (e *Engine) Call(ctx context.Context, action string, input cloud.Document) (cloud.Document, error) {
	ctx, cancel := e.deadline(ctx)
	defer cancel()
	var outage error
	delay := backoff.DelayFunc()
	for ctx.Err() == nil {
		reply, err := e.aws.Call(ctx, action, input)
		if err == nil {
			return reply, nil
		}
		got, cause := answerIn(action, err)
		switch {
		case ctx.Err() != nil:
			outage = cmp.Or(outage, cause) // An earlier outage says more than the deadline does.
		case got == unavailable:
			outage = cause
		default:
			return nil, failf(ownCallFailures[got], "the tester's %s failed: %w", action, cause).calling(action)
		}
		pause(ctx, delay())
	}
	return nil, failf(Broken, "the tester's %s still failed after %s: %w", action, e.Wait, cmp.Or(outage, context.Cause(ctx)))
}

// ownCallFailures says whose fault it is when one of the tester's own calls fails for good.
var ownCallFailures = map[answer]FailureKind{refused: BadScenario, denied: Broken, unsupported: NotEmulated}

// answerIn classifies the error of one of the tester's own calls, and strips the client's wrapping from it.
func answerIn(action string, err error) (answer, error) {
	refusal, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		if _, unreachable := errors.AsType[net.Error](err); unreachable {
			return unavailable, err
		}
		return refused, err // The client itself would not send the input.
	}
	call := &gateway.Call{Action: action, Error: refusal.ErrorCode() + ": " + refusal.ErrorMessage()}
	var withStatus interface{ HTTPStatusCode() int }
	if errors.As(err, &withStatus) {
		call.Status = withStatus.HTTPStatusCode()
	}
	return answerTo(call, strings.TrimPrefix(action, "Create")), refusal
}

// call makes one of a scenario's calls.
func (r *Resource) call(ctx context.Context, call scenario.Call) (cloud.Document, error) {
	if err := r.awaitPending(ctx); err != nil {
		return nil, err
	}
	reply, err := call.Send(r.variable, func(action string, input cloud.Document) (cloud.Document, error) {
		return r.engine.Call(r.subject.Context(ctx), action, input)
	})
	// Engine.Call classifies its own errors, so any other comes from the scenario's text.
	if _, classified := errors.AsType[*Failure](err); err != nil && !classified {
		return nil, badScenario(err)
	}
	return reply, err
}

// observe reads a value from AWS. It reads again until isCurrent accepts the value, for as long as a read may lag behind the last write.
func (r *Resource) observe(ctx context.Context, o scenario.Observation, isCurrent func(document.Value) bool) (document.Value, error) {
	for {
		value, err := r.observeOnce(ctx, o)
		if err == nil && isCurrent(value) {
			return value, nil
		}
		mayLag := time.Since(r.subject.Written()) < r.engine.Lag
		if !mayLag || ctx.Err() != nil {
			return value, err
		}
		pause(ctx, r.engine.Lag/20)
	}
}

func anyValue(document.Value) bool { return true }

func (r *Resource) observeOnce(ctx context.Context, o scenario.Observation) (document.Value, error) {
	reply, err := r.call(ctx, o.Call)
	if refusal, answered := errors.AsType[smithy.APIError](err); answered && o.Absent(refusal.ErrorCode()) {
		return document.Value{}, nil
	}
	if err != nil {
		return document.Value{}, err
	}
	value, err := o.Pick(reply, r.variable)
	if err != nil {
		return value, badScenario(err)
	}
	return value, nil
}

// awaitPending returns when AWS has finished what the writes about the resource have started.
func (r *Resource) awaitPending(ctx context.Context) error {
	if r.engine.Service.Pending == nil {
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
		pending, err := r.engine.Service.Pending(r.subject.Context(ctx), r.engine.Call, write)
		if err != nil || pending == "" {
			return err
		}
		if time.Since(call.End) > maxPending {
			return failf(Broken, "AWS has not finished %s after %s: %s", call.Action, maxPending, pending)
		}
		pause(ctx, delay())
	}
}
