package learn

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

func TestTheErrorForAnUnsetFieldIsTakenFromTheCreation(t *testing.T) {
	p := &probe{learner: withBucket(t, `{}`), field: specMember{kind: "Bucket", name: "tagging"}}
	p.creation = parse[gateway.Calls](t, `[
		{"action": "HeadBucket", "error": "NotFound: no bucket"}, {"action": "CreateBucket"},
		{"action": "GetBucketTagging", "error": "NoSuchTagSet: no tags"}, {"action": "PutBucketTagging"}]`)
	// The controller's own tags keep the read from failing once the resource has come to rest.
	find := &read{call: call{action: "HeadBucket"}, original: &gateway.Call{}}
	tags := &read{call: call{action: "GetBucketTagging"}, original: &gateway.Call{}}
	p.states = []*state{{reads: []*read{find, tags}}}

	for r, want := range map[*read]string{find: "", tags: "NoSuchTagSet"} {
		if got := p.absentCode(t.Context(), &observation{call: r.call}); got != want {
			t.Errorf("%s gives %q, want %q", r.action, got, want)
		}
	}
}
