package learn

import (
	"regexp"

	"github.com/ackdrift/ackdrift/internal/ack"
)

// networkNames lead from the end of a field's name to the run's own things of that sort.
var networkNames = []struct {
	ending   *regexp.Regexp
	variable string
}{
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
	for _, name := range networkNames {
		if name.ending.MatchString(ack.Kebab(s.name)) {
			return l.networkValues(name.variable)
		}
	}
	return nil
}

// networkValues returns the run's things of a sort, such as "subnet".
func (l *learner) networkValues(sort string) valueGroup {
	var values valueGroup
	for _, suffix := range []string{"", "1", "2", "3"} {
		name := "network." + sort + suffix
		if l.network[name] != "" {
			values = append(values, variable(name))
		}
	}
	return values
}
