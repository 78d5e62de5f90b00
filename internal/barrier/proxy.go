package barrier

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/soheilhy/cmux"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

// serverName is in the proxy's certificate, so that it fits whichever address the controller is given.
const serverName = "ackdrift"

// Proxy stands between the controller and the API server. It has no credentials of its own: each request goes
// on with the controller's, so the controller can do no more than its RBAC allows.
type Proxy struct {
	forward     *httputil.ReverseProxy
	server      *http.Server
	certificate []byte
	serving     sync.WaitGroup
	dropAll     context.CancelFunc

	mu sync.Mutex
	// barriers are by the path of their object, and triggers by the path of a watch.
	barriers map[string]*Barrier
	triggers map[string]chan *Barrier
}

// StartProxy serves the listener's TLS connections, and returns a listener for the others, so that the
// controller needs only one address to reach both the API server and AWS. Closing either closes both.
func StartProxy(listener net.Listener, apiServer *rest.Config) (*Proxy, net.Listener, error) {
	target, _, err := rest.DefaultServerUrlFor(apiServer)
	if err != nil {
		return nil, nil, err
	}
	transport, err := anonymousTransport(apiServer)
	if err != nil {
		return nil, nil, err
	}
	certificate, err := newCertificate()
	if err != nil {
		return nil, nil, fmt.Errorf("making a certificate for the API server's proxy: %w", err)
	}
	p := &Proxy{certificate: certificate.Certificate[0], barriers: map[string]*Barrier{}, triggers: map[string]chan *Barrier{}}
	quiet := log.New(io.Discard, "", 0)
	p.forward = &httputil.ReverseProxy{
		Transport: transport, ErrorLog: quiet, ModifyResponse: p.observe,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header.Del("Accept-Encoding") // The replies about a resource are read here too.
		},
	}
	p.server = &http.Server{Handler: http.HandlerFunc(p.serve), ReadHeaderTimeout: 10 * time.Second, ErrorLog: quiet}

	open, dropAll := context.WithCancel(context.Background())
	p.dropAll = dropAll
	shared := cmux.New(boundListener{listener, open})
	shared.SetReadTimeout(time.Minute)
	encrypted := tls.NewListener(shared.Match(cmux.TLS()), &tls.Config{Certificates: []tls.Certificate{certificate}})
	plain := shared.Match(cmux.Any())
	p.serving.Go(func() { _ = shared.Serve() })
	p.serving.Go(func() { _ = p.server.Serve(encrypted) })
	return p, plain, nil
}

// boundListener closes its connections when ctx ends. One that has sent nothing yet belongs to neither server, and
// stays open if its pod is killed.
type boundListener struct {
	net.Listener
	ctx context.Context
}

func (l boundListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		context.AfterFunc(l.ctx, func() { _ = conn.Close() })
	}
	return conn, err
}

func anonymousTransport(apiServer *rest.Config) (*http.Transport, error) {
	config, err := rest.TLSConfigFor(rest.AnonymousClientConfig(apiServer))
	transport := &http.Transport{TLSClientConfig: config, Proxy: apiServer.Proxy, DisableCompression: true, MaxIdleConnsPerHost: 64}
	if transport.Proxy == nil {
		transport.Proxy = http.ProxyFromEnvironment
	}
	return transport, err
}

func newCertificate() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	// A node's clock may be behind this machine's.
	signed, err := cert.NewSelfSignedCACert(cert.Config{CommonName: serverName, NotBefore: time.Now().Add(-time.Hour)}, key)
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.Certificate{Certificate: [][]byte{signed.Raw}, PrivateKey: key}, nil
}

// Cluster describes the proxy for a kubeconfig, given the gateway's URL as the controller has it.
func (p *Proxy) Cluster(gatewayURL string) *clientcmdapi.Cluster {
	return &clientcmdapi.Cluster{
		Server:                   strings.Replace(gatewayURL, "http://", "https://", 1),
		TLSServerName:            serverName,
		CertificateAuthorityData: pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: p.certificate}),
	}
}

// Close drops every connection.
func (p *Proxy) Close() {
	p.dropAll()
	_ = p.server.Close() // The gateway may have closed the listener already.
	p.serving.Wait()
	p.forward.Transport.(*http.Transport).CloseIdleConnections()
}

// requestKey is the key of the request as the controller sent it, in the context of the one that is forwarded.
type requestKey struct{}

// serve holds the controller's writes to a resource under test, as the gateway holds its calls to AWS.
func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	object, isStatus := strings.CutSuffix(r.URL.Path, "/status")
	if b := p.barrierOf(object); b != nil && r.Method != http.MethodGet {
		action := patchObject
		if isStatus {
			action = patchStatus
		}
		b.subject.Hold(r.Context(), action, nil)
	}
	p.forward.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), requestKey{}, r.URL)))
}

// observe tells a barrier of each reply about its object, before the controller has that reply.
func (p *Proxy) observe(response *http.Response) error {
	asked := response.Request.Context().Value(requestKey{}).(*url.URL)
	if asked.Query().Get("watch") == "true" && strings.Contains(asked.Path, ".services.k8s.aws/") && response.StatusCode == http.StatusOK {
		response.Body = p.withTriggers(asked.Path, response.Body)
		return nil
	}
	object, isStatus := strings.CutSuffix(asked.Path, "/status")
	b, isRead := p.barrierOf(object), response.Request.Method == http.MethodGet
	if b == nil || !isRead && !isStatus {
		return nil
	}
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	b.note(reply{isRead: isRead, status: response.StatusCode, body: body})
	return err
}

func (p *Proxy) barrierOf(path string) *Barrier {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.barriers[path]
}

func objectPath(groupVersion, namespace, resource, name string) string {
	return path.Join("/apis", groupVersion, "namespaces", namespace, resource, name)
}
