package run

import (
	"context"
	"os"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestOnlyALaterSignalCutsTeardownShort(t *testing.T) {
	g := NewWithT(t)
	run, grace, stop := endings(t.Context(), time.Hour)
	defer stop()
	start := time.Now()
	g.Eventually(func() error {
		g.Expect(syscall.Kill(os.Getpid(), syscall.SIGTERM)).To(Succeed())
		return context.Cause(grace)
	}).WithTimeout(time.Minute).Should(MatchError(ContainSubstring("teardown was cut short by SIGTERM")))
	g.Expect(time.Since(start)).To(BeNumerically(">", signalEcho), "the first signals should have counted as one")
	g.Expect(context.Cause(run)).To(MatchError("interrupted by SIGTERM"))
}
