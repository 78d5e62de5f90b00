package drift

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestRefusedConnectionAwaitsItsDiagnosis(t *testing.T) {
	refused := fmt.Errorf("applying: %w", syscall.ECONNREFUSED)
	for name, c := range map[string]struct {
		err     error
		runEnds time.Duration
		want    Way
	}{
		"the cluster has vanished": {refused, time.Second, Stopped},
		"the cluster is back":      {refused, time.Hour, Broken},
		"another error":            {errors.New("forbidden"), time.Second, Broken},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), c.runEnds)
				defer cancel()
				trial := &Trial{ctx: ctx}
				if trial.ok(Broken, c.err); trial.failure.way != c.want {
					t.Errorf("the trial failed as %q; want %q", trial.failure.way, c.want)
				}
			})
		})
	}
}
