package moto

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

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
	if f.moto != nil && (!cloud.IsRead(call.Action) || f.moto.corrections.echoes(call)) {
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
	case call.Action == cloud.IdentityAction && reply.Failed():
		reply = cloud.IdentityReply()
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
	switch empty := emptyIn(call); {
	case raised.isCrash() && empty != "":
		reply = call.ErrorReply(wire.Errorf("InvalidParameter", "%s has no value, and moto crashed on that, with %s; see %s", empty, raised.text, Log))
	case raised.isCrash():
		reply = notImplemented(call, "moto crashed in %s, with %s; see %s", call.Action, raised.text, Log)
	case reply.Status == http.StatusNotImplemented || isErrorPage(reply):
		reply = notImplemented(call, "moto does not implement %s, or not for this input; see %s", call.Action, Log)
	}
	return f.moto.corrections.Apply(call, reply), nil
}

// emptyIn returns the path of a value in a write that is empty or null, or is missing beside its name. It returns "" if there is none.
// moto checks little, and so crashes where AWS would refuse the call.
func emptyIn(call *wire.Request) (found string) {
	if cloud.IsRead(call.Action) || call.Operation() == nil {
		return ""
	}
	for _, member := range call.Operation().Input.Shape.Fields() {
		if stem, isValue := strings.CutSuffix(member, "Value"); isValue && call.Input[member] == nil && call.Input[stem+"Name"] != nil {
			return member
		}
	}
	document.Walk(call.Input, func(path string, value any) bool {
		if value == nil || value == "" {
			found = cmp.Or(found, strings.TrimPrefix(path, "."))
		}
		return true
	})
	return found
}

func (f *Forwarder) send(ctx context.Context, call *wire.Request, region string) (wire.Reply, error) {
	request, err := call.Readdress(ctx, f.url, region, cloud.StandInKeys)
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

func notImplemented(call *wire.Request, format string, args ...any) wire.Reply {
	return call.ErrorReply(cloud.Lacks(format, args...))
}
