package health

import (
	"context"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// Besides HTTP statuses, a server can do these.
const (
	refuse = -iota
	hang
)

// replies is an API server in memory, so that the clock can be synctest's. It goes round its list.
type replies []int

func (r replies) RoundTrip(request *http.Request) (*http.Response, error) {
	reply := r[0]
	copy(r, append(r[1:], reply))
	switch reply {
	case refuse:
		return nil, syscall.ECONNREFUSED
	case hang:
		<-request.Context().Done()
		return nil, request.Context().Err()
	}
	return &http.Response{StatusCode: reply, Body: http.NoBody}, nil
}

func TestHeartbeat(t *testing.T) {
	for _, tc := range []struct {
		name           string
		server         replies
		seconds, quote string
	}{
		{"well", replies{200}, "", ""},
		{"a refusal to say is an answer", replies{403}, "", ""},
		{"never three refusals in a row", replies{refuse, refuse, 200}, "", ""},
		{"busy", replies{hang, hang, hang, 200}, "", ""},
		{"gone", replies{200, refuse, refuse, refuse}, "0.8", "connection refused"},
		{"frozen", replies{hang}, "20.2", "deadline exceeded"},
		{"gone behind a proxy", replies{503}, "20.2", "unable to handle the request"},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, err := discovery.NewDiscoveryClientForConfigAndClient(&rest.Config{Host: "127.0.0.1", QPS: -1}, &http.Client{Transport: tc.server})
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			got, want := Heartbeat(ctx, client.RESTClient()), "the cluster has vanished: its API server last answered "+tc.seconds+" s ago"
			if (got == nil) != (tc.seconds == "") || got != nil && (got.Summary != want || !strings.Contains(got.Quotes[0], tc.quote)) {
				t.Errorf("%s: got %v; want a diagnosis only after %q s, with %q", tc.name, got, tc.seconds, tc.quote)
			}
		})
	}
}
