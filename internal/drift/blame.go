package drift

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// answer is what became of a call, as far as blame goes.
type answer int

const (
	accepted answer = iota
	// refused means that AWS would not do what was asked, which is the caller's fault.
	refused
	// unavailable means that AWS was failing or throttling, so the same call may work later.
	unavailable
	// denied means that the account's permissions, keys or quotas were in the way.
	denied
	// unsupported means that the stand-in for AWS lacks what was asked.
	unsupported
	// injected means that the tester refused the call on purpose, which is nobody's fault.
	injected
)

var deniedCodes = []string{
	"AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "AuthFailure", "InvalidClientTokenId",
	"UnrecognizedClientException", "SignatureDoesNotMatch", "ExpiredToken", "ExpiredTokenException", "RequestExpired",
}

// answerTo classifies a call about a resource of some kind.
func answerTo(call *gateway.Call, kind string) answer {
	code := call.Code()
	_, throttled := retry.DefaultThrottleErrorCodes[code]
	// The tester's own guard denies a call that aims outside the run, and that is no fault of the account's.
	guarded := strings.HasPrefix(call.Error, "AccessDenied: ackdrift: ")
	switch {
	case call.Error == "":
		return accepted
	case call.Injected == gateway.Refused:
		return injected
	case code == cloud.NotImplemented:
		return unsupported
	case throttled || call.Status >= http.StatusInternalServerError || call.Status == http.StatusTooManyRequests:
		return unavailable
	case slices.Contains(deniedCodes, code) && !guarded, isOverQuota(call, kind):
		return denied
	default:
		return refused
	}
}

// isOverQuota reports whether the account has no room for one more resource of the kind.
// Other limits, such as that on a resource's tags, are the caller's to keep.
func isOverQuota(call *gateway.Call, kind string) bool {
	code := call.Code()
	full := strings.EqualFold(code, "TooMany"+kind+"s") || strings.Contains(code, "LimitExceeded") || strings.Contains(code, "QuotaExceeded")
	return full && strings.EqualFold(call.Action, "Create"+kind)
}

// blame checks a failure that seems to be the controller's against all the calls about its resource. It blames the
// stand-in or the environment if one of them stood in the way, and otherwise adds the writes that AWS refused.
func blame(failure *Failure, kind string, calls []*gateway.Call) *Failure {
	if failure.Party != Controller && failure.Kind != NeverShown {
		return failure
	}
	if outside := outsideFault(kind, calls); outside != nil {
		return outside
	}
	return failure.with(func(f *Failure) { f.refused = refusedWrites(kind, calls) })
}

// Explain makes a failure of an error, after asking whether the environment is behind it.
// A fault of the environment ends the run, since every other trial would fail of it too.
func (e *Engine) Explain(ctx context.Context, err error) *Failure {
	failure, classified := errors.AsType[*Failure](err)
	if !classified {
		failure = failf(Broken, "%w", err)
	}
	diagnosis := context.Cause(e.Healthy)
	mayBeEnvironment := !classified || failure.timedOut || failure.Kind == NoReconcile
	if diagnosis == nil && ctx.Err() == nil && mayBeEnvironment {
		diagnosis = e.Diagnose(ctx)
	}
	switch {
	case ctx.Err() != nil:
		failure = failf(Stopped, "stopped, because the run ended: %w", context.Cause(ctx))
	case diagnosis != nil:
		failure = failf(Broken, "%w", diagnosis)
		e.Fail(diagnosis)
	case failure.Kind == Broken:
		e.Fail(failure.detail)
	}
	return failure
}

// outsideFault returns the fault of the stand-in or the environment that stood in the controller's way, or nil.
// An outage does not count once a later call of the same action has got past it.
func outsideFault(kind string, calls []*gateway.Call) *Failure {
	var outage *gateway.Call
	retried := map[string]bool{}
	for _, call := range slices.Backward(byController(calls)) {
		switch answerTo(call, kind) {
		case unsupported:
			return failf(NotEmulated, "the controller's %s got %s", call.Action, oneLine(call.Error)).calling(call.Action)
		case unavailable, denied:
			if outage == nil && !retried[call.Action] {
				outage = call
			}
		default:
			retried[call.Action] = true
		}
	}
	if outage == nil {
		return nil
	}
	return failf(Broken, "AWS answered the controller's %s with %s", outage.Action, oneLine(outage.Error)).calling(outage.Action)
}

// lastRefusal returns the last write of the controller's that AWS refused, or nil.
func lastRefusal(kind string, calls []*gateway.Call) *gateway.Call {
	for _, call := range slices.Backward(controllerWrites(calls)) {
		if answerTo(call, kind) == refused {
			return call
		}
	}
	return nil
}

// refusedWrites returns the last of the controller's writes for each way in which AWS refused one, sorted.
func refusedWrites(kind string, calls []*gateway.Call) []*gateway.Call {
	writes := callsWhere(controllerWrites(calls), func(call *gateway.Call) bool { return answerTo(call, kind) == refused })
	slices.Reverse(writes)
	slices.SortStableFunc(writes, func(a, b *gateway.Call) int { return compareRefusals(refusalOf(a), refusalOf(b)) })
	return slices.CompactFunc(writes, func(a, b *gateway.Call) bool { return refusalOf(a) == refusalOf(b) })
}

// refusalFailure returns nil unless AWS refused one of the controller's writes among calls.
func refusalFailure(kind string, calls []*gateway.Call) *Failure {
	writes := refusedWrites(kind, calls)
	if len(writes) == 0 {
		return nil
	}
	return &Failure{Kind: Refused, Party: Controller, refused: writes}
}

func refusalOf(call *gateway.Call) report.Refusal {
	return report.Refusal{Action: call.Action, Code: call.Code()}
}

func compareRefusals(a, b report.Refusal) int { return strings.Compare(a.String(), b.String()) }

func quoteRefusal(call *gateway.Call) string {
	return "AWS refused " + call.Action + ": " + oneLine(call.Error)
}
