// Package cloud holds what the gateway and its back ends share.
package cloud

// Network is what scenarios need in an account before any custom resource exists.
// A back end leaves out what it cannot supply, and scenarios that use it are skipped.
type Network struct {
	VPC string
	// Subnets are in different zones; scenarios use up to three.
	Subnets []string
	// IPv6 says whether all of Subnets are dual-stack.
	IPv6 bool
	// SecurityGroups belong to VPC; scenarios use up to two.
	SecurityGroups []string
	// Addresses are private IPv4 addresses in Subnets, usable as targets; scenarios use up to sixteen.
	Addresses []string
	// Certificates are ACM ARNs; scenarios use up to two.
	Certificates []string

	// Only the emulator supplies the rest.

	// IPv6Addresses are in Subnets, usable as targets; scenarios use up to four.
	IPv6Addresses []string
	// ElasticAddresses are allocation ids; scenarios use up to three.
	ElasticAddresses []string
	// Instances are the ids of running EC2 instances in VPC; scenarios use up to three.
	Instances []string
	// Functions are the ARNs of Lambda functions that a load balancer may invoke; scenarios use up to three.
	Functions []string
	// TrustStores are ARNs for mutual TLS; scenarios use up to two.
	TrustStores []string
	// UserPool is the ARN of a Cognito user pool, which has this client id and this domain.
	UserPool, UserPoolClient, UserPoolDomain string
}
