package engine

import (
	"context"
	"errors"
	"testing"

	"github.com/ackdrift/ackdrift/internal/verdict"
)

func TestConclude(t *testing.T) {
	frozen := errors.New("the controller is frozen")
	notDeletedInTime := verdict.Failf(verdict.NotDeleted, "it is still there")
	notDeletedInTime.TimedOut = true
	for _, tc := range []struct {
		name           string
		err, diagnosis error
		runEnded       bool
		want           verdict.Fails
		endsRun        bool
	}{
		{"a verdict needs no diagnosis", verdict.Failf(verdict.Wrote, "it wrote"), frozen, false, verdict.Wrote, false},
		{"a time-out in a healthy environment", verdict.Failf(verdict.NoReconcile, "timed out"), nil, false, verdict.NoReconcile, false},
		{"a time-out with a diagnosis", verdict.Failf(verdict.NoReconcile, "timed out"), frozen, false, verdict.Broken, true},
		{"a verdict that rests on a time-out", notDeletedInTime, nil, false, verdict.NotDeleted, false},
		{"the same with a diagnosis", notDeletedInTime, frozen, false, verdict.Broken, true},
		{"an error of the API server's", errors.New("connection refused"), nil, false, verdict.Broken, true},
		{"a gap", verdict.Failf(verdict.NotEmulated, "no transforms"), nil, false, verdict.NotEmulated, false},
		{"a run that has ended", verdict.Failf(verdict.NoReconcile, "timed out"), nil, true, verdict.Stopped, false},
	} {
		ctx, end := context.WithCancel(t.Context())
		if tc.runEnded {
			end()
		}
		told := false
		engine := &Engine{shared: &shared{Config: Config{Healthy: t.Context(), Diagnose: func(context.Context) error { return tc.diagnosis }, Fail: func(error) { told = true }}}}
		if got := engine.NewTrial("").Conclude(ctx, tc.err); got.Fails != tc.want || told != tc.endsRun {
			t.Errorf("%s: got %s, and ending the run is %t; want %s, %t", tc.name, got.Fails, told, tc.want, tc.endsRun)
		}
		end()
	}
}
