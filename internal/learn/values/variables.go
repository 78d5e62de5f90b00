package values

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

var (
	scenarioVariable     = regexp.MustCompile(`^\$\{(name|port[23]?|priority[23]?|[a-z][a-z0-9-]*\.[A-Za-z0-9.]+)\}$`)
	exampleInDescription = regexp.MustCompile(`For example:\s+([\w.-]+\w)`)
)

// IsScenarioVariable reports whether a text is one variable that means something in a scenario. A manifest may use it too.
func IsScenarioVariable(text string) bool { return scenarioVariable.MatchString(text) }

// Guess returns values for a $VARIABLE. Its name often says more than the member's does, as in `id: $FUNCTION_ARN_1`.
// The spec's protocol, if it has one, says what sort of thing an endpoint is.
func (s Member) Guess(variable, protocol string) Group {
	name := strings.ToLower(variable)
	related := Member{source: s.source, Kind: s.Kind, Name: name, Schema: s.Schema, shape: s.shape}.Related("")
	example := exampleInDescription.FindStringSubmatch(s.Schema.Description)
	isText, arns := s.Schema.JSONType() == model.JSONString, forEachRole(arnForm(name))
	switch {
	case s.Name == "endpoint" && strings.HasPrefix(protocol, "email"):
		return forEachRole("WORD@example.com")
	case s.Name == "endpoint" && slices.Contains([]string{"sqs", "lambda"}, protocol):
		return forEachRole(arnForm(protocol))
	case s.source.Kinds[s.Kind].Is(ack.Documents, s.Path) && isText, s.knownDocuments() != nil, s.IsAccount():
		// Only a value of its own sort will do, whatever the names suggest.
	case len(related) > 0:
		return related
	case strings.Contains(variable, "_ARN") && s.shape.Fits(document.Text(arns[0])):
		return arns
	case isText && example != nil && s.shape.Fits(example[1]):
		return Group{example[1]}
	case isText && model.EndsInWord(s.Name, "key"):
		return append(Group{madeUpKey}, forEachRole("WORD")...)
	}
	groups := s.Values(nil)
	if len(groups) == 0 {
		return nil
	}
	return groups[0]
}

// GuessText returns a value for a $VARIABLE that is part of a longer text.
func (source *Source) GuessText(variable string) string {
	name := strings.ToLower(variable)
	switch related := source.networkValuesFor(name); {
	case len(related) > 0:
		return document.Text(related[0])
	case strings.Contains(variable, "ARN"):
		return document.Text(forEachRole(arnForm(name))[0])
	case strings.Contains(variable, "ACCOUNT"):
		return cloud.StandInAccount
	case strings.Contains(variable, "REGION"):
		return cloud.StandInRegion
	default:
		return ack.Kebab(variable)
	}
}
