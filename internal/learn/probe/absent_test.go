package probe

import (
	"errors"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/learn/lab"
	"github.com/ackdrift/ackdrift/internal/learn/learntest"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func TestTheErrorForAnUnsetFieldIsTakenFromTheCreation(t *testing.T) {
	_, kinds := learntest.OneKind(t, "s3", "Bucket", "")
	p := &probe{Lab: &lab.Lab{Set: &manifest.Set{Sources: manifest.Sources{Kinds: kinds}}}, field: values.Member{Kind: "Bucket", Name: "tagging"}}
	p.creation = learntest.Parse[gateway.Calls](t, `[
		{"action": "HeadBucket", "error": "NotFound: no bucket"}, {"action": "CreateBucket"},
		{"action": "GetBucketTagging", "error": "NoSuchTagSet: no tags"}, {"action": "PutBucketTagging"}]`)
	// The controller's own tags keep the read from failing once the resource has come to rest.
	find := &read{Call: proposal.Call{Action: "HeadBucket"}, original: &gateway.Call{}}
	tags := &read{Call: proposal.Call{Action: "GetBucketTagging"}, original: &gateway.Call{}}
	p.states = []*state{{reads: []*read{find, tags}}}

	for r, want := range map[*read]string{find: "", tags: "NoSuchTagSet"} {
		if got := p.absentCode(t.Context(), &proposal.Observation{Call: r.Call}); got != want {
			t.Errorf("%s gives %q, want %q", r.Action, got, want)
		}
	}
}

func TestWaitingForADroppedValueIsNotDecliningIt(t *testing.T) {
	dropped := errors.New("the stand-in has dropped it")
	if !errors.Is(causeOf(&verdict.Failure{Fails: verdict.Terminal}, dropped), dropped) {
		t.Error("the controller is blamed")
	}
}
