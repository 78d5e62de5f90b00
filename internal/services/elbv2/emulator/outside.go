package emulator

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

const (
	vpcID = "vpc-0a1b2c3d4e5f60001"
	// An application load balancer that names no security group gets the VPC's default one.
	defaultSecurityGroup = "sg-0a1b2c3d4e5f60000"
)

var securityGroups = []string{"sg-0a1b2c3d4e5f60001", "sg-0a1b2c3d4e5f60002"}

type subnet struct {
	id, zoneLetter string
	ipv4, ipv6     netip.Prefix
}

var subnets = []subnet{
	{"subnet-0a1b2c3d4e5f60001", "a", netip.MustParsePrefix("10.0.0.0/20"), netip.MustParsePrefix("2001:db8:0:1::/64")},
	{"subnet-0a1b2c3d4e5f60002", "b", netip.MustParsePrefix("10.0.16.0/20"), netip.MustParsePrefix("2001:db8:0:2::/64")},
	{"subnet-0a1b2c3d4e5f60003", "c", netip.MustParsePrefix("10.0.32.0/20"), netip.MustParsePrefix("2001:db8:0:3::/64")},
}

func (e *Emulator) zone(s subnet) string { return e.region + s.zoneLetter }

// identifier is the form of an id or an ARN whose owner the emulator cannot ask. Whatever has the
// form is taken to exist, so that a manifest from a real account works as it is.
type identifier struct {
	noun, errorCode string
	form            *regexp.Regexp
}

func arnForm(service, resource string) string {
	return `arn:aws[a-z-]*:` + service + `:[a-z0-9-]*:\d{12}:` + resource
}

func newIdentifier(noun, errorCode, form string) identifier {
	return identifier{noun, errorCode, regexp.MustCompile("^(" + form + ")$")}
}

var (
	allocationID   = newIdentifier("allocation ID", "AllocationIdNotFound", `eipalloc-[0-9a-f]{8,17}`)
	addressPoolID  = newIdentifier("customer-owned address pool", "ValidationError", `ipv4pool-coip-[a-zA-Z0-9]+`)
	instanceID     = newIdentifier("instance ID", "InvalidTarget", `i-[0-9a-f]{8,17}`)
	functionARN    = newIdentifier("Lambda function ARN", "ValidationError", arnForm("lambda", `function:[\w-]+(:[\w$-]+)?`))
	userPoolARN    = newIdentifier("user pool ARN", "ValidationError", arnForm("cognito-idp", `userpool/[\w-]+`))
	trustStoreARN  = newIdentifier("trust store ARN", "TrustStoreNotFound", arnForm("elasticloadbalancing", `truststore/[\w-]+/\w+`))
	certificateARN = newIdentifier("certificate ARN", "CertificateNotFound",
		arnForm("acm", `certificate/\w{8}(-\w{4}){3}-\w{12}`)+"|"+arnForm("iam", `server-certificate/\S+`))
)

func (i identifier) check(id string) error {
	if !i.form.MatchString(id) {
		return wire.Errorf(i.errorCode, "'%s' is not a valid %s", id, i.noun)
	}
	return nil
}

// checkGiven passes an omitted id.
func (i identifier) checkGiven(id *string) error {
	if id == nil {
		return nil
	}
	return i.check(*id)
}

// Network returns what exists in the account from the start. The addresses alternate between the
// first two subnets, because a target in a zone that its load balancer lacks gets no requests.
func (e *Emulator) Network() cloud.Network {
	arn := func(service string) string { return "arn:aws:" + service + ":" + e.region + ":" + account + ":" }
	n := cloud.Network{
		VPC:              vpcID,
		IPv6:             true,
		SecurityGroups:   slices.Clone(securityGroups),
		Certificates:     numbered(arn("acm")+"certificate/0a1b2c3d-0000-4000-8000-00000000000", 2),
		ElasticAddresses: numbered("eipalloc-0a1b2c3d4e5f6000", 3),
		Instances:        numbered("i-0a1b2c3d4e5f6000", 3),
		Functions:        numbered(arn("lambda")+"function:emulated-", 3),
		TrustStores:      slices.Clone(e.firstTrustStores),
		UserPool:         arn("cognito-idp") + "userpool/" + e.region + "_Emulated1",
		UserPoolClient:   "emulatedclient0a1b2c3d4e5f",
		UserPoolDomain:   "emulated",
	}
	for _, s := range subnets {
		n.Subnets = append(n.Subnets, s.id)
	}
	for i := range 16 {
		n.Addresses = append(n.Addresses, host(subnets[i%2].ipv4, 10+i))
	}
	for i := range 4 {
		n.IPv6Addresses = append(n.IPv6Addresses, host(subnets[i%2].ipv6, 10+i))
	}
	return n
}

func numbered(prefix string, count int) []string {
	var list []string
	for i := range count {
		list = append(list, fmt.Sprint(prefix, i+1))
	}
	return list
}

// host returns the address with the given number in block.
func host(block netip.Prefix, number int) string {
	address := block.Addr()
	for range number {
		address = address.Next()
	}
	return address.String()
}
