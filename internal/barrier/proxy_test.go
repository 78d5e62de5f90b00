package barrier

import (
	"io"
	"net"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
)

func TestCloseDropsAConnectionThatHasSentNothing(t *testing.T) {
	g := NewWithT(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	proxy, plain, err := StartProxy(listener, &rest.Config{Host: "https://127.0.0.1:1"})
	g.Expect(err).NotTo(HaveOccurred())
	dial := func() net.Conn {
		conn, err := net.Dial("tcp", listener.Addr().String())
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	silent := dial()
	// Connections are accepted in order, so the silent one has been by the time that this one arrives.
	g.Expect(io.WriteString(dial(), "GET / HTTP/1.1\r\n")).Error().NotTo(HaveOccurred())
	g.Expect(plain.Accept()).Error().NotTo(HaveOccurred())

	proxy.Close()
	g.Expect(silent.SetReadDeadline(time.Now().Add(20 * time.Second))).To(Succeed())
	g.Expect(silent.Read(make([]byte, 1))).Error().To(MatchError(io.EOF))
}
