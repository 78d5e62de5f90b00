package habit

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

var iam = cloud.Service{Name: "iam"}.Model()

// answer returns what the controller gets if the back end's own reply is some JSON.
func answer(t *testing.T, habit gateway.Habit, action string, input document.Object, own string) document.Object {
	decode := func() (reply document.Object) {
		NewWithT(t).Expect(json.Unmarshal([]byte(own), &reply)).To(Succeed())
		return reply
	}
	output, refusal := habit(&gateway.Call{Action: action, Parameters: input}, decode)
	switch {
	case refusal != nil:
		return document.Object{"Error": refusal.Code}
	case output == nil:
		return decode()
	default:
		return output
	}
}

func TestOnlyAPolicyHasItsListsRespelled(t *testing.T) {
	for declared, want := range map[string]string{
		`{"Statement":[{"Action":["a"],"Resource":["b","c"]}],"Version":"1"}`: `{ "Version" : "1", "Statement" : [ { "Resource" : [ "c", "b" ], "Action" : "a" } ] }`,
		`{"detail":["a"],"source":["b","c"]}`:                                 `{ "source" : [ "b", "c" ], "detail" : [ "a" ] }`,
	} {
		own := document.Text(document.Object{"Policy": declared, "Other": `{"a":1}`})
		NewWithT(t).Expect(answer(t, Respell(declared), "GetRole", nil, own)).To(Equal(document.Object{"Policy": want, "Other": `{"a":1}`}))
	}
}

func TestAListComesInTheOppositeOrderWhateverTheBackEndHas(t *testing.T) {
	for _, own := range []string{`["a","b"]`, `["b","a"]`} {
		got := answer(t, Reverse(Items{{"a"}, {"b"}}), "GetRole", nil, `{"Own":`+own+`,"Other":["a","c"]}`)
		NewWithT(t).Expect(document.Text(got)).To(Equal(`{"Other":["a","c"],"Own":["b","a"]}`))
	}
}

func TestPagesEndForAControllerThatPassesNoTokenOn(t *testing.T) {
	const own = `{"Tags":[{"Key":"a"},{"Key":"b"}],"IsTruncated":false}`
	habit, g := OnePerPage(iam, Items{{"a"}, {"b"}}), NewWithT(t)
	first := answer(t, habit, "ListUserTags", nil, own)
	g.Expect(first).To(And(HaveKeyWithValue("Tags", HaveLen(1)), HaveKeyWithValue("IsTruncated", true)))
	g.Expect(document.Text(answer(t, habit, "ListUserTags", document.Object{"Marker": first["Marker"]}, "{}"))).To(Equal(`{"IsTruncated":false,"Tags":[{"Key":"b"}]}`))
	for range MaxListings - 1 {
		g.Expect(answer(t, habit, "ListUserTags", nil, own)).To(HaveKey("Marker"))
	}
	g.Expect(answer(t, habit, "ListUserTags", nil, own)).NotTo(HaveKey("Marker"))
}

func TestAListingThatAsksForTheResourceKeepsItOnTheFirstPage(t *testing.T) {
	const own = `{"Users":[{"UserName":"mine"}]}`
	habit, g := OnSecondPage(iam, []string{"mine"}), NewWithT(t)
	g.Expect(answer(t, habit, "ListUsers", nil, own)).To(HaveKeyWithValue("Users", BeEmpty()))
	g.Expect(answer(t, habit, "ListUsers", document.Object{"PathPrefix": "mine"}, own)).To(HaveKeyWithValue("Users", HaveLen(1)))
}

func TestAnUpdateShowsTheOldValuesAndLeavesTheStatesOfPartsAlone(t *testing.T) {
	habit, g := StayAfterUpdate(State{"Status", "UPDATING", "GetTable"}, func(action string) bool { return action == "UpdateTable" }), NewWithT(t)
	const old = `{"Table":{"Indexes":[{"Status":"ACTIVE"}],"Size":1,"Status":"ACTIVE"}}`
	answer(t, habit, "TagResource", nil, "{}")
	g.Expect(document.Text(answer(t, habit, "GetTable", nil, old))).To(Equal(old))
	answer(t, habit, "UpdateTable", nil, "{}")
	g.Expect(document.Text(answer(t, habit, "GetTable", nil, `{"Table":{"Size":2}}`))).To(Equal(`{"Table":{"Indexes":[{"Status":"ACTIVE"}],"Size":1,"Status":"UPDATING"}}`))
}

func TestARefusalHasACodeOfTheOperations(t *testing.T) {
	for _, c := range []struct{ action, terminal, want string }{
		{"CreateRole", "", "InvalidInput"},
		{"CreateRole", "MalformedPolicyDocument", "MalformedPolicyDocument"},
		{"CreateGroup", "InvalidInput", "ValidationError"},
	} {
		NewWithT(t).Expect(answer(t, RefuseAsInvalid(iam, []string{c.terminal}), c.action, nil, "{}")).To(HaveKeyWithValue("Error", c.want))
	}
}
