package drift

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

func TestBlame(t *testing.T) {
	call := func(action string, status int, failure string) *gateway.Call {
		return &gateway.Call{Caller: gateway.Controller, Action: action, Status: status, Error: failure}
	}
	modified, throttled := call("ModifyRule", 200, ""), call("ModifyRule", 400, "Throttling: slow down")
	for _, tc := range []struct {
		name  string
		calls []*gateway.Call
		want  string
	}{
		{"nothing stood in its way", []*gateway.Call{modified}, "not-reverted controller: it stayed"},
		{"a read that found nothing", []*gateway.Call{call("DescribeRules", 400, "RuleNotFound: no")}, "not-reverted controller: it stayed"},
		{"the tester's own refusal", []*gateway.Call{{Caller: gateway.Tester, Action: "ModifyRule", Error: "ValidationError: no"}}, "not-reverted controller: it stayed"},
		{"a refusal, though a later write worked", []*gateway.Call{call("ModifyRule", 400, "ValidationError: two\nlines"), modified},
			"not-reverted controller: AWS refused ModifyRule: ValidationError: two lines; it stayed"},
		{"a limit of the resource's own", []*gateway.Call{call("CreateRule", 400, "TooManyTags: 51")},
			"not-reverted controller: AWS refused CreateRule: TooManyTags: 51; it stayed"},
		{"a call that aimed outside the run", []*gateway.Call{call("ModifyRule", 403, "AccessDenied: ackdrift: not ours")},
			"not-reverted controller: AWS refused ModifyRule: AccessDenied: ackdrift: not ours; it stayed"},

		{"throttling that passed", []*gateway.Call{throttled, modified}, "not-reverted controller: it stayed"},
		{"throttling that lasted", []*gateway.Call{modified, throttled}, "error environment: AWS answered the controller's ModifyRule with Throttling: slow down"},
		{"an outage", []*gateway.Call{call("DescribeRules", 503, "HTTP 503: "), modified}, "error environment: AWS answered the controller's DescribeRules with HTTP 503:"},
		{"a missing permission", []*gateway.Call{call("ModifyRule", 403, "AccessDenied: no")}, "error environment: AWS answered the controller's ModifyRule with AccessDenied: no"},
		{"a full account", []*gateway.Call{call("CreateRule", 400, "TooManyRules: 100")}, "error environment: AWS answered the controller's CreateRule with TooManyRules: 100"},
		{"a gap", []*gateway.Call{call("ModifyRule", 501, "NotImplemented: no transforms"), modified}, "not-emulated stand-in: the controller's ModifyRule got NotImplemented: no transforms"},
	} {
		got := blame(failf(NotReverted, "it stayed"), "Rule", tc.calls)
		if text := fmt.Sprint(got.Kind, " ", got); text != tc.want {
			t.Errorf("%s: got %q; want %q", tc.name, text, tc.want)
		}
	}
}

func TestConclude(t *testing.T) {
	frozen := errors.New("the controller is frozen")
	notDeletedInTime := failf(NotDeleted, "it is still there")
	notDeletedInTime.timedOut = true
	for _, tc := range []struct {
		name           string
		err, diagnosis error
		runEnded       bool
		want           FailureKind
		endsRun        bool
	}{
		{"a verdict needs no diagnosis", failf(Wrote, "it wrote"), frozen, false, Wrote, false},
		{"a time-out in a healthy environment", failf(NoReconcile, "timed out"), nil, false, NoReconcile, false},
		{"a time-out with a diagnosis", failf(NoReconcile, "timed out"), frozen, false, Broken, true},
		{"a verdict that rests on a time-out", notDeletedInTime, nil, false, NotDeleted, false},
		{"the same with a diagnosis", notDeletedInTime, frozen, false, Broken, true},
		{"an error of the API server's", errors.New("connection refused"), nil, false, Broken, true},
		{"a gap", failf(NotEmulated, "no transforms"), nil, false, NotEmulated, false},
		{"a run that has ended", failf(NoReconcile, "timed out"), nil, true, Stopped, false},
	} {
		ctx, end := context.WithCancel(t.Context())
		if tc.runEnded {
			end()
		}
		told := false
		engine := &Engine{Config: Config{Healthy: t.Context(), Diagnose: func(context.Context) error { return tc.diagnosis }, Fail: func(error) { told = true }}}
		if got := engine.NewTrial("").conclude(ctx, tc.err); got.Kind != tc.want || told != tc.endsRun {
			t.Errorf("%s: got %s, and ending the run is %t; want %s, %t", tc.name, got.Kind, told, tc.want, tc.endsRun)
		}
		end()
	}
}
