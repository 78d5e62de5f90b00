package account

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// elbVersion tells ELBv2 from Classic Load Balancing, which shares its endpoint and several
// action names but finds its resources by name.
const elbVersion = "2015-12-01"

// writes are those whose effects end with the run's load balancers and target groups.
var writes = []string{
	"AddListenerCertificates", "AddTags",
	"CreateListener", "CreateLoadBalancer", "CreateRule", "CreateTargetGroup",
	"DeleteListener", "DeleteLoadBalancer", "DeleteRule", "DeleteTargetGroup", "DeregisterTargets",
	"ModifyListener", "ModifyListenerAttributes", "ModifyLoadBalancerAttributes", "ModifyRule",
	"ModifyTargetGroup", "ModifyTargetGroupAttributes",
	"RegisterTargets", "RemoveListenerCertificates", "RemoveTags",
	"SetIpAddressType", "SetRulePriorities", "SetSecurityGroups", "SetSubnets",
}

// scope holds the rules for a write that need no call to AWS.
type scope struct {
	tag     string
	network cloud.Network
	// sharedVPC means that the VPC has other users, whose addresses must not become targets.
	sharedVPC  bool
	anyNetwork bool
}

func (a *Account) scope() scope {
	return scope{a.run.tag(), *a.network.Load(), len(a.options.Subnets) > 0, a.options.AnyNetwork}
}

// check refuses a write that is out of scope whoever owns the ELBv2 resources that it names.
func (s scope) check(r request) error {
	action := r.action()
	if !slices.Contains(writes, action) {
		return deny("%q is not among the writes that a run may make in an account", action)
	}
	for _, p := range r.params() {
		switch {
		case p.path == "tagkeys" && p.value == tagKey:
			return deny("the tag %s cannot be removed: clean-up finds the run's resources by it", tagKey)
		case p.path == "tags.key" && p.value == tagKey && r.valueFor(p) != s.tag:
			return deny("the tag %s must be %s: clean-up finds the run's resources by it", tagKey, s.tag)
		case s.anyNetwork || p.value == "":
		case p.path == "attributes.key" && strings.HasSuffix(p.value, ".s3.bucket") && r.valueFor(p) != "":
			return deny("%s would write to the bucket %s, which this run did not create", action, r.valueFor(p))
		case !s.mayUse(p):
			return deny("%s has %s=%s, which is not part of this run's network", action, p.name, p.value)
		}
	}
	if !createsRoot(action) && len(r.resources()) == 0 {
		return deny("%s names no ELBv2 resource by its ARN", action)
	}
	return nil
}

// mayUse judges a parameter that refers to something outside ELBv2, and passes all others.
func (s scope) mayUse(p param) bool {
	if p.isARN() {
		return resource(p.value).inELB() || slices.Contains(s.network.Certificates, p.value)
	}
	if p.path == "targets.id" {
		_, err := netip.ParseAddr(p.value)
		return err == nil && (!s.sharedVPC || slices.Contains(s.network.Addresses, p.value))
	}
	switch p.field() {
	case "vpcid":
		return p.value == s.network.VPC
	case "subnets", "subnetid":
		return slices.Contains(s.network.Subnets, p.value)
	case "securitygroups":
		return slices.Contains(s.network.SecurityGroups, p.value)
	case "allocationid", "customerownedipv4pool", "ipv4ipampoolid":
		return false
	}
	return true
}

// createsRoot reports whether action makes a resource that has no parent to go with.
func createsRoot(action string) bool {
	return action == "CreateLoadBalancer" || action == "CreateTargetGroup"
}

func deny(format string, args ...any) error {
	refusal := wire.Errorf("AccessDenied", "ackdrift: "+format, args...)
	refusal.Status = http.StatusForbidden
	return refusal
}
