package environment

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStepOfTeardownKeepsItsDeadline(t *testing.T) {
	for _, tc := range []struct {
		name      string
		step      func(context.Context) error
		cutShort  bool
		took      time.Duration
		wantError string
	}{
		{"quick", func(context.Context) error { return nil }, false, 0, "<nil>"},
		{"says how far it got", func(ctx context.Context) error { <-ctx.Done(); return errors.New("2 left") }, false, time.Minute, "2 left"},
		{"ignores its deadline", func(context.Context) error { time.Sleep(time.Hour); return nil }, false, time.Minute + abandonAfter, "not done within 1m0s"},
		{"ignores a second signal", func(context.Context) error { time.Sleep(time.Hour); return nil }, true, abandonAfter, "cut short"},
	} {
		synctest.Test(t, func(t *testing.T) {
			grace, abort := context.WithCancelCause(t.Context())
			defer abort(nil)
			if tc.cutShort {
				abort(errors.New("cut short"))
			}
			start := time.Now()
			err := runWithTimeout(grace, time.Minute, tc.step)
			if took := time.Since(start); took != tc.took || fmt.Sprint(err) != tc.wantError {
				t.Errorf("%s: got %v after %s; want %s after %s", tc.name, err, took, tc.wantError, tc.took)
			}
			time.Sleep(time.Hour)
		})
	}
}

func TestPlanTeardown(t *testing.T) {
	for _, tc := range []struct {
		name  string
		state runState
		want  teardownPlan
	}{
		{"all goes with the cluster", runState{deployed: true}, teardownPlan{false, false, logsTimeout}},
		{"the cluster stays", runState{deployed: true, preexistingCluster: true}, teardownPlan{true, false, logsTimeout}},
		{"an account", runState{deployed: true, account: true, controllerWorks: true}, teardownPlan{true, true, logsTimeout}},
		{"an account, after a crash", runState{deployed: true, account: true}, teardownPlan{true, false, logsTimeout}},
		{"an account, after a signal", runState{deployed: true, account: true, controllerWorks: true, interrupted: true}, teardownPlan{true, false, interruptedLogsTimeout}},
		{"unguarded, after a signal", runState{deployed: true, account: true, unguarded: true, controllerWorks: true, interrupted: true}, teardownPlan{true, true, interruptedLogsTimeout}},
		{"unguarded, after a crash and a signal", runState{deployed: true, account: true, unguarded: true, interrupted: true}, teardownPlan{true, false, interruptedLogsTimeout}},
		{"the resources are somebody else's", runState{account: true, preexistingCluster: true}, teardownPlan{false, false, logsTimeout}},
	} {
		if got := planTeardown(tc.state); got != tc.want {
			t.Errorf("%s: got %+v; want %+v", tc.name, got, tc.want)
		}
	}
}
