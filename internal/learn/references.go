package learn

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

// sibling returns the controller's own kind that a field refers to, and the attribute of a fixture that it takes.
func (in *Input) sibling(kind, field string) (sibling, attribute string) {
	to, declared := in.Kinds[kind].Reference(field)
	if !declared {
		to = in.guessReference(kind, field)
	}
	described, known := in.Kinds[to.Kind]
	if !known || to.Service != "" && to.Service != in.Service.Name {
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
func (in *Input) guessReference(kind, field string) ack.Reference {
	name := strings.TrimSuffix(strings.ToLower(field), "s")
	for _, other := range slices.Sorted(maps.Keys(in.Kinds)) {
		stem := strings.ToLower(other)
		switch {
		case other == kind:
		case strings.HasSuffix(name, stem+"arn"):
			return ack.Reference{Kind: other}
		case strings.HasSuffix(name, stem+"name"):
			return ack.Reference{Kind: other, Path: "Spec.Name"}
		case strings.HasSuffix(name, stem+"id"):
			status := in.Kinds[other].Status.Fields()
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

// relatedValues returns the fixtures or the parts of the run's network that a member can refer to.
func (l *learner) relatedValues(s specMember, current string) valueGroup {
	sibling, attribute := l.sibling(s.kind, s.name)
	if l.hasManifest(sibling) {
		return fixtureValues(sibling, attribute)
	}
	if match := networkVariable.FindStringSubmatch(current); match != nil {
		return l.networkValues(match[1])
	}
	named := s.name
	// generator.yaml says what a field refers to in another service, whatever the field is called.
	if to, declared := l.Kinds[s.kind].Reference(s.name); declared && to.Service != "" {
		named = strings.ToUpper(to.Service) + "-" + to.Kind
		if to.Path == "Spec.Name" && to.Kind != "Bucket" {
			named += "Name"
		}
	}
	if len(s.enum()) > 0 {
		return nil
	}
	return s.asItTakes(l.networkValuesFor(named), l.network)
}

// networkValuesFor returns the run's things of the sort that a name ends in.
func (l *learner) networkValuesFor(name string) valueGroup {
	for _, sort := range networkNames {
		if sort.ending.MatchString(ack.Kebab(name)) {
			return l.networkValues(sort.variable)
		}
	}
	return nil
}

// asItTakes returns some of the network's variables in the form that fits the member, or nil if none does.
func (s specMember) asItTakes(variables valueGroup, network map[string]string) valueGroup {
	var values valueGroup
	for _, each := range variables {
		name := scenario.VariableName(document.Text(each))
		forms := []string{scenario.Placeholder(name), scenario.Placeholder(strings.TrimRight(name, "123") + "Name" + name[len(name)-1:])}
		if strings.HasPrefix(name, "network.bucket") && model.EndsInWord(s.name, "arn", "arns") {
			forms = []string{"arn:aws:s3:::" + scenario.Placeholder(name)}
		}
		fits := func(form string) bool {
			text := os.Expand(form, func(name string) string { return network[name] })
			return text != "" && s.shape.Check(text) == nil
		}
		if i := slices.IndexFunc(forms, fits); i >= 0 {
			values = append(values, forms[i])
		}
	}
	return values
}

// networkValues returns the run's things of a sort, such as "subnet".
func (l *learner) networkValues(sort string) valueGroup {
	var values valueGroup
	for _, suffix := range []string{"", "1", "2", "3"} {
		name := "network." + sort + suffix
		if l.network[name] != "" {
			values = append(values, scenario.Placeholder(name))
		}
	}
	return values
}
