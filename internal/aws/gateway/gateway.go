// Package gateway stands between a run and its AWS back end. It serves only requests signed with
// the run's own keys, and writes each call to the journal. It also works out which custom resource,
// or Subject, a call is about, with no knowledge of the service, and can hold such calls back.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/redact"
)

// Options configures a Gateway.
type Options struct {
	Service cloud.Service
	Region  string
	// Backend answers the calls: a stand-in for AWS, or an account.
	Backend http.Handler
	// AnyService also lets calls to other services through to Backend.
	AnyService bool
	// Journal gets one line of JSON for each call, in one write.
	Journal  io.Writer
	Redactor *redact.Redactor
	// ReadLag is how long after a write the back end may still answer reads with the old state.
	// The gateway delays such reads.
	ReadLag time.Duration
}

// Gateway is a running gateway.
type Gateway struct {
	opts     Options
	codec    *wire.Codec
	keys     map[Caller]aws.Credentials
	listener net.Listener
	server   *http.Server
	client   *http.Client
	stop     context.CancelFunc
	serving  sync.WaitGroup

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
		opts:     opts,
		codec:    opts.Service.Codec(),
		keys:     map[Caller]aws.Credentials{Controller: randomKeys(), Tester: randomKeys()},
		listener: listener,
		client:   wire.DirectClient(),
		stop:     stop,
		callers:  map[Caller]bool{},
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
	codec := g.codec.For(r)
	body, refusal := wire.ReadBody(w, r)
	var caller Caller
	if refusal == nil {
		caller, refusal = g.authenticate(r, body)
	}
	if refusal != nil {
		codec.Identify(r, body).ErrorReply(refusal).Send(w)
		return
	}
	request := codec.DecodeRequest(r, body)
	role, _ := request.Input["RoleArn"].(string)
	if token := roleToken(role); token != "" && request.Action == "AssumeRole" && caller == Controller {
		g.assumeRole(w, token)
		return
	}
	call := g.newCall(caller, request)
	subject := g.subjectOf(call, r.Header)
	r.Header.Del(tokenHeader) // It means nothing to the back end.
	if subject != nil {
		subject.delay(r.Context(), call)
	}
	if r.Context().Err() != nil {
		panic(http.ErrAbortHandler) // An empty reply would look like a success.
	}
	if subject != nil {
		call.Injected = subject.takeFault(call)
	}

	call.Start = time.Now()
	reply := g.answer(r, request, call.Injected)
	call.End = time.Now()
	g.readReply(call, request, reply)
	// Before the reply, so that whoever sees a call's effect also finds the call.
	g.record(call, subject)
	if call.Injected == ReplyLost {
		loseReply(w)
		return
	}
	reply.Send(w)
}

// answer returns the back end's reply, or the gateway's refusal.
func (g *Gateway) answer(r *http.Request, request *wire.Request, fault FaultKind) wire.Reply {
	if fault == Refused {
		return injectedRefusal(request)
	}
	if refusal := g.authorize(request); refusal != nil {
		return request.ErrorReply(refusal)
	}
	return g.callBackend(r, request)
}

// callBackend turns a panic into an error reply. The HTTP server would only close the connection, so the
// call would be missing from the journal, and the controller would be blamed for not having made it.
func (g *Gateway) callBackend(r *http.Request, request *wire.Request) (reply wire.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			message := fmt.Sprintf("ackdrift: the back end panicked, which is a bug in the tester: %v", cause)
			reply = request.ErrorReply(&wire.Error{Status: http.StatusInternalServerError, Code: "InternalFailure", Message: message})
		}
	}()
	recorder := httptest.NewRecorder()
	g.opts.Backend.ServeHTTP(recorder, r)
	return wire.Reply{Status: recorder.Code, Header: recorder.Header(), Body: recorder.Body.Bytes()}
}

// authorize lets through the service and GetCallerIdentity. It refuses a call that the back end
// might read in another way than the journal does, but not one that is merely new to the model.
func (g *Gateway) authorize(request *wire.Request) *wire.Error {
	own, called := g.codec.Service().Metadata.SigningName, request.Service().Metadata.SigningName
	isIdentity := called == "sts" && request.Action == "GetCallerIdentity"
	switch {
	case called != own && !isIdentity && g.opts.AnyService:
		return nil
	case called != own && !isIdentity:
		return forbidden("AccessDenied", "the gateway serves only %s and sts:GetCallerIdentity, not %s:%s", own, called, request.Action)
	case errors.Is(request.Err, wire.ErrAmbiguous):
		return wire.Errorf("InvalidRequest", "%v", request.Err)
	}
	return nil
}
