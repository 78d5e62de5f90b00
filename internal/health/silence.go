package health

import (
	"context"
	"fmt"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Silence returns a diagnosis of a controller that runs but has not done what it must, or nil once
// ctx ends. It gives up at a third of patience if the log has errors to show for it.
func Silence(ctx context.Context, book *Logbook, patience time.Duration, what string) *report.Diagnosis {
	start := time.Now()
	for tick := time.Tick(patience / 15); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		waited := time.Since(start)
		lines, log := book.Errors()
		if waited >= patience || len(lines) > 0 && waited >= patience/3 {
			return &report.Diagnosis{Summary: fmt.Sprintf("the controller runs, but after %.0f s it %s", waited.Seconds(), what), Quotes: lines, Log: log}
		}
	}
}
