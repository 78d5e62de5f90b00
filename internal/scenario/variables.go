package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Variable is what stands between ${ and }.
type Variable struct {
	// Fixture is set for ${FIXTURE.…}, whose Name is then "name", "arn" or Status.
	Fixture *Fixture
	Name    string
	// path is that of a status field, as in status.vpcID.
	path string
}

// Placeholder gives a variable as a file writes it.
func Placeholder(name string) string { return "${" + name + "}" }

// VariableName is the reverse of Placeholder. It also takes a $VARIABLE, as ACK's own manifests have them.
func VariableName(placeholder string) string { return strings.Trim(placeholder, "${}") }

// Status is the Name of ${self.status.…} and ${FIXTURE.status.…}. In gives their values.
const Status = "self.status"

// In returns the value of a Status variable in a custom resource.
func (v Variable) In(object *unstructured.Unstructured) (string, error) {
	text, single := document.At(object.Object, v.path).Scalar()
	if !single {
		return "", fmt.Errorf("the controller has set no %s on %s/%s", v.path, object.GetKind(), object.GetName())
	}
	return text, nil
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
	// CIDREnd is the last two numbers and the length of a small range of addresses, as in 10.0.${cidrEnd}.
	CIDREnd = "cidrEnd"
	SelfARN = "self.arn"
)

var (
	builtinVariables = slices.AppendSeq([]string{Name, Port, Port2, Port3, Priority, Priority2, Priority3, CIDREnd, SelfARN}, maps.Keys(NetworkVariables(cloud.Network{})))
	// $${ stands for a literal ${.
	variablePattern = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
)

// text expands the variables in a scalar.
func (t Template) text(n *yamltree.Node, vars Variables) (string, error) {
	if !strings.Contains(n.Text, "${") {
		return n.Text, nil
	}
	var failure error
	text := variablePattern.ReplaceAllStringFunc(n.Text, func(match string) (value string) {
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
	owner, attribute, _ := strings.Cut(name, ".")
	inStatus := strings.HasPrefix(attribute, "status.")
	switch {
	case !closed:
		return Variable{}, fmt.Errorf("%q has no closing brace; write $${ for a literal ${", match)
	case slices.Contains(builtinVariables, name) || slices.Contains(t.lookups, name):
		return Variable{Name: name}, nil
	case owner == "self" && inStatus:
		return Variable{Name: Status, path: attribute}, nil
	case strings.Contains(name, ":"): // such as ${aws:username} in a policy
		return Variable{}, fmt.Errorf("unknown variable %s; if it is meant for AWS, write $%[1]s", match)
	case owner == "self":
		return Variable{}, fmt.Errorf("unknown variable %s; the resource has ${name}, ${self.arn} and ${self.status.FIELD}", match)
	case owner == "network" || attribute == "":
		return Variable{}, fmt.Errorf("unknown variable %s; %s", match, yamltree.Suggest(name, slices.Concat(builtinVariables, t.lookups)))
	case t.fixtures[owner] == nil:
		return Variable{}, fmt.Errorf("unknown fixture %q in %s; %s", owner, match, yamltree.Suggest(owner, t.fixtures.names()))
	case inStatus:
		return Variable{Fixture: t.fixtures[owner].fixture, Name: Status, path: attribute}, nil
	case attribute != Name && attribute != "arn":
		return Variable{}, fmt.Errorf("unknown variable %s; a fixture has a name, an arn and status.FIELD", match)
	}
	return Variable{Fixture: t.fixtures[owner].fixture, Name: attribute}, nil
}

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
	numbered("securityGroup", 3, network.SecurityGroups)
	numbered("address", 16, network.Addresses)
	numbered("certificate", 3, network.Certificates)
	numbered("ipv6Address", 4, network.IPv6Addresses)
	numbered("elasticAddress", 3, network.ElasticAddresses)
	numbered("instance", 3, network.Instances)
	numbered("function", 3, network.Functions)
	numbered("trustStore", 2, network.TrustStores)
	numbered("bucket", 3, network.Buckets)
	numbered("key", 3, network.Keys)
	for sort, arns := range map[string][]string{"role": network.Roles, "topic": network.Topics, "queue": network.Queues, "logGroup": network.LogGroups} {
		numbered(sort, 3, arns)
		var names []string
		for _, arn := range arns {
			arn = strings.TrimSuffix(arn, ":*")
			names = append(names, arn[strings.LastIndexAny(arn, ":/")+1:])
		}
		numbered(sort+"Name", 3, names)
	}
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
	case "role", "roleName", "bucket", "key", "topic", "topicName", "queue", "queueName", "logGroup", "logGroupName":
		return fmt.Sprintf("needs ${%s}, which the tester creates only in moto, the store or another stand-in; write one of your own in its place", variable)
	default:
		return fmt.Sprintf("needs ${%s}, which this AWS back end lacks; the emulator has it", variable)
	}
}
