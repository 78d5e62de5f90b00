package probe

import (
	"strings"
	"testing"

	"github.com/jmespath/go-jmespath"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/learntest"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
)

func TestQueryFollowsTheValue(t *testing.T) {
	variables := map[string]string{"name": "ad-1", "self.arn": "arn:ad-1", "self.status.ownerID": "123456789012"}
	for _, test := range []struct{ name, field, reply, want string }{
		{"a member", "note", `{"Thing": {"Revision": "r-VALUE", "Text": "VALUE"}}`, "Thing.Text"},
		{"a pair, by its key", "tags", `{"All": [{"Tags": [{"Key": "b", "Value": "x"}, {"Key": "a", "Value": "VALUE"}]}]}`, "All[].Tags[] | [?Key=='a'].Value"},
		{"among other resources", "note", `{"All": [{"Name": "ad-12", "Note": "x"}, {"Name": "ad-1", "Note": "VALUE"}]}`, "All[?Name=='${name}'].Note"},
		{"inside a document", "policy", `{"Policy": "{\"a:b\": [\"VALUE\"]}"}`, `Policy."a:b"[]`},
		{"in other words, under its name", "mode", `{"Mode": "is VALUE"}`, "Mode"},
		{"not by its account", "note", `{"All": [{"OwnerId": "123456789012", "Note": "VALUE"}]}`, "All[].Note"},
		{"not with ids that another run would lack", "vpc", `{"All": [{"Vpc": "VALUE"}, {"Vpc": "vpc-548de800d98cf5770"}]}`, ""},
		{"not a revision", "note", `{"Revision": "r-VALUE"}`, ""},
		{"not another resource's", "note", `{"All": [{"Name": "ad-12", "Note": "VALUE"}, {"Name": "ad-1", "Note": "x"}]}`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			var states []*state
			for _, value := range values.Roles {
				journalled := &gateway.Call{Reply: learntest.Parse[document.Object](t, strings.ReplaceAll(test.reply, "VALUE", value))}
				columns := columnsOf(journalled.Reply, newGeneralizer(variables, ""))
				states = append(states, &state{value: value, reads: []*read{{original: journalled, columns: columns}}})
			}
			o := findObservation(test.field, states)
			if o == nil {
				o = &proposal.Observation{}
			}
			if o.Query != test.want {
				t.Fatalf("the query is %q, want %q", o.Query, test.want)
			}
			// The learner works results out by itself, so they must be what JMESPath gives.
			for i, result := range o.Results {
				got, err := jmespath.Search(strings.ReplaceAll(o.Query, "${name}", "ad-1"), document.Expand(states[i].reads[0].original.Reply))
				if err != nil || !document.Equal(got, result) {
					t.Errorf("the query gives %v (%v), and the learner expects %v", got, err, result)
				}
			}
		})
	}
}

// Lambda knows an event source mapping only by that.
func TestAUUIDInTheStatusIsAnID(t *testing.T) {
	const uuid = "14e0db71-5d35-4eb5-b481-8945cf9d10c2"
	if got := newGeneralizer(map[string]string{"self.status.uuid": uuid}, "").scalar(uuid); got != "${self.status.uuid}" {
		t.Errorf("got %v", got)
	}
}

func TestWritesAreTheSameOnEveryRun(t *testing.T) {
	service := wire.MustLoad("iam").Service()
	g := newGeneralizer(map[string]string{"name": "ad-1", "self.arn": "arn:x:ad-1", "self.status.versionID": "v1", "port": "10004"}, "")
	calls := learntest.Parse[gateway.Calls](t, `[
		{"action": "GetPolicy", "parameters": {"PolicyArn": "arn:x:ad-1"}, "reply": {"Policy": {"DefaultVersionId": "v1"}}},
		{"action": "DeletePolicyVersion", "parameters": {"VersionId": "v1"}},
		{"action": "PutRolePolicy", "parameters": {"PolicyName": "z", "PolicyDocument": "${aws:x} ad-1/* ad-12 10004"}},
		{"action": "PutRolePolicy", "parameters": {"PolicyName": "a", "PolicyDocument": "!"}},
		{"action": "TagRole", "parameters": {"Tags": [
			{"Key": "z", "Value": ""}, {"Key": "services.k8s.aws/namespace", "Value": "run-7"}, {"Key": "a", "Value": ""}]}}]`)
	drift := writesIn(service, calls, g, nil, readsIn(service, calls, g, nil))
	writer := proposal.Writer{Source: &values.Source{Service: service}}
	_, got, _ := strings.Cut(string(writer.File(&proposal.Proposal{Field: "a", Observe: &proposal.Observation{Results: []any{nil}}, Drift: drift})), "\ndrift:\n")
	want := `  - lookup:
      version-id:
        call: GetPolicy
        input: {PolicyArn: '${self.arn}'}
        query: Policy.DefaultVersionId
    call: DeletePolicyVersion
    input: {VersionId: '${version-id}'}
  - call: PutRolePolicy
    input: {PolicyDocument: '!', PolicyName: a}
  - call: PutRolePolicy
    input: {PolicyDocument: '$${aws:x} ${name}/* ad-12 10004', PolicyName: z}
  - call: TagRole
    input: {Tags: [{Key: a, Value: ""}, {Key: z, Value: ""}]}
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
