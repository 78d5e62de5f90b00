package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// Variable is what stands between ${ and }.
type Variable struct {
	// Fixture is set for ${FIXTURE.name} and ${FIXTURE.arn}, whose Name is then "name" or "arn".
	Fixture *Fixture
	Name    string
}

// Variables gives each variable its value.
type Variables func(Variable) (string, error)

// maxVariableBytes bounds one rendering. A file's own text is bounded when it is read, but a value comes from outside.
const maxVariableBytes = 4 << 20

// limited returns variables that fail once their values add up to maxVariableBytes.
func (vars Variables) limited() Variables {
	total := 0
	return func(v Variable) (string, error) {
		value, err := vars(v)
		total += len(value)
		if total > maxVariableBytes {
			return "", fmt.Errorf("the variables here expand to more than the limit of %d MiB", maxVariableBytes>>20)
		}
		return value, err
	}
}

// The variables that differ between a resource and its control.
const (
	Name      = "name"
	Port      = "port"
	Port2     = "port2"
	Port3     = "port3"
	Priority  = "priority"
	Priority2 = "priority2"
	Priority3 = "priority3"
	SelfARN   = "self.arn"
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

var (
	builtinVariables = slices.AppendSeq([]string{Name, Port, Port2, Port3, Priority, Priority2, Priority3, SelfARN}, maps.Keys(NetworkVariables(cloud.Network{})))
	// $${ stands for a literal ${.
	reference = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
)

// text expands the variables in a scalar.
func (t Template) text(n *yamltree.Node, vars Variables) (string, error) {
	if !strings.Contains(n.Text, "${") {
		return n.Text, nil
	}
	var failure error
	text := reference.ReplaceAllStringFunc(n.Text, func(match string) (value string) {
		if match == "$${" || failure != nil {
			return "${"
		}
		variable, err := t.variable(match)
		if err == nil {
			value, err = vars(variable)
		}
		if err != nil {
			failure = n.Errorf("%w", err)
		}
		return value
	})
	return text, failure
}

func (t Template) variable(match string) (Variable, error) {
	name, closed := strings.CutSuffix(match[len("${"):], "}")
	fixture, attribute, _ := strings.Cut(name, ".")
	switch {
	case !closed:
		return Variable{}, fmt.Errorf("%q has no closing brace; write $${ for a literal ${", match)
	case slices.Contains(builtinVariables, name):
		return Variable{Name: name}, nil
	case fixture == "self" || fixture == "network" || attribute == "":
		return Variable{}, fmt.Errorf("unknown variable %s; %s", match, yamltree.Suggest(name, builtinVariables))
	case t.fixtures[fixture] == nil:
		return Variable{}, fmt.Errorf("unknown fixture %q in %s; %s", fixture, match, yamltree.Suggest(fixture, t.fixtures.names()))
	case attribute != "name" && attribute != "arn":
		return Variable{}, fmt.Errorf("unknown variable %s; a fixture has a name and an arn", match)
	}
	return Variable{Fixture: t.fixtures[fixture].fixture, Name: attribute}, nil
}
