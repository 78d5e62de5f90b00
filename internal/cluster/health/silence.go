package health

import (
	"context"
	"fmt"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Silence returns a diagnosis of a controller that runs but has not done what it must, or nil once
// ctx ends. If the log has errors, it gives up after only a third of timeout.
func Silence(ctx context.Context, book *Logbook, timeout time.Duration, what string) *report.Diagnosis {
	start := time.Now()
	for tick := time.Tick(timeout / 15); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		waited := time.Since(start)
		lines, log := book.Errors()
		if waited >= timeout || len(lines) > 0 && waited >= timeout/3 {
			return &report.Diagnosis{Summary: fmt.Sprintf("the controller runs, but after %.0f s it %s", waited.Seconds(), what), Quotes: lines, Log: log}
		}
	}
}
