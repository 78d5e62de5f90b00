package values

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Sibling returns the controller's own kind that a field refers to, and the attribute of a fixture that it takes.
func (source *Source) Sibling(kind, field string) (sibling, attribute string) {
	to, declared := source.Kinds[kind].Reference(field)
	if !declared {
		to = source.guessReference(kind, field)
	}
	described, known := source.Kinds[to.Kind]
	if !known || to.Service != "" && to.Service != source.Service.Name {
		return "", ""
	}
	if strings.HasPrefix(to.Path, "Spec.") {
		return to.Kind, "name"
	}
	if name, _ := described.Status.Find(strings.TrimPrefix(to.Path, "Status.")); name != "" {
		return to.Kind, "status." + name
	}
	return to.Kind, "arn"
}

// guessReference takes a field such as topicARN or vpcID for a reference, if the controller has that kind.
func (source *Source) guessReference(kind, field string) ack.Reference {
	name := strings.TrimSuffix(strings.ToLower(field), "s")
	for _, other := range slices.Sorted(maps.Keys(source.Kinds)) {
		stem := strings.ToLower(other)
		switch {
		case other == kind:
		case strings.HasSuffix(name, stem+"arn"):
			return ack.Reference{Kind: other}
		case strings.HasSuffix(name, stem+"name"):
			return ack.Reference{Kind: other, Path: "Spec.Name"}
		case strings.HasSuffix(name, stem+"id"):
			status := source.Kinds[other].Status.Fields()
			i := slices.IndexFunc(status, func(f string) bool { return strings.EqualFold(f, stem+"id") || f == "id" })
			if i >= 0 {
				return ack.Reference{Kind: other, Path: "Status." + status[i]}
			}
		}
	}
	return ack.Reference{}
}

// networkNames lead from the end of a field's name to the run's own things of that sort.
var networkNames = []struct {
	ending   *regexp.Regexp
	variable string
}{
	{endingIn("role-name"), "roleName"},
	{endingIn("role"), "role"},
	{endingIn("(kms|kms-master|kms-encryption|customer-managed|target)-key(-identifier)?"), "key"},
	{endingIn("bucket(-name)?"), "bucket"},
	{endingIn("topic-name"), "topicName"},
	{endingIn("topic"), "topic"},
	{endingIn("queue-name"), "queueName"},
	{endingIn("queue"), "queue"},
	{endingIn("log-group-name"), "logGroupName"},
	{endingIn("log-group"), "logGroup"},
	{endingIn("subnet"), "subnet"},
	{endingIn("security-group"), "securityGroup"},
	{endingIn("vpc"), "vpc"},
	{endingIn("certificate"), "certificate"},
	{endingIn("trust-store"), "trustStore"},
	{endingIn("function"), "function"},
	{endingIn("instance"), "instance"},
	{endingIn("ip"), "address"},
}

// endingIn matches a name in kebab case that ends in a noun, or in its plural, its id or its ARN.
func endingIn(noun string) *regexp.Regexp {
	return regexp.MustCompile(`(^|-)` + noun + `(s|-ids?|-arns?)?-?\d*$`)
}

var networkVariable = regexp.MustCompile(`^\$\{network\.([A-Za-z0-9]*?)\d*\}$`)

// Related returns the fixtures or the parts of the run's network that a member can refer to.
func (s Member) Related(current string) Group {
	sibling, attribute := s.source.Sibling(s.Kind, s.Name)
	if s.source.hasFixtures(sibling) {
		return FixtureValues(sibling, attribute)
	}
	if match := networkVariable.FindStringSubmatch(current); match != nil {
		return s.source.networkValues(match[1])
	}
	named := s.Name
	// generator.yaml says what a field refers to in another service, whatever the field is called.
	if to, declared := s.source.Kinds[s.Kind].Reference(s.Name); declared && to.Service != "" {
		named = strings.ToUpper(to.Service) + "-" + to.Kind
		if to.Path == "Spec.Name" && to.Kind != "Bucket" {
			named += "Name"
		}
	}
	if len(s.Enum()) > 0 {
		return nil
	}
	return s.asItTakes(s.source.networkValuesFor(named))
}

// networkValuesFor returns the run's things of the sort that a name ends in.
func (source *Source) networkValuesFor(name string) Group {
	for _, sort := range networkNames {
		if sort.ending.MatchString(ack.Kebab(name)) {
			return source.networkValues(sort.variable)
		}
	}
	return nil
}

// asItTakes returns some of the network's variables in the form that fits the member, or nil if none does.
func (s Member) asItTakes(variables Group) Group {
	var values Group
	for _, each := range variables {
		name := scenario.VariableName(document.Text(each))
		forms := []string{scenario.Placeholder(name), scenario.Placeholder(strings.TrimRight(name, "123") + "Name" + name[len(name)-1:])}
		if strings.HasPrefix(name, "network.bucket") && model.EndsInWord(s.Name, "arn", "arns") {
			forms = []string{"arn:aws:s3:::" + scenario.Placeholder(name)}
		}
		fits := func(form string) bool {
			text := os.Expand(form, func(name string) string { return s.source.Network[name] })
			return text != "" && s.shape.Check(text) == nil
		}
		if i := slices.IndexFunc(forms, fits); i >= 0 {
			values = append(values, forms[i])
		}
	}
	return values
}

// networkValues returns the run's things of a sort, such as "subnet".
func (source *Source) networkValues(sort string) Group {
	var values Group
	for _, suffix := range []string{"", "1", "2", "3"} {
		name := "network." + sort + suffix
		if source.Network[name] != "" {
			values = append(values, scenario.Placeholder(name))
		}
	}
	return values
}

// SecretFixture is the one Secret that every reference to a secret is pointed at. A manifest's own
// secrets are never read, so they cannot reach the artifacts.
const SecretFixture = "a-secret"

// SecretReference is the value of a member that names a key of a Secret.
func SecretReference() document.Object {
	return document.Object{"name": scenario.Placeholder(SecretFixture + ".name"), "key": "value"}
}

// FixtureValues gives one attribute, such as "arn", of each of a kind's three fixtures.
func FixtureValues(kind, attribute string) Group {
	return forEachRole(scenario.Placeholder(ack.Kebab(kind) + "NUMBER." + attribute))
}
