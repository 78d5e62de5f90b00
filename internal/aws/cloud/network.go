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
}
