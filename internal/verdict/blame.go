package verdict

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Answer is what became of a call, as far as blame goes.
type Answer int

// The answers.
const (
	Accepted Answer = iota
	// Declined means that AWS would not do what was asked, which is the caller's fault.
	Declined
	// Unavailable means that AWS was failing or throttling, so the same call may work later.
	Unavailable
	// Denied means that the account's permissions, keys or quotas were in the way.
	Denied
	// Unsupported means that the stand-in for AWS lacks what was asked.
	Unsupported
	// Injected means that the tester refused the call on purpose, which is nobody's fault.
	Injected
)

// AnswerTo classifies a call about a resource of some kind.
func AnswerTo(call *gateway.Call, kind *ack.Kind) Answer {
	code := call.Code()
	// The tester's own guard denies a call that aims outside the run, and that is no fault of the account's.
	guarded := strings.HasPrefix(call.Error, "AccessDenied: ackdrift: ")
	switch {
	case call.Error == "":
		return Accepted
	case call.Injected == report.CallRefused:
		return Injected
	case code == cloud.NotImplemented:
		return Unsupported
	case cloud.IsThrottling(code, call.Message()) || call.Status == http.StatusTooManyRequests || call.Status >= http.StatusInternalServerError:
		return Unavailable
	case kind.IsNotFound(code, call.Message()):
		return Declined
	case cloud.IsDenial(code) && !guarded, isOverQuota(call, kind):
		return Denied
	default:
		return Declined
	}
}

// isOverQuota also takes the creation of something other than the resource itself, such as a drift may make.
func isOverQuota(call *gateway.Call, kind *ack.Kind) bool {
	if kind.Creates(call.Action) && cloud.IsOverQuota(kind.Name, call.Code(), call.Message()) {
		return true
	}
	noun, creates := strings.CutPrefix(call.Action, "Create")
	return creates && call.Caller == gateway.Tester && cloud.IsOverQuota(noun, call.Code(), call.Message())
}

// Blame checks a failure that seems to be the controller's against all the calls about its resource. It blames the
// stand-in or the environment if one of them stood in the way, and otherwise adds the writes that AWS refused.
func Blame(failure *Failure, kind *ack.Kind, calls gateway.Calls) *Failure {
	if failure.Party != Controller && failure.Fails != NeverShown {
		return failure
	}
	if outside := obstacle(kind, calls); outside != nil {
		return outside
	}
	return failure.with(func(f *Failure) { f.refused = distinctRefusals(kind, calls) })
}

// obstacle returns the failure of the stand-in or the environment that stood in the controller's way, or nil.
// An outage does not count once a later call of the same action has got past it.
func obstacle(kind *ack.Kind, calls gateway.Calls) *Failure {
	var outage *gateway.Call
	retried := map[string]bool{}
	for _, call := range slices.Backward(calls.ByController()) {
		switch AnswerTo(call, kind) {
		case Unsupported:
			return Failf(NotEmulated, "the controller's %s got %s", call.Action, document.OneLine(call.Error)).Calling(call.Action)
		case Unavailable, Denied:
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
	return Failf(Broken, "AWS answered the controller's %s with %s", outage.Action, document.OneLine(outage.Error)).Calling(outage.Action)
}

// RoundObstacle returns the failure of the stand-in or the environment that keeps a reconcile from counting, or nil.
// It also says whether that may pass, so that another reconcile is worth a try.
func RoundObstacle(kind *ack.Kind, calls gateway.Calls, synced bool) (failure *Failure, mayPass bool) {
	// A controller that is Synced with nothing to write has done without the call that failed.
	if synced && !calls.Wrote() {
		return nil, false
	}
	lasts := slices.ContainsFunc(calls, func(call *gateway.Call) bool {
		got := AnswerTo(call, kind)
		return got == Unsupported || got == Denied
	})
	failure = obstacle(kind, calls)
	return failure, failure != nil && !lasts
}

// RefusedWrites returns the controller's writes that AWS refused.
func RefusedWrites(kind *ack.Kind, calls gateway.Calls) gateway.Calls {
	return calls.Writes().Where(func(call *gateway.Call) bool { return AnswerTo(call, kind) == Declined })
}

// distinctRefusals returns the last of the controller's writes for each way in which AWS refused one, sorted.
func distinctRefusals(kind *ack.Kind, calls gateway.Calls) gateway.Calls {
	writes := RefusedWrites(kind, calls)
	slices.Reverse(writes)
	slices.SortStableFunc(writes, func(a, b *gateway.Call) int { return compareRefusals(refusalOf(a), refusalOf(b)) })
	return slices.CompactFunc(writes, func(a, b *gateway.Call) bool { return refusalOf(a) == refusalOf(b) })
}

// Refusal returns nil unless AWS refused one of the controller's writes among calls.
func Refusal(kind *ack.Kind, calls gateway.Calls) *Failure {
	writes := distinctRefusals(kind, calls)
	if len(writes) == 0 {
		return nil
	}
	return &Failure{Fails: Refused, Party: Controller, refused: writes}
}

func refusalOf(call *gateway.Call) report.Refusal {
	return report.Refusal{Action: call.Action, Code: call.Code()}
}

func compareRefusals(a, b report.Refusal) int { return strings.Compare(a.String(), b.String()) }

func quoteRefusal(call *gateway.Call) string {
	return "AWS refused " + call.Action + ": " + document.OneLine(call.Error)
}

// notInValue matches what AWS's messages put around a value that they quote.
var notInValue = regexp.MustCompile(`[.:]?(\s|$)|['"\[\](),]`)

// ManifestHint names a declared value that AWS quoted when it last refused a write, or is empty.
// It does not move the blame: the controller may have sent a good value in the wrong place.
func ManifestHint(kind *ack.Kind, spec document.Object, calls gateway.Calls) string {
	refused := RefusedWrites(kind, calls)
	if len(refused) == 0 {
		return ""
	}
	last := refused[len(refused)-1]
	words, sent := notInValue.Split(last.Error, -1), document.Texts(last.Parameters)
	for _, declared := range document.Leaves(spec) {
		if declared.Text != "" && slices.Contains(sent, declared.Text) && slices.Contains(words, declared.Text) {
			return fmt.Sprintf("; AWS's message has the declared spec%s, %s, so the manifest may be at fault", declared.Path, declared.Text)
		}
	}
	return ""
}
