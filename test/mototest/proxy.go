package mototest

import (
	"encoding/xml"
	"io"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/service/sts/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

func (s *Server) proxy(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the caller has gone
	}
	signed := signatureOf(r)
	decoded := wire.MustLoad("elbv2").For(r).Identify(r, body)
	c := call{service: signed.service, target: r.Header.Get("X-Amz-Target"), body: string(body)}
	if refusal := s.admit(c, s.keys.verify(r, signed, body)); refusal != nil {
		decoded.ErrorReply(refusal).Send(w)
		return
	}
	answer, err := s.moto.lagging(c)
	if err == nil {
		err = s.adoptKeys(decoded, answer)
	}
	if err != nil {
		decoded.ErrorReply(&wire.Error{Status: http.StatusInternalServerError, Code: "InternalFailure", Message: "mototest: " + err.Error()}).Send(w)
		return
	}
	s.corrections.Apply(decoded, answer).Send(w)
}

// admit returns the refusal that c gets, given the verdict on its signature, or nil.
func (s *Server) admit(c call, unsigned *wire.Error) *wire.Error {
	s.mu.Lock()
	expired := unsigned != nil && unsigned.Code == "ExpiredToken"
	throttled := unsigned == nil && s.random.Float64() < s.faults.Throttle
	if expired {
		s.counts.Expired++
	}
	if throttled {
		s.counts.Throttled++
	}
	s.mu.Unlock()

	switch {
	case expired && c.service == "ec2":
		return wire.Errorf("RequestExpired", "Request has expired.")
	case unsigned != nil:
		return unsigned
	case throttled && c.service == "ec2":
		return &wire.Error{Status: http.StatusServiceUnavailable, Code: "RequestLimitExceeded", Message: "Request limit exceeded."}
	case throttled:
		return wire.Errorf("Throttling", "Rate exceeded")
	case s.faults.Fail != nil:
		return s.faults.Fail(c.action())
	}
	return nil
}

// adoptKeys accepts the keys in the reply to an AssumeRole.
func (s *Server) adoptKeys(call *wire.Request, reply wire.Reply) error {
	if call.Action != "AssumeRole" || reply.Failed() {
		return nil
	}
	var result struct {
		Credentials types.Credentials `xml:"AssumeRoleResult>Credentials"`
	}
	if err := xml.Unmarshal(reply.Body, &result); err != nil {
		return err
	}
	s.keys.adopt(&result.Credentials)
	return nil
}
