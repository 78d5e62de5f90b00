package health

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/report"
)

func TestSilence(t *testing.T) {
	const denied = `{"level":"error","error":"forbidden"}`
	after := func(seconds string, quotes ...string) *report.Diagnosis {
		return &report.Diagnosis{Summary: "the controller runs, but after " + seconds + " s it is not ready", Quotes: quotes, Log: "log"}
	}
	for _, tc := range []struct {
		name, line    string
		lineAt, metAt time.Duration
		want          *report.Diagnosis
	}{
		{"no error", "starting", 0, time.Hour, after("30")},
		{"early error", denied, 0, time.Hour, after("10", denied)},
		{"late error", denied, 15 * time.Second, time.Hour, after("16", denied)},
		{"met despite an error", denied, 0, 9 * time.Second, nil},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), tc.metAt)
			defer cancel()
			book := &Logbook{}
			time.AfterFunc(tc.lineAt, func() { write(book, "log", tc.line) })
			if diff := cmp.Diff(tc.want, Silence(ctx, book, 30*time.Second, "is not ready")); diff != "" {
				t.Errorf("%s (-want +got):\n%s", tc.name, diff)
			}
		})
	}
}
