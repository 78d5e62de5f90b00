package test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/report"
)

var portArgument = regexp.MustCompile(`(?:--listen-client-urls=http://127.0.0.1:|--secure-port=|--healthz-addr=127.0.0.1:|--port )(\d+)`)

// losePort writes a script that runs a program. Just before its first start, a stranger takes the port
// that the arguments name, and answers every request there with 200.
func (s *sandbox) losePort(script, program string) {
	asked, taken := script+".asked", script+".taken"
	s.must(syscall.Mkfifo(asked, 0o600))
	s.must(syscall.Mkfifo(taken, 0o600))
	const text = "#!/bin/sh\nif [ -p '%[1]s' ]; then echo \"$@\" >'%[1]s'; read _ <'%[2]s'; fi\nexec '%[3]s' \"$@\"\n"
	s.must(os.WriteFile(script, fmt.Appendf(nil, text, asked, taken, program), 0o755))

	stranger := &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		s.t.Errorf("the stranger was taken for %s, and got %s %s", filepath.Base(program), r.Method, r.URL)
	})}
	s.t.Cleanup(func() { _ = stranger.Close() })
	go func() {
		args, _ := os.ReadFile(asked)
		_ = os.Remove(asked)
		listener, err := net.Listen("tcp", "127.0.0.1:"+string(portArgument.FindSubmatch(args)[1]))
		_ = os.WriteFile(taken, []byte("\n"), 0o600)
		if err == nil { // Otherwise a real stranger has the port, which serves as well.
			_ = stranger.Serve(listener)
		}
	}()
}

func TestNoStartDependsOnAPortStayingFree(t *testing.T) {
	s := newSandbox(t)
	for _, program := range []string{"etcd", "kube-apiserver"} {
		s.losePort(filepath.Join(s.work, program), filepath.Join(controlPlane, program))
	}
	t.Setenv("KUBEBUILDER_ASSETS", s.work)
	r := newRigOf(t, gates.Gates{gates.IgnoreFieldDrift: true}, func(script string) error {
		s.losePort(script, s.path("controller"))
		_, err := released.Build(t.Context(), deployer.Platform("local"), s.path("controller"), func(string) {})
		return err
	})
	s.Expect(r.run(nil, "^target-group/health-check-path/reverted$")).To(ConsistOf(HaveField("Outcome", report.Passed)))
}
