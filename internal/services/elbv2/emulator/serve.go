package emulator

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/query"
)

const (
	elbVersion = "2015-12-01"
	stsVersion = "2011-06-15"
)

var namespaces = map[string]string{
	elbVersion: "http://elasticloadbalancing.amazonaws.com/doc/" + elbVersion + "/",
	stsVersion: "https://sts.amazonaws.com/doc/" + stsVersion + "/",
}

// operation writes the reply to a request, or returns the refusal.
type operation func(e *Emulator, w http.ResponseWriter, form url.Values) error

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
	locked := func(e *Emulator, in *In) (*Out, error) {
		e.mu.Lock()
		defer e.mu.Unlock()
		return method(e, in)
	}
	return func(e *Emulator, w http.ResponseWriter, form url.Values) error {
		var in In
		if err := query.DecodeForm(form, &in); err != nil {
			return err
		}
		out, err := locked(e, &in)
		if err != nil {
			return err
		}
		query.WriteReply(w, namespaces[form.Get("Version")], form.Get("Action"), out)
		return nil
	}
}

// ServeHTTP answers a call in the Query protocol. It does not check signatures.
func (e *Emulator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := e.serve(w, r)
	if err == nil {
		return
	}
	refusal, ok := errors.AsType[*wire.Error](err)
	if !ok {
		refusal = &wire.Error{Status: http.StatusInternalServerError, Code: "InternalFailure", Message: err.Error()}
	}
	wire.MustLoad("elbv2").ErrorReply(refusal).Send(w)
}

func (e *Emulator) serve(w http.ResponseWriter, r *http.Request) error {
	if r.Method != http.MethodPost {
		return unimplemented("the HTTP method " + r.Method)
	}
	if err := r.ParseForm(); err != nil {
		return wire.Errorf("MalformedQueryString", "%v", err)
	}
	action, version := r.Form.Get("Action"), r.Form.Get("Version")
	if action == "" {
		return wire.Errorf("MissingAction", "The request must contain the parameter Action")
	}
	op := operations[version][action]
	if op == nil {
		return unimplemented(fmt.Sprintf("the operation %s of API version '%s'", action, version))
	}
	return op(e, w, r.Form)
}
