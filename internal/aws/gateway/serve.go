package gateway

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/report"
)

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
	if token := assumedToken(request); token != "" && caller == Controller {
		g.assumeRole(token).Send(w)
		return
	}

	call := newCall(caller, request)
	g.hideIn(call, request.Operation()) // A stand-in may log the secrets before it answers.
	subject := g.subjectOf(call, r.Header)
	call.StandIn = g.backendOf(subject, r.Header)
	r.Header.Del(tokenHeader) // The token means nothing to the back end.
	if subject != nil {
		subject.delay(r.Context(), call)
	}
	if r.Context().Err() != nil {
		// The caller has left, or the gateway is closing. Returning would send an empty reply, which looks like a success.
		panic(http.ErrAbortHandler)
	}
	if subject != nil {
		call.Injected = subject.takeFault(call)
	}

	call.Start = time.Now()
	var reply wire.Reply
	if habit := g.habitFor(call, subject); habit != nil {
		reply = g.answerByHabit(habit, r, request, call)
	} else {
		reply = g.answer(r, request, call)
	}
	call.End = time.Now()
	g.readReply(call, request, reply)
	g.hideInRefusal(call, subject)
	// The call is recorded before the reply is sent, so that whoever sees its effect also finds it.
	g.record(call, subject)
	if call.Injected == report.ReplyLost {
		loseReply(w)
		return
	}
	reply.Send(w)
}

// backendOf names the back end for a call in a run that has several, or returns "" for the first. The subject may be nil.
func (g *Gateway) backendOf(subject *Subject, header http.Header) string {
	switch {
	case len(g.opts.Others) == 0:
		return ""
	case subject != nil:
		return subject.backend
	case header.Get(tokenHeader) != "":
		// A token still says where a call belongs when its subject has gone, or the call is about another.
		_, backend, _ := strings.Cut(header.Get(tokenHeader), ".")
		return backend
	}
	// A call that names no resource comes from one of those that are being reconciled.
	g.mu.Lock()
	defer g.mu.Unlock()
	var backends []string
	match := kindInUserAgent.FindStringSubmatch(header.Get("User-Agent"))
	for _, s := range g.subjects {
		if s.profile.reconciling && (match == nil || s.profile.kind.String() == match[1]) {
			backends = append(backends, s.backend)
		}
	}
	if backends = slices.Compact(backends); len(backends) == 1 {
		return backends[0]
	}
	return ""
}

// answer returns the back end's reply, or the gateway's refusal.
func (g *Gateway) answer(r *http.Request, request *wire.Request, call *Call) wire.Reply {
	if call.Injected == report.CallRefused {
		return request.ErrorReply(forbidden("AccessDenied", "ackdrift refused this call on purpose"))
	}
	if refusal := g.authorize(request); refusal != nil {
		return request.ErrorReply(refusal)
	}
	if other := g.opts.Others[call.StandIn]; other != nil {
		return callBackend(other, r, request)
	}
	return callBackend(g.opts.Backend, r, request)
}

// callBackend turns a panic into an error reply. The HTTP server would only close the connection, so the
// call would be missing from the journal, and the controller would be blamed for not having made it.
func callBackend(backend http.Handler, r *http.Request, request *wire.Request) (reply wire.Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			message := fmt.Sprintf("ackdrift: the back end panicked, which is a bug in the tester: %v", cause)
			reply = request.ErrorReply(&wire.Error{Status: http.StatusInternalServerError, Code: "InternalFailure", Message: message})
		}
	}()
	recorder := httptest.NewRecorder()
	backend.ServeHTTP(recorder, r)
	return wire.Reply{Status: recorder.Code, Header: recorder.Header(), Body: recorder.Body.Bytes()}
}

// authorize lets through the service and GetCallerIdentity. It refuses a call that the back end
// might read in another way than the journal does, but not one that is merely new to the model.
func (g *Gateway) authorize(request *wire.Request) *wire.Error {
	own, called := g.codec.Service().Metadata.SigningName, request.Service().Metadata.SigningName
	isIdentity := called == "sts" && request.Action == "GetCallerIdentity"
	isOtherService := called != own && !isIdentity
	switch {
	case isOtherService && g.opts.AnyService:
		return nil
	case isOtherService:
		return forbidden("AccessDenied", "the gateway serves only %s and sts:GetCallerIdentity, not %s:%s", own, called, request.Action)
	case errors.Is(request.Err, wire.ErrAmbiguous):
		return wire.Errorf("InvalidRequest", "%v", request.Err)
	}
	return nil
}
