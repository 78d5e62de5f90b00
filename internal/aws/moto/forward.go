package moto

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// A stand-in is called with keys that are good for nothing, whatever it turns out to be.
var madeUpKeys = aws.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}

// identity is the answer to GetCallerIdentity for a stand-in that has one service and no STS.
// No controller starts without one.
const identity = `<GetCallerIdentityResponse><GetCallerIdentityResult><Account>123456789012</Account>` +
	`<Arn>arn:aws:iam::123456789012:root</Arn><UserId>123456789012</UserId></GetCallerIdentityResult></GetCallerIdentityResponse>`

// Forwarder is the gateway's back end for a stand-in. It takes calls to any service, and does not
// check their signatures.
type Forwarder struct {
	url         string
	codec       *wire.Codec
	client      *http.Client
	isMoto      bool
	corrections Corrections
	// turn, if set, has room for the one call that may be in flight.
	turn chan struct{}
}

// NewForwarder returns a back end for the stand-in at a URL. Codec is that of the service under test.
func NewForwarder(endpoint string, codec *wire.Codec) *Forwarder {
	return &Forwarder{url: endpoint, codec: codec, client: wire.DirectClient()}
}

// Close drops the connections to the stand-in.
func (f *Forwarder) Close() { f.client.CloseIdleConnections() }

// Probe succeeds if something listens at the stand-in's address.
func (f *Forwarder) Probe(ctx context.Context) error {
	address, err := url.Parse(f.url)
	if err != nil {
		return err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme)))
	if err != nil {
		return err
	}
	return conn.Close()
}

func (f *Forwarder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, refusal := wire.ReadBody(w, r)
	call := f.codec.For(r).Identify(r, body)
	if refusal != nil {
		call.ErrorReply(refusal).Send(w)
		return
	}
	if f.corrections.echoes(call) {
		call = f.codec.For(r).DecodeRequest(r, body)
	}
	reply, err := f.send(r.Context(), call, wire.ScopeOf(r).Region)
	if err != nil {
		message := fmt.Sprintf("the stand-in for AWS at %s did not answer %s: %v", f.url, call.Action, err)
		call.ErrorReply(&wire.Error{Status: http.StatusServiceUnavailable, Code: "ServiceUnavailable", Message: message}).Send(w)
		return
	}
	f.amend(call, reply).Send(w)
}

func (f *Forwarder) send(ctx context.Context, call *wire.Request, region string) (wire.Reply, error) {
	request, err := call.Readdress(ctx, f.url, region, madeUpKeys)
	if err != nil {
		return wire.Reply{}, err
	}
	release, err := f.awaitTurn(ctx)
	if err != nil {
		return wire.Reply{}, err
	}
	defer release()
	response, err := f.client.Do(request) //nolint:bodyclose // ReadReply closes it.
	if err != nil {
		return wire.Reply{}, err
	}
	return wire.ReadReply(response)
}

// maxTurn keeps a call that waits on purpose, such as a long poll of a queue, from holding up all others.
const maxTurn = 5 * time.Second

// awaitTurn lets one call through at a time. moto gives each request a thread, and has no locks:
// attaching a policy while another is being created ends in an exception.
func (f *Forwarder) awaitTurn(ctx context.Context) (release func(), err error) {
	if f.turn == nil {
		return func() {}, nil
	}
	select {
	case f.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	turn, release := context.WithTimeout(ctx, maxTurn)
	context.AfterFunc(turn, func() { <-f.turn })
	return release, nil
}

func (f *Forwarder) amend(call *wire.Request, reply wire.Reply) wire.Reply {
	if call.Action == "GetCallerIdentity" && reply.Failed() {
		return wire.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/xml"}}, Body: []byte(identity)}
	}
	if lack := f.lack(call, reply); lack != "" {
		// The SDK does not retry this status, as it does 500.
		reply = call.ErrorReply(&wire.Error{Status: http.StatusNotImplemented, Code: cloud.NotImplemented, Message: lack})
	}
	return f.corrections.Apply(call, reply)
}

// lack says what the stand-in lacks, if its reply means that it does.
func (f *Forwarder) lack(call *wire.Request, reply wire.Reply) string {
	// moto raises an exception for what it lacks. Its web server logs that, and shows a page that
	// is the same for any exception. It shows another page for a path that it has no route for.
	isPage := strings.HasPrefix(reply.Header.Get("Content-Type"), "text/html") && strings.HasPrefix(string(reply.Body), "<!doctype html>")
	switch {
	case !reply.Failed():
		return ""
	case f.isMoto && (isPage || reply.Status == http.StatusNotImplemented):
		return fmt.Sprintf("moto does not implement %s, or not for this input; see %s", call.Action, Log)
	case reply.Status == http.StatusNotImplemented || isPage && reply.Status == http.StatusInternalServerError:
		return fmt.Sprintf("the stand-in at %s does not implement %s, or not for this input", f.url, call.Action)
	}
	return ""
}

// Config makes a client call the stand-in as the gateway does, but past the journal.
func (f *Forwarder) Config() aws.Config {
	return aws.Config{
		Region:       cloud.StandInRegion,
		BaseEndpoint: &f.url,
		Credentials:  credentials.StaticCredentialsProvider{Value: madeUpKeys},
		HTTPClient:   inProcess{f},
	}
}

// inProcess takes a client's requests straight to a handler.
type inProcess struct{ http.Handler }

func (p inProcess) Do(request *http.Request) (*http.Response, error) {
	if request.Body == nil {
		request.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, request)
	return recorder.Result(), request.Context().Err()
}
