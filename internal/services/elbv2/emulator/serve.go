package emulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

const (
	elbVersion = "2015-12-01"
	stsVersion = "2011-06-15"
)

var namespaces = map[string]string{
	elbVersion: "http://elasticloadbalancing.amazonaws.com/doc/" + elbVersion + "/",
	stsVersion: "https://sts.amazonaws.com/doc/" + stsVersion + "/",
}

// operation returns the SDK's output struct for a call, or the refusal.
type operation func(e *Emulator, call *wire.Request) (output any, err error)

// operations is keyed by API version, then by action.
var operations = map[string]map[string]operation{
	stsVersion: {"GetCallerIdentity": handle((*Emulator).getCallerIdentity)},
	elbVersion: {
		"AddListenerCertificates":        handle((*Emulator).addListenerCertificates),
		"AddTags":                        handle((*Emulator).addTags),
		"CreateListener":                 handle((*Emulator).createListener),
		"CreateLoadBalancer":             handle((*Emulator).createLoadBalancer),
		"CreateRule":                     handle((*Emulator).createRule),
		"CreateTargetGroup":              handle((*Emulator).createTargetGroup),
		"CreateTrustStore":               handle((*Emulator).createTrustStore),
		"DeleteListener":                 handle((*Emulator).deleteListener),
		"DeleteLoadBalancer":             handle((*Emulator).deleteLoadBalancer),
		"DeleteRule":                     handle((*Emulator).deleteRule),
		"DeleteTargetGroup":              handle((*Emulator).deleteTargetGroup),
		"DeleteTrustStore":               handle((*Emulator).deleteTrustStore),
		"DeregisterTargets":              handle((*Emulator).deregisterTargets),
		"DescribeAccountLimits":          handle((*Emulator).describeAccountLimits),
		"DescribeListenerAttributes":     handle((*Emulator).describeListenerAttributes),
		"DescribeListenerCertificates":   handle((*Emulator).describeListenerCertificates),
		"DescribeListeners":              handle((*Emulator).describeListeners),
		"DescribeLoadBalancerAttributes": handle((*Emulator).describeLoadBalancerAttributes),
		"DescribeLoadBalancers":          handle((*Emulator).describeLoadBalancers),
		"DescribeRules":                  handle((*Emulator).describeRules),
		"DescribeSSLPolicies":            handle((*Emulator).describeSSLPolicies),
		"DescribeTags":                   handle((*Emulator).describeTags),
		"DescribeTargetGroupAttributes":  handle((*Emulator).describeTargetGroupAttributes),
		"DescribeTargetGroups":           handle((*Emulator).describeTargetGroups),
		"DescribeTargetHealth":           handle((*Emulator).describeTargetHealth),
		"DescribeTrustStoreAssociations": handle((*Emulator).describeTrustStoreAssociations),
		"DescribeTrustStoreRevocations":  handle((*Emulator).describeTrustStoreRevocations),
		"DescribeTrustStores":            handle((*Emulator).describeTrustStores),
		"ModifyListener":                 handle((*Emulator).modifyListener),
		"ModifyListenerAttributes":       handle((*Emulator).modifyListenerAttributes),
		"ModifyLoadBalancerAttributes":   handle((*Emulator).modifyLoadBalancerAttributes),
		"ModifyRule":                     handle((*Emulator).modifyRule),
		"ModifyTargetGroup":              handle((*Emulator).modifyTargetGroup),
		"ModifyTargetGroupAttributes":    handle((*Emulator).modifyTargetGroupAttributes),
		"ModifyTrustStore":               handle((*Emulator).modifyTrustStore),
		"RegisterTargets":                handle((*Emulator).registerTargets),
		"RemoveListenerCertificates":     handle((*Emulator).removeListenerCertificates),
		"RemoveTags":                     handle((*Emulator).removeTags),
		"SetIpAddressType":               handle((*Emulator).setIPAddressType),
		"SetRulePriorities":              handle((*Emulator).setRulePriorities),
		"SetSecurityGroups":              handle((*Emulator).setSecurityGroups),
		"SetSubnets":                     handle((*Emulator).setSubnets),
	},
}

// Supports reports whether the emulator implements an operation of ELBv2.
func Supports(operation string) bool { return operations[elbVersion][operation] != nil }

// handle runs method under the lock. A method owns its input, and checks all of it before it
// changes anything, so a refused call has no effect.
func handle[In, Out any](method func(*Emulator, *In) (*Out, error)) operation {
	return func(e *Emulator, call *wire.Request) (any, error) {
		var in In
		if err := fill(&in, call); err != nil {
			return nil, err
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		return method(e, &in)
	}
}

// fill copies a call's input to one of the SDK's input structs, whose fields have the names of the model's members.
func fill(in any, call *wire.Request) error {
	switch {
	case call.Invalid != nil:
		return call.Invalid
	case len(call.Unknown) > 0:
		return unimplemented("the parameter " + call.Unknown[0])
	case call.Err != nil:
		return invalid("%v", call.Err)
	}
	text, _ := json.Marshal(call.Input) // a Document has only JSON's own types
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(in)
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid("The parameter %s cannot have the value '%s'", misfit.Field, strings.TrimPrefix(misfit.Value, "number "))
	}
	if err != nil {
		return unimplemented("a parameter that is newer than its SDK: " + err.Error())
	}
	return nil
}

// ServeHTTP answers a call in the Query protocol. It does not check signatures.
func (e *Emulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, err := e.serve(w, r)
	if err != nil {
		refusal, ok := errors.AsType[*wire.Error](err)
		if !ok {
			refusal = &wire.Error{Status: http.StatusInternalServerError, Code: "InternalFailure", Message: err.Error()}
		}
		reply = wire.MustLoad("elbv2").ErrorReply(refusal)
	}
	reply.Send(w)
}

func (e *Emulator) serve(w http.ResponseWriter, r *http.Request) (wire.Reply, error) {
	if r.Method != http.MethodPost {
		return wire.Reply{}, unimplemented("the HTTP method " + r.Method)
	}
	body, refusal := wire.ReadBody(w, r)
	if refusal != nil {
		return wire.Reply{}, refusal
	}
	call := wire.MustLoad("elbv2").DecodeRequest(r, body)
	version := call.Form.Get("Version")
	if version == stsVersion {
		call = wire.MustLoad("sts").DecodeRequest(r, body)
	}
	op := operations[version][call.Action]
	if op == nil && call.Invalid != nil {
		return wire.Reply{}, call.Invalid
	}
	if op == nil {
		return wire.Reply{}, unimplemented(fmt.Sprintf("the operation %s of API version '%s'", call.Action, version))
	}
	output, err := op(e, call)
	if err != nil {
		return wire.Reply{}, err
	}
	return wire.QueryReply(namespaces[version], call.Action, output), nil
}
