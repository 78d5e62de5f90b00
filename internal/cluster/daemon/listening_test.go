package daemon

import (
	"context"
	"net"
	"os/exec"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyTheProgramsOwnPortsAreFound(t *testing.T) {
	g := NewWithT(t)
	listen := func() *net.TCPListener {
		listener, err := net.Listen("tcp", AnyPort)
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { _ = listener.Close() })
		return listener.(*net.TCPListener)
	}
	own := listen()
	listen() // This one is a stranger's.
	socket, err := own.File()
	g.Expect(err).NotTo(HaveOccurred())
	defer socket.Close()
	cmd := exec.Command("cat")
	cmd.ExtraFiles = append(cmd.ExtraFiles, socket)
	g.Expect(cmd.StdinPipe()).NotTo(BeNil())
	d, err := Start(cmd, Config{Artifacts: t.TempDir(), Log: "cat.log"})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = d.Stop() })

	var ways []func(context.Context, int) ([]string, error)
	if runtime.GOOS == "linux" {
		ways = append(ways, listeningByProc)
	}
	if _, err := exec.LookPath("lsof"); err == nil {
		ways = append(ways, listeningByLsof)
	}
	for _, listening := range ways {
		g.Expect(listening(t.Context(), d.group.ID())).To(ConsistOf(own.Addr().String()))
	}
}
