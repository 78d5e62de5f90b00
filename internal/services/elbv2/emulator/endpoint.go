package emulator

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

type endpoint struct {
	url    string
	server *http.Server
	socket net.Listener
}

// attachment has an address of its own, so that a detach removes only what it attached.
type attachment struct{ http.Handler }

// Endpoint returns the URL at which a listener of an application load balancer takes requests.
// It is plain HTTP on loopback, whatever the listener's protocol and port. The first call starts
// it, and it lasts until the listener is deleted or the emulator is closed.
func (e *Emulator) Endpoint(listenerARN string) (string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	l, err := e.listeners.withARN(listenerARN)
	switch {
	case err != nil:
		return "", err
	case e.closed:
		return "", errors.New("the emulator is closed")
	case l.balancer.Type != application:
		return "", unimplemented("a data plane for the " + string(l.balancer.Type) + " load balancer " + l.balancer.name)
	case l.endpoint != nil:
		return l.endpoint.url, nil
	}
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("opening an endpoint for %s: %w", listenerARN, err)
	}
	server := &http.Server{
		ReadHeaderTimeout: time.Minute,
		// The route is chosen under the lock and served outside it, so a request in flight
		// outlasts any change, its target's deregistration included.
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { e.route(l, r).ServeHTTP(w, r) }),
	}
	l.endpoint = &endpoint{"http://" + socket.Addr().String(), server, socket}
	e.serving.Go(func() { _ = server.Serve(socket) }) // it ends with closeEndpoint
	return l.endpoint.url, nil
}

func (l *listener) closeEndpoint() {
	if l.endpoint != nil {
		l.endpoint.server.Close()
		l.endpoint.socket.Close() // the server does not know it until Serve has started
		l.endpoint = nil
	}
}

// Attach makes the target at address and port lead to backend, in every group and in place of
// any earlier back end. A target is never dialled: one with no back end answers 502.
func (e *Emulator) Attach(address string, port int32, backend http.Handler) (detach func()) {
	key, attached := backendKey{address, port}, &attachment{backend}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.backends[key] = attached
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.backends[key] == attached {
			delete(e.backends, key)
		}
	}
}
