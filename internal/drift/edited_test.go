package drift

import (
	"cmp"
	"testing"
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
		want              FailureKind
	}{
		"pushed":                     {first: calls{writeNew}, roundAfter: calls{readNew}},
		"no write":                   {roundAfter: calls{readOld}, want: EditNotPushed},
		"a second resource":          {first: calls{"CreateThing"}, roundAfter: calls{readNew}, want: NotDeleted},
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
		values := parsed(t, cmp.Or(tc.values, `{"from":"old","to":"new"}`))
		edit := editEffect{
			seen: syncedState, onStandIn: !tc.inAccount,
			change:   changeOf("spec.public", values["from"], values["to"], map[string][]string{"fixture": {"sg-1"}}),
			creation: journal(t, "CreateThing"), roundBefore: journal(t, cmp.Or(tc.before, readOld)),
			since: journal(t, append(tc.first, tc.roundAfter...)...), roundAfter: journal(t, tc.roundAfter...),
		}
		if got := kindOf(edit.failure()); got != tc.want {
			t.Errorf("%s: got %q; want %q", name, got, tc.want)
		}
	}
}
