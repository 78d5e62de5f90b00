package mototest

import (
	"bytes"
	"io"
	"net/http"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/aws/query"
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
	got, err := s.moto.lagging(c)
	if err == nil {
		got.body, err = s.amend(c, got)
	}
	if err != nil {
		decoded.ErrorReply(&wire.Error{Status: http.StatusInternalServerError, Code: "InternalFailure", Message: "mototest: " + err.Error()}).Send(w)
		return
	}
	w.Header().Set("Content-Type", got.contentType)
	w.WriteHeader(got.status)
	_, _ = w.Write(got.body) // it fails only when the caller has gone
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

// amend makes a reply of moto's more like AWS's.
func (s *Server) amend(c call, got reply) ([]byte, error) {
	if got.status != http.StatusOK {
		return got.body, nil
	}
	switch c.action() {
	case "AssumeRole":
		var out sts.AssumeRoleOutput
		if err := query.DecodeReply(got.body, &out); err != nil {
			return nil, err
		}
		s.keys.adopt(out.Credentials)
	case "CreateLoadBalancer", "DescribeLoadBalancers":
		// Without this element the controller never reports a LoadBalancer as synced.
		const after = "</LoadBalancerName>"
		return bytes.ReplaceAll(got.body, []byte(after), []byte(after+"<EnablePrefixForIpv6SourceNat>off</EnablePrefixForIpv6SourceNat>")), nil
	case "CreateSubnet", "DescribeSubnets":
		return pythonState.ReplaceAll(got.body, []byte("<state>$1</state>")), nil
	}
	return got.body, nil
}

// moto gives the state of a subnet's IPv6 block as a Python dictionary.
var pythonState = regexp.MustCompile(`<state>\{'State': '(\w+)'\}</state>`)
