package lab

import (
	stdcmp "cmp"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/learntest"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// wrote is a failure as the engine gives it for a controller that keeps writing.
type wrote struct{}

func (wrote) Error() string { return "it called UpdateRole" }

func (wrote) Unwrap() error { return &verdict.Failure{Fails: verdict.Wrote} }

// withRoles returns a lab that has tried some Roles, from the files 0.yaml, 1.yaml and so on.
func withRoles(t *testing.T, samples ...*Sample) *Lab {
	t.Helper()
	service, kinds := learntest.IAM(t)
	set := &manifest.Set{Sources: manifest.Sources{Service: service, Kinds: kinds}}
	for i, s := range samples {
		s.Kind, s.Manifests = "Role", []*manifest.Manifest{{Position: fmt.Sprintf("%d.yaml", i)}}
	}
	return &Lab{Set: set, Source: set.Source(nil), samples: samples}
}

func role(t *testing.T, spec string, err error) *Sample {
	t.Helper()
	return &Sample{Resource: proposal.Resource{Spec: learntest.Parse[document.Object](t, spec)}, Err: err}
}

func TestAFieldIsTriedOnlyOnBasesThatMayDiffer(t *testing.T) {
	showing := role(t, `{"b":"true"}`, nil)
	showing.shown = map[string]bool{"description": true}
	l := withRoles(t,
		role(t, `{"path":"/refused/"}`, errors.New("refused")),
		role(t, `{"path":"/rewritten/"}`, wrote{}),
		role(t, `{"a":"x"}`, nil),
		role(t, `{"a":"y","tags":[]}`, nil),
		showing,
	)
	for field, want := range map[string]string{
		"tags":        `[{"a":"y","tags":[]},{"a":"x"},{"b":"true"}]`,
		"policies":    `[{"a":"x"},{"b":"true"}]`,
		"description": `[{"b":"true"},{"a":"x"}]`,
		"path":        `[{"a":"x","path":"/rewritten/"},{"a":"x"},{"b":"true"}]`,
	} {
		if got := document.JSON(l.BasesFor("Role", field)); got != want {
			t.Errorf("%s is tried on %s, want %s", field, got, want)
		}
	}
}

func TestTroubleBeforeAnEditIsToldOnce(t *testing.T) {
	l := withRoles(t,
		role(t, `{}`, errors.New("it needs a fixture")),
		role(t, `{}`, wrote{}),
		role(t, `{}`, errors.New("it needs a fixture")),
		role(t, `{}`, wrote{}),
		role(t, `{}`, errors.New("it names no manifest")),
	)
	want := []string{
		"0.yaml, and 1 more like it: nothing is learned from this Role: it needs a fixture",
		"1.yaml, and 1 more like it: this Role never comes to rest, so it gives only values: it called UpdateRole",
		"4.yaml: nothing is learned from this Role: it names no manifest",
	}
	if diff := cmp.Diff(want, l.ManifestNotices()); diff != "" {
		t.Errorf("notices (-want +got):\n%s", diff)
	}
}

func TestOnlyAManifestThatIsShownToBeAtFaultIsPassedOver(t *testing.T) {
	refused := &verdict.Failure{Fails: verdict.NotSynced, Party: verdict.Controller}
	call := func(parameters string) gateway.Calls {
		if parameters == "" {
			return nil
		}
		return gateway.Calls{{Action: "CreateRole", Error: "Invalid: no", Parameters: role(t, parameters, nil).Spec}}
	}
	for name, tc := range map[string]struct {
		written, resolved, sent string
		err                     error
		alone, want             bool
	}{
		"refused as declared":                      {written: `{"path":"bad"}`, sent: `{"Path":"bad"}`, want: true},
		"with what the controller always adds":     {written: `{"path":"bad"}`, sent: `{"Path":"bad","MinCount":1}`, want: true},
		"with no other that comes to rest":         {written: `{"path":"bad"}`, sent: `{"Path":"bad"}`, alone: true},
		"the controller added a value":             {written: `{"path":"/ok/"}`, sent: `{"Path":"/ok/","Other":"junk"}`},
		"the controller dropped a value":           {written: `{"path":"/ok/","more":"needed"}`, sent: `{"Path":"/ok/"}`},
		"a value was made up":                      {written: `{"path":"$PATH"}`, resolved: `{"path":"declared","later":"x"}`, sent: `{"Path":"declared"}`, want: true},
		"a made-up value, and AWS refused nothing": {written: `{"path":"$PATH"}`, resolved: `{"path":"declared"}`},
		"a value in the wrong member":              {written: `{"description":"text"}`, sent: `{"PermissionsBoundary":"text"}`},
		"a panic, though a value was made up":      {written: `{"path":"$PATH"}`, resolved: `{"path":"declared"}`, sent: `{}`, err: &verdict.Failure{Fails: verdict.Panicked}},
	} {
		s := role(t, stdcmp.Or(tc.resolved, tc.written), stdcmp.Or[error](tc.err, refused))
		l := withRoles(t, s)
		if !tc.alone {
			base := role(t, `{}`, nil)
			base.calls = call(`{"MinCount":1}`)
			l = withRoles(t, s, base)
		}
		s.Manifests[0].Spec, s.sent, s.calls = role(t, tc.written, nil).Spec, s.Spec, call(tc.sent)
		if got := l.IsItsOwnFault(s); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
