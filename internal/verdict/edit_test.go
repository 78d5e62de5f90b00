package verdict

import (
	"cmp"
	"slices"
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestEditEffect(t *testing.T) {
	const (
		readOld  = `GetThing {"V":"old","At":"2020-01-01T00:00:00Z","ETag":"1"}`
		touched  = `GetThing {"V":"old","At":"2020-01-01T00:00:01Z","ETag":"1"}`
		retagged = `GetThing {"V":"old","ETag":"2"}`
		readNew  = `GetThing {"V":"new"}`
		writeNew = `ModifyThing {"V":"new"}`
	)
	type calls = []string
	for name, tc := range map[string]struct {
		// values has the spec's field before and after the edit.
		values, before    string
		first, roundAfter calls
		inAccount         bool
		want              Fails
	}{
		"pushed":                     {first: calls{writeNew}, roundAfter: calls{readNew}},
		"no write":                   {roundAfter: calls{readOld}, want: EditNotPushed},
		"a second resource":          {first: calls{`CreateThing {"Name":"second"}`}, roundAfter: calls{readNew}, want: NotDeleted},
		"dropped by the stand-in":    {first: calls{writeNew}, roundAfter: calls{readOld}, want: NotEmulated},
		"dropped by AWS itself":      {first: calls{writeNew}, roundAfter: calls{readOld}, inAccount: true, want: NeverRead},
		"only a time has changed":    {first: calls{"ModifyThing"}, roundAfter: calls{touched}, want: NeverRead},
		"the wrong write, each time": {first: calls{"ModifyThing"}, roundAfter: calls{readOld, "ModifyThing"}, want: EditNotPushed},
		"not sent, and an ETag":      {first: calls{`ModifyThing {"V":"old"}`}, roundAfter: calls{retagged}, want: EditNotPushed},
		"not read, and an ETag":      {before: `GetThing {"ETag":"1"}`, first: calls{writeNew}, roundAfter: calls{`GetThing {"ETag":"2"}`}, want: NeverRead},
		"another member has the value": {
			values: `{"from":10,"to":30}`, before: `GetThing {"W":30,"ETag":"a"}`,
			first: calls{`ModifyThing {"W":30}`}, roundAfter: calls{`GetThing {"W":30,"ETag":"b"}`}, want: NeverRead,
		},
		"a boolean": {
			values: `{"from":false,"to":true}`, before: `GetThing {"Public":false}`,
			first: calls{`ModifyThing {"Public":true}`}, roundAfter: calls{`GetThing {"Public":true}`},
		},
		"a boolean that AWS shows as a status": {
			values: `{"from":{"recoveryEnabled":true},"to":{"recoveryEnabled":false}}`, before: `GetThing {"Other":"ENABLED","RecoveryStatus":"ENABLED"}`,
			first: calls{`ModifyThing {"RecoveryEnabled":false}`}, roundAfter: calls{`GetThing {"Other":"ENABLED","RecoveryStatus":"DISABLED"}`},
		},
		"another's status": {
			values: `{"from":{"recoveryEnabled":true},"to":{"recoveryEnabled":false}}`, before: `GetThing {"Other":"ENABLED"}`,
			first: calls{`ModifyThing {"RecoveryEnabled":false}`}, roundAfter: calls{`GetThing {"Other":"DISABLED"}`}, want: NeverRead,
		},
		"another's boolean": {
			values: `{"from":false,"to":true}`, before: `GetThing {"Other":false}`,
			first: calls{`ModifyThing {"Other":true}`}, roundAfter: calls{`GetThing {"Other":true}`}, want: EditNotPushed,
		},
		"a boolean among attributes": {
			values: `{"to":true}`, before: `GetThing {}`,
			first: calls{`SetAttribute {"Name":"Public","Value":"true"}`}, roundAfter: calls{`GetThing {"Attributes":{"Public":"true"}}`},
		},
		"one of two members is dropped": {
			values: `{"to":{"a":"x","b":"y"}}`, first: calls{`ModifyThing {"A":"x"}`}, roundAfter: calls{`GetThing {"A":"x"}`}, want: EditNotPushed,
		},
		"a document that AWS encodes": {
			values: `{"from":"{\"Sid\":\"old\"}","to":"{\"Sid\":\"new\"}"}`,
			first:  calls{`PutPolicy {"P":"{\"Sid\":\"new\"}"}`}, roundAfter: calls{`GetThing {"P":"%7B%22Sid%22%3A%22new%22%7D"}`},
		},
		"a reference": {
			values: `{"to":{"from":{"name":"fixture"}}}`, first: calls{`Attach {"Id":"sg-1"}`}, roundAfter: calls{`GetThing {"Ids":["sg-1"]}`},
		},
		"text in a blob":           {before: `GetThing {"Data":"b2xk"}`, first: calls{`PutThing {"Data":"bmV3"}`}, roundAfter: calls{`GetThing {"Data":"bmV3"}`}},
		"removed":                  {values: `{"from":"old"}`, first: calls{"DeleteV"}, roundAfter: calls{`GetThing {}`}},
		"not removed, and an ETag": {values: `{"from":"old"}`, first: calls{"ModifyThing"}, roundAfter: calls{retagged}, want: NeverRead},
		"one of two items removed": {values: `{"from":["old","x"],"to":[]}`, before: `GetThing {"V":["old","x"]}`, first: calls{"Detach"}, roundAfter: calls{readOld}, want: NeverRead},
		"the replaced item stays": {
			values: `{"from":["old"],"to":["new"]}`, first: calls{writeNew}, roundAfter: calls{`GetThing {"V":["old","new"]}`}, want: NeverRead,
		},
		"a value under another key": {
			values: `{"from":{"a":"x"},"to":{"b":"x"}}`, before: `GetThing {"Tags":[{"Key":"a","Value":"x"}]}`,
			first: calls{`Tag {"Key":"b","Value":"x"}`}, roundAfter: calls{`GetThing {"Tags":[{"Key":"b","Value":"x"}]}`},
		},
		"a document under another key": {
			values: `{"from":{"a":"{\"Sid\":\"x\"}"},"to":{"b":"{\"Sid\":\"x\"}"}}`, before: `GetPolicy {"Name":"a","Text":"{\"Sid\":\"x\"}"}`,
			first: calls{`PutPolicy {"Name":"b","Text":"{\"Sid\":\"x\"}"}`}, roundAfter: calls{`GetPolicy {"Name":"b","Text":"{\"Sid\":\"x\"}"}`},
		},
		"an attribute that AWS lists already": {
			values: `{"to":[{"key":"k","value":"on"}]}`, before: `GetThing {"All":[{"Key":"k","Value":"off"}]}`,
			first: calls{`SetAll {"All":[{"Key":"k","Value":"on"}]}`}, roundAfter: calls{`GetThing {"All":[{"Key":"k","Value":"on"}]}`},
		},
		"only the case":        {values: `{"from":"old","to":"Old"}`, first: calls{`ModifyThing {"V":"Old"}`}, roundAfter: calls{`GetThing {"V":"Old"}`}},
		"the case is not sent": {values: `{"from":"old","to":"Old"}`, first: calls{`ModifyThing {"V":"old"}`}, roundAfter: calls{retagged}, want: EditNotPushed},
		"AWS changes the case": {first: calls{writeNew}, roundAfter: calls{`GetThing {"V":"NEW"}`}},
		"a password beside a value": {
			values: `{"from":{"v":"old","p":"one"},"to":{"v":"new","p":"two"}}`, first: calls{`ModifyThing {"V":"new","P":"two"}`}, roundAfter: calls{readNew},
		},
		"reordered": {
			values: `{"from":["a","b"],"to":["b","a"]}`, before: `GetThing {"V":["a","b"]}`,
			first: calls{`ModifyThing {"V":["b","a"]}`}, roundAfter: calls{`GetThing {"V":["b","a"]}`},
		},
		"not reordered": {
			values: `{"from":["a","b"],"to":["b","a"]}`, before: `GetThing {"V":["a","b"],"ETag":"1"}`,
			first: calls{`ModifyThing {"V":["b","a"]}`}, roundAfter: calls{`GetThing {"V":["a","b"],"ETag":"2"}`}, want: NeverRead,
		},
	} {
		values := gatewaytest.Parse(t, cmp.Or(tc.values, `{"from":"old","to":"new"}`))
		edit := editOf(t, thing, values, cmp.Or(tc.before, readOld), tc.first, tc.roundAfter)
		edit.OnStandIn = !tc.inAccount
		_, failure := edit.Judge()
		if got := failsOf(failure); got != tc.want {
			t.Errorf("%s: got %q; want %q", name, got, tc.want)
		}
	}
}

// editOf describes an edit of spec.public, after which the resource is Synced.
func editOf(t *testing.T, kind *ack.Kind, values document.Object, before string, first, after []string) Edit {
	return Edit{
		Kind: kind, Field: "spec.public", From: document.ValueOf(values["from"]), To: document.ValueOf(values["to"]), Seen: syncedState,
		Aliases: map[string][]string{"fixture": {"sg-1"}}, Before: gatewaytest.Calls(t, `CreateThing {"Name":"first"}`), RoundBefore: gatewaytest.Calls(t, before),
		Since: gatewaytest.Calls(t, slices.Concat(first, after)...), RoundAfter: gatewaytest.Calls(t, after...),
	}
}

func TestEditsThatAWSCannotFollowOrHasAlready(t *testing.T) {
	const read, oldToNew = `GetThing {"V":"old"}`, `{"from":"old","to":"new"}`
	terminal := func(message string) ack.Object {
		return objectWith(document.Object{"type": ack.TerminalCondition, "status": "True", "message": message})
	}
	for name, tc := range map[string]struct {
		topic                      ack.Topic
		path, values, shown        string
		writes                     []string
		seen                       ack.Object
		effect                     Effect
		fails                      Fails
		isKindsDefect, hasNoUpdate bool
	}{
		"create-only, and Terminal with a reason": {topic: ack.CreateOnly, seen: terminal("not implemented"), effect: Rejected},
		"create-only, and Terminal without one":   {topic: ack.CreateOnly, seen: terminal("")},
		"of a kind with no update, and Terminal":  {hasNoUpdate: true, seen: terminal("not implemented"), effect: Rejected},
		"mutable, and Terminal":                   {seen: terminal("not implemented")},
		"create-only, and silence":                {topic: ack.CreateOnly, fails: EditNotPushed, isKindsDefect: true},
		"mutable, and silence":                    {fails: EditNotPushed},
		"a create-only member, and silence": {
			topic: ack.CreateOnly, path: "public.a", values: `{"from":{"a":"x","b":"y"},"to":{"a":"z","b":"y"}}`, fails: EditNotPushed, isKindsDefect: true,
		},
		"the member beside it, and silence": {
			topic: ack.CreateOnly, path: "public.a", values: `{"from":{"a":"x","b":"y"},"to":{"a":"x","b":"z"}}`, fails: EditNotPushed,
		},
		"write-only, and sent":              {topic: ack.WriteOnly, shown: "GetThing {}", writes: []string{`ModifyThing {"V":"new"}`}, effect: Sent},
		"write-only, and not sent":          {topic: ack.WriteOnly, shown: "GetThing {}", writes: []string{"ModifyThing"}, fails: NeverRead},
		"write-only, and silence":           {topic: ack.WriteOnly, fails: EditNotPushed, isKindsDefect: true},
		"an unordered list, reordered":      {topic: ack.Unordered, values: `{"from":["a","b"],"to":["b","a"]}`, effect: Needless},
		"an unordered list, changed":        {topic: ack.Unordered, values: `{"from":["a","b"],"to":["c","a"]}`, fails: EditNotPushed},
		"an ordered list, reordered":        {values: `{"from":["a","b"],"to":["b","a"]}`, fails: EditNotPushed},
		"from unset to off":                 {values: `{"to":{"recoveryEnabled":false}}`, shown: `GetThing {"RecoveryStatus":"DISABLED"}`, effect: Needless},
		"from unset to off, and it is on":   {values: `{"to":{"recoveryEnabled":false}}`, shown: `GetThing {"RecoveryStatus":"ENABLED"}`, fails: EditNotPushed},
		"from unset to off, and never read": {values: `{"to":false}`, fails: EditNotPushed},
		"from unset to off, and left out":   {values: `{"to":{"optional":false}}`, effect: Needless},
		"write-only, and refused":           {topic: ack.WriteOnly, writes: []string{"ModifyThing ValidationError"}, seen: terminal("Name is required")},
		"create-only, and refused":          {topic: ack.CreateOnly, writes: []string{"ModifyThing ValidationError"}, seen: terminal("cannot change"), effect: Rejected},
		"from on to off":                    {values: `{"from":true,"to":false}`, shown: "GetThing {}", fails: EditNotPushed},
		"from unset to the default":         {values: `{"to":"new"}`, shown: `GetThing {"Public":"new"}`, effect: Needless},
		"to a list that AWS has":            {values: `{"to":[{"zone":"a"},{"zone":"b"}]}`, shown: `GetThing {"All":[{"Zone":"b"},{"Zone":"a"}]}`, effect: Needless},
		"to a part of that list":            {values: `{"to":[{"zone":"a"}]}`, shown: `GetThing {"All":[{"Zone":"b"},{"Zone":"a"}]}`, fails: EditNotPushed},
		"to one setting's default": {
			values: `{"to":[{"key":"k","value":"1"}]}`, shown: `GetThing {"All":[{"Key":"j","Value":"0"},{"Key":"k","Value":"1"}]}`, effect: Needless,
		},
		"to what another member has": {values: `{"to":"new"}`, shown: `GetThing {"Other":"new"}`, fails: EditNotPushed},
	} {
		kind, shown := &ack.Kind{Name: "Thing"}, cmp.Or(tc.shown, read)
		kind.Add(tc.topic, ack.FromCloudFormation, cmp.Or(tc.path, "public"))
		edit := editOf(t, kind, gatewaytest.Parse(t, cmp.Or(tc.values, oldToNew)), shown, tc.writes, []string{shown})
		edit.Seen, edit.Readable, edit.HasNoUpdate = cmp.Or(tc.seen, edit.Seen), []string{"Optional"}, tc.hasNoUpdate
		effect, failure := edit.Judge()
		if effect != tc.effect || failsOf(failure) != tc.fails || failure != nil && failure.Cause().CreateOnly != tc.isKindsDefect {
			t.Errorf("%s: got %q and %v; want %q and %q", name, effect, failure, tc.effect, tc.fails)
		}
	}
}
