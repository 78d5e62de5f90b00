package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

const networkPrefix = "network."

// NetworkVariables gives the value of each ${network.…}, or "" if the network lacks it.
func NetworkVariables(network cloud.Network) map[string]string {
	variables := map[string]string{
		networkPrefix + "vpc":            network.VPC,
		networkPrefix + "userPool":       network.UserPool,
		networkPrefix + "userPoolClient": network.UserPoolClient,
		networkPrefix + "userPoolDomain": network.UserPoolDomain,
	}
	numbered := func(name string, count int, values []string) {
		values = append(slices.Clone(values), make([]string, count)...)
		for i := range count {
			variables[fmt.Sprintf("%s%s%d", networkPrefix, name, i+1)] = values[i]
		}
	}
	numbered("subnet", 3, network.Subnets)
	numbered("securityGroup", 2, network.SecurityGroups)
	numbered("address", 16, network.Addresses)
	numbered("certificate", 2, network.Certificates)
	numbered("ipv6Address", 4, network.IPv6Addresses)
	numbered("elasticAddress", 3, network.ElasticAddresses)
	numbered("instance", 3, network.Instances)
	numbered("function", 3, network.Functions)
	numbered("trustStore", 2, network.TrustStores)
	if !network.IPv6 {
		network.Subnets = nil
	}
	numbered("dualStackSubnet", 3, network.Subnets)
	return variables
}

// NetworkLacks says why a spec that uses the variable is skipped, and what would supply it.
func NetworkLacks(variable string) string {
	switch strings.TrimRight(strings.TrimPrefix(variable, networkPrefix), "0123456789") {
	case "certificate":
		return fmt.Sprintf("needs ${%s}; name two certificates with --aws-certificate-arns", variable)
	case "subnet", "dualStackSubnet", "address":
		return fmt.Sprintf("needs ${%s}, which the run's network lacks; see --aws-subnets", variable)
	default:
		return fmt.Sprintf("needs ${%s}, which this AWS back end lacks; the emulator has it", variable)
	}
}
