package health

import (
	"context"
	"net/http"
	"regexp"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/ackdrift/ackdrift/internal/report"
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

func apiProbe(t *testing.T, server replies) Probe {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(&rest.Config{Host: "127.0.0.1", QPS: -1}, &http.Client{Transport: server})
	if err != nil {
		t.Fatal(err)
	}
	return APIProbe(client.RESTClient(), "/livez")
}

func TestHeartbeat(t *testing.T) {
	for _, tc := range []struct {
		name         string
		server, etcd replies
		want         string
	}{
		{"well", replies{200}, replies{200}, "^$"},
		{"a refusal to say is an answer", replies{403}, replies{404}, "^$"},
		{"never three refusals in a row", replies{refuse, refuse, 200}, replies{200}, "^$"},
		{"busy", replies{hang, hang, hang, 200}, replies{200}, "^$"},
		{"gone", replies{200, refuse, refuse, refuse}, replies{200}, `^server .* for 0.8 s\n.*connection refused`},
		{"frozen", replies{hang}, replies{hang}, `^server .* for 20.2 s\n.*deadline exceeded`},
		{"gone behind a proxy", replies{503}, replies{503}, `^server .* for 20.2 s\n.*unable to handle the request`},
		{"etcd alone", replies{200}, replies{500}, `^etcd .* for 20.2 s`},
	} {
		synctest.Test(t, func(t *testing.T) {
			var got string
			fail := func(d *report.Diagnosis) { got += d.Error() }
			h := StartHeartbeat(
				Check{Name: "server", Probe: apiProbe(t, tc.server), Timeout: 20 * time.Second, Fail: fail},
				Check{Name: "etcd", Probe: apiProbe(t, tc.etcd), Timeout: 20 * time.Second, Fail: fail})
			time.Sleep(time.Minute)
			h.Stop()
			if !regexp.MustCompile(tc.want).MatchString(got) {
				t.Errorf("%s: got %q; want %s", tc.name, got, tc.want)
			}
		})
	}
}

// In each case a program freezes at second 10, and somebody whose wait of 30 s has timed out, or whose request has failed, calls Confirm.
func TestConfirm(t *testing.T) {
	for _, tc := range []struct {
		name                   string
		thaws, called, returns int
		blamed                 bool
	}{
		{"before the freeze", 11, 5, 5, false},
		{"a short freeze is sat out", 20, 12, 20, false},
		{"frozen for ever", 1000, 35, 42, true},
		{"thaws just after the time-out", 39, 38, 39, true},
		{"thawed just before the time-out", 37, 38, 38, true},
		{"thawed long before", 37, 60, 60, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			at := func(second int) <-chan time.Time {
				return time.After(time.Duration(second)*time.Second - time.Since(start))
			}
			var blamed atomic.Bool
			h := StartHeartbeat()
			defer h.Stop()
			h.Add(Check{Name: "it", Timeout: 30 * time.Second, Fail: func(*report.Diagnosis) { blamed.Store(true) }, Probe: func(ctx context.Context) error {
				if time.Since(start) <= 10*time.Second {
					return nil
				}
				select {
				case <-at(tc.thaws):
					return nil
				case <-ctx.Done():
					return ctx.Err()
				}
			}})
			<-at(tc.called)
			var callers sync.WaitGroup
			for range 3 {
				callers.Go(func() {
					h.Confirm(t.Context(), 30*time.Second)
					if returned := int(time.Since(start).Seconds()); returned != tc.returns || blamed.Load() != tc.blamed {
						t.Errorf("%s: returned at second %d, with blamed %t; want %d, %t", tc.name, returned, blamed.Load(), tc.returns, tc.blamed)
					}
				})
			}
			callers.Wait()
		})
	}
}
