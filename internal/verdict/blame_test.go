package verdict

import (
	"fmt"
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

func TestBlame(t *testing.T) {
	call := func(action string, status int, failure string) *gateway.Call {
		return &gateway.Call{Caller: gateway.Controller, Action: action, Status: status, Error: failure}
	}
	rule := &ack.Kind{Name: "Rule"}
	rule.Add(ack.NotFound, ack.FromGenerator, "AccessDeniedException")
	modified, throttled := call("ModifyRule", 200, ""), call("ModifyRule", 400, "Throttling: slow down")
	for _, tc := range []struct {
		name  string
		calls gateway.Calls
		want  string
	}{
		{"nothing stood in its way", gateway.Calls{modified}, "not-reverted controller: it stayed"},
		{"a read that found nothing", gateway.Calls{call("DescribeRules", 400, "RuleNotFound: no")}, "not-reverted controller: it stayed"},
		{"the tester's own refusal", gateway.Calls{{Caller: gateway.Tester, Action: "ModifyRule", Error: "ValidationError: no"}}, "not-reverted controller: it stayed"},
		{"a refusal, though a later write worked", gateway.Calls{call("ModifyRule", 400, "ValidationError: two\nlines"), modified},
			"not-reverted controller: AWS refused ModifyRule: ValidationError: two lines; it stayed"},
		{"a limit of the resource's own", gateway.Calls{call("CreateRule", 400, "TooManyTags: 51")},
			"not-reverted controller: AWS refused CreateRule: TooManyTags: 51; it stayed"},
		{"a call that aimed outside the run", gateway.Calls{call("ModifyRule", 403, "AccessDenied: ackdrift: not ours")},
			"not-reverted controller: AWS refused ModifyRule: AccessDenied: ackdrift: not ours; it stayed"},

		{"throttling that passed", gateway.Calls{throttled, modified}, "not-reverted controller: it stayed"},
		{"throttling that lasted", gateway.Calls{modified, throttled}, "error environment: AWS answered the controller's ModifyRule with Throttling: slow down"},
		{"an outage", gateway.Calls{call("DescribeRules", 503, "HTTP 503: "), modified}, "error environment: AWS answered the controller's DescribeRules with HTTP 503:"},
		{"a missing permission", gateway.Calls{call("ModifyRule", 403, "AccessDenied: no")}, "error environment: AWS answered the controller's ModifyRule with AccessDenied: no"},
		{"a full account", gateway.Calls{call("CreateRule", 400, "TooManyRules: 100")}, "error environment: AWS answered the controller's CreateRule with TooManyRules: 100"},
		{"a limit that the request broke", gateway.Calls{call("ModifyRule", 400, "LimitExceededException: at most 5 indexes")},
			"not-reverted controller: AWS refused ModifyRule: LimitExceededException: at most 5 indexes; it stayed"},
		{"a limit that a creation broke", gateway.Calls{call("CreateRule", 400, "LimitExceededException: at most 5 indexes")},
			"not-reverted controller: AWS refused CreateRule: LimitExceededException: at most 5 indexes; it stayed"},
		{"a limit of the account's", gateway.Calls{call("CreateRule", 409, "LimitExceeded: Cannot exceed quota for RulesPerAccount")},
			"error environment: AWS answered the controller's CreateRule with LimitExceeded: Cannot exceed quota for RulesPerAccount"},
		{"a limit that does not say whose", gateway.Calls{call("CreateRule", 400, "LimitExceededException: Resource limit exceeded.")},
			"error environment: AWS answered the controller's CreateRule with LimitExceededException: Resource limit exceeded."},
		{"a limit on updates at once", gateway.Calls{call("ModifyRule", 400, "LimitExceededException: tags are being updated")},
			"error environment: AWS answered the controller's ModifyRule with LimitExceededException: tags are being updated"},
		{"a limit on the kind", gateway.Calls{call("CreateRule", 400, "RuleLimitExceeded: 5")}, "error environment: AWS answered the controller's CreateRule with RuleLimitExceeded: 5"},
		{"a limit on the rate", gateway.Calls{call("ModifyRule", 400, "LimitExceededException: Rate exceeded")},
			"error environment: AWS answered the controller's ModifyRule with LimitExceededException: Rate exceeded"},
		{"a denial that means not found", gateway.Calls{call("DescribeRules", 403, "AccessDeniedException: no")}, "not-reverted controller: it stayed"},
		{"a gap", gateway.Calls{call("ModifyRule", 501, "NotImplemented: no transforms"), modified}, "not-emulated stand-in: the controller's ModifyRule got NotImplemented: no transforms"},
	} {
		got := Blame(Failf(NotReverted, "it stayed"), rule, tc.calls)
		if text := fmt.Sprint(got.Fails, " ", got); text != tc.want {
			t.Errorf("%s: got %q; want %q", tc.name, text, tc.want)
		}
	}
}
