package daemon

import (
	"context"
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

func TestAnExitRightAfterTheLastProbeIsReported(t *testing.T) {
	g := NewWithT(t)
	cmd := exec.Command("sh", "-c", "read line; echo bye; exit 7")
	stdin, err := cmd.StdinPipe()
	g.Expect(err).NotTo(HaveOccurred())
	saidBye, exits := make(chan struct{}), make(chan *report.Diagnosis, 1)
	config := Config{
		Name: "sh", Artifacts: t.TempDir(), Log: "sh.log",
		OnLine: func([]byte) { close(saidBye) },
		OnExit: func(diagnosis *report.Diagnosis) { exits <- diagnosis },
	}
	endsTheProgram := func(context.Context, *Daemon) error {
		_ = stdin.Close()
		<-saidBye
		return nil
	}

	d, err := StartReady(t.Context(), cmd, config, endsTheProgram, time.Minute)
	g.Expect(err).NotTo(HaveOccurred())
	g.Eventually(exits, time.Minute).Should(Receive(And(HaveField("Summary", "sh ended with exit code 7"), HaveField("Quotes", ConsistOf("bye")))))
	g.Expect(d.Stop()).To(Succeed())
}
