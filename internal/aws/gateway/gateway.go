// Package gateway stands between a run and its AWS back end. It serves only requests signed with
// the run's own keys, and writes each call to the journal. It also works out which custom resource,
// or Subject, a call is about, with no knowledge of the service, and can hold such calls back.
package gateway

import (
	"bytes"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/query"
	"github.com/ackdrift/ackdrift/internal/redact"
)

const maxRequestBytes = 1 << 20

// Options configures a Gateway.
type Options struct {
	Service cloud.Service
	Region  string
	// Backend answers the calls: the emulator, or an account.
	Backend http.Handler
	// Journal gets one line of JSON for each call, in one write.
	Journal  io.Writer
	Redactor *redact.Redactor
	// ReadLag is how long after a write the back end may still answer reads with the old state.
	// The gateway delays such reads.
	ReadLag time.Duration
}

// Gateway is a running gateway.
type Gateway struct {
	opts       Options
	operations map[string]cloud.Operation
	keys       map[Caller]aws.Credentials
	listener   net.Listener
	server     *http.Server
	client     *http.Client
	stop       context.CancelFunc
	serving    sync.WaitGroup

	mu         sync.Mutex
	sequence   int64
	journalErr error
	subjects   []*Subject
	registered int
	callers    map[Caller]bool
	// account is the one that GetCallerIdentity has named.
	account string
	// strays and gaps have the first such call of each action.
	strays, gaps []*Call
}

// Start serves on listener until Close.
func Start(listener net.Listener, opts Options) *Gateway {
	ctx, stop := context.WithCancel(context.Background())
	g := &Gateway{
		opts:       opts,
		operations: opts.Service.NewClient(aws.Config{}).Operations(),
		keys:       map[Caller]aws.Credentials{Controller: randomKeys(), Tester: randomKeys()},
		listener:   listener,
		client:     &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}, // no proxy
		stop:       stop,
		callers:    map[Caller]bool{},
	}
	for _, keys := range g.keys {
		opts.Redactor.Add(keys.AccessKeyID, keys.SecretAccessKey)
	}
	g.server = &http.Server{
		Handler:           http.HandlerFunc(g.serve),
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0),
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	g.serving.Go(func() { _ = g.server.Serve(listener) })
	return g
}

// URL is where this machine reaches the gateway.
func (g *Gateway) URL() string { return "http://" + g.listener.Addr().String() }

// Keys returns the keys that make a request count as caller's.
func (g *Gateway) Keys(caller Caller) aws.Credentials { return g.keys[caller] }

// Redact keeps secrets out of the journal, and out of all else that the run writes.
func (g *Gateway) Redact(secrets ...string) { g.opts.Redactor.Add(secrets...) }

// Config configures an SDK client to call through the gateway, as the tester.
func (g *Gateway) Config() aws.Config {
	return aws.Config{
		Region:       g.opts.Region,
		BaseEndpoint: aws.String(g.URL()),
		HTTPClient:   g.client,
		Credentials: aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
			keys := g.keys[Tester]
			keys.SessionToken, _ = ctx.Value(subjectKey{}).(string)
			return keys, nil
		}),
	}
}

// Close stops serving, and lets no call through afterwards. It returns the journal's first write error.
func (g *Gateway) Close() error {
	g.stop()
	g.client.CloseIdleConnections()
	// Calls in flight end with their context, and must reach the journal first.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if g.server.Shutdown(ctx) != nil {
		_ = g.server.Close()
	}
	g.serving.Wait()
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.journalErr
}

func (g *Gateway) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		query.WriteError(w, query.Errorf("InvalidRequest", "reading the request: %v", err))
		return
	}
	caller, service, refusal := g.authenticate(r, body)
	if refusal != nil {
		query.WriteError(w, refusal)
		return
	}
	parameters, refusal := g.authorize(r, body, service)
	call := &Call{Caller: caller, Action: parameters.Get("Action")}
	if token := roleToken(parameters.Get("RoleArn")); token != "" && call.Action == "AssumeRole" && caller == Controller {
		g.assumeRole(w, token)
		return
	}
	g.readParameters(call, parameters)
	subject := g.subjectOf(call, r.Header)
	r.Header.Del(tokenHeader) // It means nothing to the back end.
	if subject != nil {
		subject.delay(r.Context(), call)
	}
	if r.Context().Err() != nil {
		panic(http.ErrAbortHandler) // An empty reply would look like a success.
	}

	call.Start = time.Now()
	reply := httptest.NewRecorder()
	if refusal != nil {
		query.WriteError(reply, refusal)
	} else {
		r.Body = io.NopCloser(bytes.NewReader(body))
		g.opts.Backend.ServeHTTP(reply, r)
	}
	call.End = time.Now()
	// Before the reply, so that whoever sees a call's effect also finds the call.
	g.record(call, subject, reply.Code, reply.Body.Bytes())

	for _, header := range []string{"Content-Type", "X-Amzn-Requestid"} {
		w.Header()[header] = reply.Header()[header]
	}
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

// authorize lets through the service and GetCallerIdentity, in the one form that we can read in full.
func (g *Gateway) authorize(r *http.Request, body []byte, service string) (url.Values, *query.Error) {
	parameters, err := url.ParseQuery(string(body))
	action := parameters.Get("Action")
	switch {
	case service != g.opts.Service.SigningName && (service != "sts" || action != "GetCallerIdentity"):
		return url.Values{"Action": {action}, "RoleArn": parameters["RoleArn"]}, forbidden("AccessDenied",
			"the gateway serves only %s and sts:GetCallerIdentity, not %s:%s", g.opts.Service.SigningName, service, action)
	case err != nil || r.Method != http.MethodPost || r.URL.RawQuery != "" || action == "":
		return parameters, query.Errorf("InvalidRequest", "the gateway takes only a POST whose form has an Action")
	}
	for name, values := range parameters {
		if len(values) > 1 {
			return parameters, query.Errorf("InvalidRequest", "the parameter %s is repeated", name)
		}
	}
	return parameters, nil
}
