package kindcalls

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
)

func TestOnlyItsOwnStateMakesAResourceGone(t *testing.T) {
	for _, test := range []struct {
		name, reply string
		want        bool
	}{
		{"another is deleted", `{"Things":[{"Id":"other","State":"deleted"},{"Id":"ours","State":"available"}]}`, true},
		{"it is deleted, and another is not", `{"Things":[{"Id":"other","State":"available"},{"Id":"ours","State":"deleted"}]}`, false},
		{"a part of it is deleted", `{"Things":[{"Id":"ours","Parts":[{"ThingId":"ours","State":"deleted"}]}]}`, true},
		{"it is deleted, and a part still names it", `{"Things":[{"Id":"ours","State":"deleted","Parts":[{"ThingId":"ours"}]}]}`, false},
		{"it was made again under its name", `{"Things":[{"Name":"ours","Status":"DELETED"},{"Name":"ours","Status":"ACTIVE"}]}`, true},
		{"it is terminated, two lists deep", `{"Reservations":[{"Instances":[{"Id":"ours","State":{"Name":"terminated"}}]}]}`, false},
		{"its neighbour is terminated", `{"Reservations":[{"Instances":[{"Id":"ours"},{"Id":"other","State":{"Name":"terminated"}}]}]}`, true},
		{"it is alone, and pending deletion", `{"KeyMetadata":{"KeyId":"ours","KeyState":"PendingDeletion"}}`, false},
		{"the list is inside an object", `{"List":{"Items":[{"Id":"ours"},{"Id":"other","Status":"Deleted"}]}}`, true},
		{"the list has only names", `{"Names":["other","ours"]}`, true},
		{"it is not listed", `{"Things":[{"Id":"other"}]}`, false},
	} {
		if got := isLive(Calls{kind: thing, ids: []string{"ours"}}, Instance{}, gatewaytest.Parse(t, test.reply)); got != test.want {
			t.Errorf("%s: isLive(%s) = %t", test.name, test.reply, got)
		}
	}
}
