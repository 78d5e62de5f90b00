package ack

import (
	"encoding/json"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/document"
)

func objectOf(t *testing.T, text string) (object document.Object) {
	t.Helper()
	NewWithT(t).Expect(json.Unmarshal([]byte(text), &object)).To(Succeed())
	return object
}

func TestStateOf(t *testing.T) {
	for _, tc := range []struct {
		kind, generator, reply string
		want                   Topic
	}{
		{"ecs Service", "", `{"services": [{"status": "INACTIVE"}]}`, Gone},
		{"ecs Service", "", `{"services": [{"status": "ACTIVE"}]}`, Ready},
		{"ec2 Instance", "", `{"Reservations": [{"Instances": [{"State": {"Name": "terminated"}}]}]}`, Gone},
		{"ec2 Instance", "", `{"Reservations": [{"Instances": [{"State": {"Name": "running"}}]}]}`, Ready},
		{"kms Key", "", `{"KeyMetadata": {"KeyState": "PendingDeletion"}}`, Gone},
		{"dynamodb Table", "", `{"Table": {"TableStatus": "DELETING"}}`, Waiting},
		{"dynamodb Table", "", `{"Table": {"TableStatus": "CREATING"}}`, Waiting},
		{"dynamodb Table", "", `{"Table": {"TableName": "deleted"}}`, Ready},
		{"kinesis Stream", "", `{"StreamDescription": {"StreamStatus": "DELETING"}}`, Waiting},
		{"sfn StateMachine", "", `{"status": "DELETING"}`, Waiting},
		{"rds DBInstance", "", `{"DBInstances": [{"DBInstanceStatus": "deleting"}]}`, Waiting},
		// Only its waiter says that this member holds a state.
		{"prometheusservice Workspace", "", `{"workspace": {"status": {"statusCode": "CREATING"}}}`, Waiting},
		{"acm Certificate", "", `{"Certificate": {"Status": "PENDING_VALIDATION"}}`, Waiting},
		{"acm Certificate", "resources: {Certificate: {synced: {when: [{path: Status.Status, in: [PENDING_VALIDATION]}]}}}", `{"Certificate": {"Status": "PENDING_VALIDATION"}}`, Ready},
	} {
		got, _ := filled(t, tc.kind, "", tc.generator).StateOf(document.Leaves(objectOf(t, tc.reply)))
		NewWithT(t).Expect(got).To(Equal(tc.want), "%s with %s", tc.kind, tc.reply)
	}
}

func TestGoneIsWhatADeletionLedTo(t *testing.T) {
	for _, tc := range []struct {
		kind, before, after string
		want                []string
		state               Topic
	}{
		{"ecs Cluster", `{"clusters": [{"status": "ACTIVE"}]}`, `{"clusters": [{"status": "INACTIVE"}]}`, []string{"clusters.status=INACTIVE"}, Gone},
		{"secretsmanager Secret", `{"LastChangedDate": 1}`, `{"LastChangedDate": 2, "DeletedDate": 2}`, []string{"DeletedDate=*"}, Gone},
		{"secretsmanager Secret", `{"LastChangedDate": 1}`, `{"LastChangedDate": 2}`, nil, Ready},
		{"rds DBInstance", `{"DeletionProtection": true}`, `{"DeletionProtection": false}`, nil, Ready},
	} {
		g, kind := NewWithT(t), filled(t, tc.kind, "", "")
		before, after := document.Leaves(objectOf(t, tc.before)), document.Leaves(objectOf(t, tc.after))
		states := StatesAfterDeletion(before, after)
		g.Expect(states).To(Equal(tc.want), tc.after)
		kind.Add(Gone, FromCleanRun, states...)
		was, _ := kind.StateOf(before)
		is, _ := kind.StateOf(after)
		g.Expect(was).To(Equal(Ready), tc.before)
		g.Expect(is).To(Equal(tc.state), tc.after)
	}
}

func TestAnOverrideTurnsOffTheRuleAboutStates(t *testing.T) {
	kind := &Kind{}
	kind.Override(Gone, "a file", "off")
	for state, want := range map[string]Topic{"OFF": Gone, "deleted": Ready} {
		got, _ := kind.StateOf([]document.Leaf{{Path: ".Status", Text: state}})
		NewWithT(t).Expect(got).To(Equal(want), state)
	}
}

func TestEntries(t *testing.T) {
	reply := objectOf(t, `{"Next": "n", "Items": [
		{"Id": "a", "State": "deleted"},
		{"Id": "b", "State": {"Code": "active"}, "Zones": ["z"], "Parts": [{"State": "deleted"}]}]}`)
	for _, tc := range []struct {
		ids  []string
		want []document.Leaf
	}{
		{[]string{"b"}, []document.Leaf{{Path: ".Items.Id", Text: "b"}, {Path: ".Items.State.Code", Text: "active"}, {Path: ".Items.Zones", Text: "z"}}},
		{[]string{"c"}, nil},
		{nil, []document.Leaf{{Path: ".Next", Text: "n"}}},
	} {
		found := Entries(reply, tc.ids)
		NewWithT(t).Expect(slices.Concat(found...)).To(Equal(tc.want), "%v", tc.ids)
		NewWithT(t).Expect(found != nil).To(Equal(tc.want != nil), "%v", tc.ids)
	}
}

func TestOnlyTheOutermostChangedStateMeansGone(t *testing.T) {
	leaves := func(text string) []document.Leaf { return document.Leaves(objectOf(t, text)) }
	states := StatesAfterDeletion(leaves(`{"Status": "ON", "Logging": {"Status": "ON"}}`), leaves(`{"Status": "RETIRED", "Logging": {"Status": "OFF"}}`))
	NewWithT(t).Expect(states).To(ConsistOf("Status=RETIRED"))
}
