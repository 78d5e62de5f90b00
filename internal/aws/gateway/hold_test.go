package gateway

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack"
)

// held starts a read of blue by the controller, and returns once the gateway holds it.
func (f *fixture) held(hold *Subject) (*Turn, <-chan error) {
	f.t.Helper()
	done := make(chan error, 1)
	go func() { done <- f.describeGroup(Controller, "blue") }()
	select {
	case turn := <-hold.Waiting():
		return turn, done
	case err := <-done:
		f.t.Fatalf("the call was not held, and gave %v", err)
		return nil, nil
	}
}

func TestHold(t *testing.T) {
	f := start(t, Options{})
	f.createGroup("other")
	hold := f.register("blue")
	turn, first := f.held(hold)
	_, second := f.held(hold)

	// Neither the tester nor another subject waits. The held reads succeed only if they come after this.
	f.createGroup("blue")
	check(t, f.describeGroup(Controller, "other"))
	turn.Admit()
	check(t, <-first)
	if got, want := summary(hold.Calls(0)), "tester CreateTargetGroup, controller DescribeTargetGroups"; got != want {
		t.Errorf("after one turn, the calls are %s; want %s", got, want)
	}

	hold.Release()
	hold.Release()
	check(t, <-second)
	check(t, f.describeGroup(Controller, "blue"))
}

func TestCloseDropsHeldCalls(t *testing.T) {
	f := start(t, Options{})
	_, done := f.held(f.register("blue"))
	check(t, f.Close())
	if err := <-done; err == nil || f.reached.Load() != 0 {
		t.Errorf("got %v, and the back end got %d calls; want an error and none", err, f.reached.Load())
	}
}

func TestReadLagDelaysOnlyReadsOfWhatWasWritten(t *testing.T) {
	f := start(t, Options{ReadLag: time.Hour})
	blue := f.register("blue")
	f.createGroup("blue")
	f.createGroup("blue")
	if err := f.describeGroup(Controller, "green"); code(err) != "TargetGroupNotFound" {
		t.Errorf("a read of another subject gave %v", err)
	}
	turn, done := f.held(blue)
	turn.Admit()
	f.createGroup("green")
	if lines := f.lines(); <-done == nil || len(lines) != 4 {
		t.Errorf("the calls are %s; want the read of blue to wait until it is dropped", summary(lines))
	}
}

// The clock here is synctest's, so the times are exact.
func TestReadLagCountsFromTheLastWrite(t *testing.T) {
	const lag = 10 * time.Second
	for name, tc := range map[string]struct {
		writes []time.Duration // the read comes at 1s
		hold   time.Duration
		want   time.Duration
	}{
		"no write":               {nil, 0, time.Second},
		"one write":              {[]time.Duration{0}, 0, lag},
		"a write while it waits": {[]time.Duration{0, 5 * time.Second}, 0, 5*time.Second + lag},
		"a write while held":     {[]time.Duration{5 * time.Second}, 6 * time.Second, 5*time.Second + lag},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, err := (&Gateway{opts: Options{ReadLag: lag}}).Register(t.Context(), &ack.Kind{Name: "Widget"}, "a", "", nil)
				check(t, err)
				begin := time.Now()
				for _, at := range tc.writes {
					time.AfterFunc(at, func() {
						s.gateway.mu.Lock()
						defer s.gateway.mu.Unlock()
						s.written = time.Now()
					})
				}
				time.AfterFunc(tc.hold, s.Release)
				<-time.After(time.Second)
				s.delay(t.Context(), &Call{Caller: Controller, Action: "DescribeTags"})
				if got := time.Since(begin); got != tc.want {
					t.Errorf("admitted at %s; want %s", got, tc.want)
				}
			})
		})
	}
}
