package environment

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

func TestAFailedSetUpForACommandHasOneDiagnosis(t *testing.T) {
	for _, tc := range []struct {
		timesOut bool
		want     string
	}{
		{true, "the run timed out"},
		{false, "showing the controller as a running pod: "},
	} {
		g := NewWithT(t)
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		// The time-out comes while the set-up's first request is in flight.
		apiServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if tc.timesOut {
				cancel(errors.New("the run timed out"))
			}
			w.WriteHeader(http.StatusForbidden)
		}))
		defer apiServer.Close()
		api, err := kube.Connect(&rest.Config{Host: apiServer.URL})
		g.Expect(err).NotTo(HaveOccurred())
		defer api.Close()
		redactor := NewRedactor()
		e := New(ctx, &options.Options{}, console.New(io.Discard, false, redactor.String), redactor)
		e.cluster = &deployer.Cluster{API: api}
		e.Target.Manifests = &controller.Manifests{Deployment: &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "ack", Name: "ack"}}}

		g.Expect(e.simulateWorkloads("controller.log")).Error().To(MatchError("not started"))
		g.Expect(e.snapshot().Diagnoses).To(ConsistOf(HaveField("Summary", HavePrefix(tc.want))))
	}
}
