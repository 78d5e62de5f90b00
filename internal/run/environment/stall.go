package environment

import (
	"fmt"
	"net/http"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// watchForStall ends the run if a stand-in leaves a call unanswered for too long. The waits for the
// controller would otherwise run out meanwhile, and blame it.
func watchForStall(standIn http.Handler, name, log string, limit time.Duration, fail func(*report.Diagnosis)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stalled := time.AfterFunc(limit, func() {
			fail(&report.Diagnosis{Summary: fmt.Sprintf("the stand-in for AWS has failed: %s left a call unanswered for %s", name, limit), Log: log})
		})
		defer stalled.Stop()
		standIn.ServeHTTP(w, r)
	})
}
