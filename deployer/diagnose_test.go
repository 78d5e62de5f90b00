package deployer

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/report"
)

func answers(context.Context) error { return nil }

func hangs(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestDiagnose(t *testing.T) {
	for _, tc := range []struct {
		name             string
		etcd, controller health.Probe
		crashed          bool
		want             string
	}{
		{"all is well", answers, answers, false, "<nil>"},
		{"the controller hangs", answers, hangs, false, "the controller is frozen"},
		{"both hang", hangs, hangs, false, "etcd gave no healthy answer"},
		{"the controller has crashed", answers, answers, true, "it crashed"},
	} {
		synctest.Test(t, func(t *testing.T) {
			cluster, err := Choose(t.Context(), Options{Mode: "local"})
			if err != nil {
				t.Fatal(err)
			}
			cluster.heartbeat = health.StartHeartbeat(health.Check{Name: "etcd", Probe: tc.etcd, Timeout: clusterTimeout, Fail: cluster.fail})
			defer cluster.heartbeat.Stop()
			told := make(chan error, 10)
			d := newController(cluster, Plan{WaitTimeout: 30 * time.Second, Fail: func(err error) { told <- err }})
			d.runner = &process{ready: tc.controller}
			d.watchForFreeze(t.Context())
			if tc.crashed {
				d.fail(&report.Diagnosis{Summary: "it crashed"})
			}

			var callers sync.WaitGroup
			for range 3 {
				callers.Go(func() {
					err := d.Diagnose(t.Context())
					if !strings.HasPrefix(fmt.Sprint(err), tc.want) || (len(told) == 1) != (err != nil) {
						t.Errorf("%s: got %v, with Plan.Fail told %d times; want %s", tc.name, err, len(told), tc.want)
					}
				})
			}
			callers.Wait()
		})
	}
}
