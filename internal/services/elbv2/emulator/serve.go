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
type operation func(call *wire.Request) (output any, err error)

// operationTable is keyed by API version, then by action.
func (e *Emulator) operationTable() map[string]map[string]operation {
	return map[string]map[string]operation{
		stsVersion: {"GetCallerIdentity": handle(e.getCallerIdentity)},
		elbVersion: {
			"AddListenerCertificates":        handleOn("ListenerArn", e.listeners.withARN, e.addListenerCertificates),
			"AddTags":                        handle(e.addTags),
			"CreateListener":                 handleOn("LoadBalancerArn", e.balancers.withARN, e.createListener),
			"CreateLoadBalancer":             handle(e.createLoadBalancer),
			"CreateRule":                     handleOn("ListenerArn", e.listeners.withARN, e.createRule),
			"CreateTargetGroup":              handle(e.createTargetGroup),
			"CreateTrustStore":               handle(e.createTrustStore),
			"DeleteListener":                 handleOn("ListenerArn", e.listeners.withARN, e.deleteListener),
			"DeleteLoadBalancer":             handle(e.deleteLoadBalancer),
			"DeleteRule":                     handleOn("RuleArn", e.ownRule, e.deleteRule),
			"DeleteTargetGroup":              handle(e.deleteTargetGroup),
			"DeleteTrustStore":               handleOn("TrustStoreArn", e.trustStores.withARN, e.deleteTrustStore),
			"DeregisterTargets":              handleOn("TargetGroupArn", e.groups.withARN, e.deregisterTargets),
			"DescribeAccountLimits":          handle(e.describeAccountLimits),
			"DescribeListenerAttributes":     handleOn("ListenerArn", e.listeners.withARN, e.describeListenerAttributes),
			"DescribeListenerCertificates":   handleOn("ListenerArn", e.listeners.withARN, e.describeListenerCertificates),
			"DescribeListeners":              handle(e.describeListeners),
			"DescribeLoadBalancerAttributes": handleOn("LoadBalancerArn", e.balancers.withARN, e.describeLoadBalancerAttributes),
			"DescribeLoadBalancers":          handle(e.describeLoadBalancers),
			"DescribeRules":                  handle(e.describeRules),
			"DescribeSSLPolicies":            handle(e.describeSSLPolicies),
			"DescribeTags":                   handle(e.describeTags),
			"DescribeTargetGroupAttributes":  handleOn("TargetGroupArn", e.groups.withARN, e.describeTargetGroupAttributes),
			"DescribeTargetGroups":           handle(e.describeTargetGroups),
			"DescribeTargetHealth":           handleOn("TargetGroupArn", e.groups.withARN, e.describeTargetHealth),
			"DescribeTrustStoreAssociations": handleOn("TrustStoreArn", e.trustStores.withARN, e.describeTrustStoreAssociations),
			"DescribeTrustStoreRevocations":  handleOn("TrustStoreArn", e.trustStores.withARN, e.describeTrustStoreRevocations),
			"DescribeTrustStores":            handle(e.describeTrustStores),
			"ModifyListener":                 handleOn("ListenerArn", e.listeners.withARN, e.modifyListener),
			"ModifyListenerAttributes":       handleOn("ListenerArn", e.listeners.withARN, e.modifyListenerAttributes),
			"ModifyLoadBalancerAttributes":   handleOn("LoadBalancerArn", e.balancers.withARN, e.modifyLoadBalancerAttributes),
			"ModifyRule":                     handleOn("RuleArn", e.ownRule, e.modifyRule),
			"ModifyTargetGroup":              handleOn("TargetGroupArn", e.groups.withARN, e.modifyTargetGroup),
			"ModifyTargetGroupAttributes":    handleOn("TargetGroupArn", e.groups.withARN, e.modifyTargetGroupAttributes),
			"ModifyTrustStore":               handleOn("TrustStoreArn", e.trustStores.withARN, e.modifyTrustStore),
			"RegisterTargets":                handleOn("TargetGroupArn", e.groups.withARN, e.registerTargets),
			"RemoveListenerCertificates":     handleOn("ListenerArn", e.listeners.withARN, e.removeListenerCertificates),
			"RemoveTags":                     handle(e.removeTags),
			"SetIpAddressType":               handleOn("LoadBalancerArn", e.activeBalancer, e.setIPAddressType),
			"SetRulePriorities":              handle(e.setRulePriorities),
			"SetSecurityGroups":              handleOn("LoadBalancerArn", e.activeBalancer, e.setSecurityGroups),
			"SetSubnets":                     handleOn("LoadBalancerArn", e.activeBalancer, e.setSubnets),
		},
	}
}

// Supports reports whether the emulator implements an operation of ELBv2.
func Supports(operation string) bool {
	return new(Emulator).operationTable()[elbVersion][operation] != nil
}

// handle gives method its input. A method runs under the lock, owns its input, and checks all of it
// before it changes anything, so a refused call has no effect.
func handle[In, Out any](method func(*In) (*Out, error)) operation {
	return func(call *wire.Request) (any, error) {
		var in In
		if err := fill(&in, call); err != nil {
			return nil, err
		}
		return method(&in)
	}
}

// handleOn is handle for a method that acts on one resource, whose ARN is in a member of the input.
func handleOn[T, In, Out any](member string, find func(arn string) (T, error), method func(T, *In) (*Out, error)) operation {
	return func(call *wire.Request) (any, error) {
		return handle(func(in *In) (*Out, error) {
			arn, _ := call.Input[member].(string)
			item, err := find(arn)
			if err != nil {
				return nil, err
			}
			return method(item, in)
		})(call)
	}
}

func (e *Emulator) run(op operation, call *wire.Request) (any, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return op(call)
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
	text, _ := json.Marshal(call.Input) // an input has only JSON's own types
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
	op := e.operations[version][call.Action]
	if op == nil && call.Invalid != nil {
		return wire.Reply{}, call.Invalid
	}
	if op == nil {
		return wire.Reply{}, unimplemented(fmt.Sprintf("the operation %s of API version '%s'", call.Action, version))
	}
	output, err := e.run(op, call)
	if err != nil {
		return wire.Reply{}, err
	}
	return wire.QueryReply(namespaces[version], call.Action, output), nil
}
