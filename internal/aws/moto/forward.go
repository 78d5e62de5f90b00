package moto

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"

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
	url    string
	codec  *wire.Codec
	client *http.Client
	// moto is nil for any other stand-in.
	moto *Server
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
	if f.moto != nil && f.moto.corrections.echoes(call) {
		call = f.codec.For(r).DecodeRequest(r, body)
	}
	forward := f.forwardToOther
	if f.moto != nil {
		forward = f.forwardToMoto
	}
	reply, err := forward(r.Context(), call, wire.ScopeOf(r).Region)
	switch {
	case err != nil:
		reply = call.ErrorReply(wire.Unavailable("the stand-in for AWS at %s did not answer %s: %v", f.url, call.Action, err))
	case wire.IsCBOR(r.Header) && !wire.IsCBOR(reply.Header):
		reply = notImplemented(call, "the stand-in at %s did not answer %s in CBOR, which the caller's SDK speaks", f.url, call.Action)
	case call.Action == "GetCallerIdentity" && reply.Failed():
		reply = wire.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/xml"}}, Body: []byte(identity)}
	}
	reply.Send(w)
}

func (f *Forwarder) forwardToOther(ctx context.Context, call *wire.Request, region string) (wire.Reply, error) {
	reply, err := f.send(ctx, call, region)
	if err != nil {
		return wire.Reply{}, err
	}
	// The other stand-in may be a moto too, whose log is out of reach.
	if reply.Status == http.StatusNotImplemented || isExceptionPage(reply) {
		return notImplemented(call, "the stand-in at %s does not implement %s, or not for this input", f.url, call.Action), nil
	}
	return reply, nil
}

func (f *Forwarder) forwardToMoto(ctx context.Context, call *wire.Request, region string) (wire.Reply, error) {
	unlock, err := f.moto.lock(ctx)
	if err != nil {
		return wire.Reply{}, err
	}
	defer unlock()
	f.moto.exceptions.clear()
	reply, err := f.send(ctx, call, region)
	if err != nil {
		return wire.Reply{}, err
	}
	var raised exception
	if isExceptionPage(reply) {
		raised = f.moto.exceptions.await(ctx)
	}
	switch {
	case raised.isCrash():
		reply = notImplemented(call, "moto crashed in %s, with %s; see %s", call.Action, raised.text, Log)
	case reply.Status == http.StatusNotImplemented || isErrorPage(reply):
		reply = notImplemented(call, "moto does not implement %s, or not for this input; see %s", call.Action, Log)
	}
	return f.moto.corrections.Apply(call, reply), nil
}

func (f *Forwarder) send(ctx context.Context, call *wire.Request, region string) (wire.Reply, error) {
	request, err := call.Readdress(ctx, f.url, region, madeUpKeys)
	if err != nil {
		return wire.Reply{}, err
	}
	response, err := f.client.Do(request)
	if err != nil {
		return wire.Reply{}, err
	}
	defer response.Body.Close()
	return wire.ReadReply(response)
}

// notImplemented is the reply that blames the stand-in. The SDK does not retry its status, as it does 500.
func notImplemented(call *wire.Request, format string, args ...any) wire.Reply {
	return call.ErrorReply(&wire.Error{Status: http.StatusNotImplemented, Code: cloud.NotImplemented, Message: fmt.Sprintf(format, args...)})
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
