package values

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

var (
	httpMethods = Group{"GET", "PUT", "POST", "DELETE", "HEAD"}
	ipv4        = regexp.MustCompile(`^((?:\d+\.){3})\d+$`)
)

// maxNumberLength tells a number that is held in text from an id or a hash.
const maxNumberLength = 10

// scalarValues has the rules for single values. The first that fits the member, or the value that it has, applies.
func (s Member) scalarValues(current any) []Group {
	text := ""
	if current != nil {
		text = document.Text(current)
	} else if s.Sample != nil {
		text = document.Text(s.Sample)
	}
	related, kind := s.Related(text), s.source.Kinds[s.Kind]
	switch {
	case s.Schema.JSONType() == model.JSONBoolean && model.HasWord(s.Name, "protection"):
		// A resource that is declared with a protection cannot be deleted.
		return []Group{{false}, {true}}
	case s.Schema.JSONType() == model.JSONBoolean:
		return []Group{{true}, {false}}
	case text == scenario.Placeholder(scenario.Port):
		return []Group{{scenario.Placeholder(scenario.Port2), scenario.Placeholder(scenario.Port3)}}
	case text == scenario.Placeholder(scenario.Priority):
		return []Group{{scenario.Placeholder(scenario.Priority2), scenario.Placeholder(scenario.Priority3)}}
	case s.Schema.JSONType() == model.JSONInteger || s.Schema.JSONType() == model.JSONNumber:
		return s.numbers(text)
	case s.knownDocuments() != nil && (current == nil || statementsIn(text) == nil):
		return append([]Group{s.knownDocuments()}, documentValues(text)...)
	case kind.Is(ack.Documents, s.Path) && !kind.Is(ack.IAMPolicies, s.Path):
		return append(documentValues(text), madeUpDocuments()...)
	case kind.Is(ack.IAMPolicies, s.Path) && !strings.HasPrefix(strings.TrimSpace(text), "{"):
		return s.madeUpPolicies()
	case len(related) > 0:
		return []Group{related}
	case s.IsAccount():
		return []Group{{cloud.StandInAccount}}
	case len(s.Enum()) > 0:
		return Singly(s.Enum())
	case s.holdsFlag(text):
		return []Group{{"true"}, {"false"}}
	case s.holdsNumber(text):
		return s.numbersAsText(text)
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return documentValues(text)
	case model.EndsInWord(s.Name, "policy", "policies", "document") && !model.HasWord(s.Name, "ssl", "tls", "alpn"):
		return s.madeUpPolicies()
	case slices.Contains(httpMethods, any(text)) || text == "" && model.EndsInWord(s.Name, "methods"):
		return []Group{slices.Clone(httpMethods)}
	case text == "" && s.Name == "id":
		// It does not say of what, so each sort of thing in the run's network gets a try.
		groups := []Group{s.source.networkValues("address"), s.source.networkValues("instance")}
		groups = slices.DeleteFunc(groups, func(values Group) bool { return len(values) == 0 })
		return append(groups, s.texts(text)...)
	case ipv4.MatchString(text):
		return []Group{forEachRole(ipv4.ReplaceAllString(text, "${1}20NUMBER"))}
	case strings.Contains(text, scenario.Placeholder(scenario.CIDREnd)):
		return nil // Any other range could be that of another resource.
	case strings.Contains(text, NameVariable):
		withSuffix := func(suffix string) string { return strings.Replace(text, NameVariable, NameVariable+suffix, 1) }
		return []Group{{withSuffix("-2"), withSuffix("-3")}}
	case text == "" && s.Depth == 1 && s.shape.Type == "":
		// The service has no member for it, so it is in a map of attributes, and may be anything held in text.
		return slices.Concat(s.texts(text), []Group{{"true", "false"}}, s.numbersAsText(text))
	case current != nil:
		// The manifest's own value plays the first role, so the value that is named after that goes last.
		groups := s.texts(text)
		for i, values := range groups {
			groups[i] = append(values[1:], values[0])
		}
		return groups
	default:
		return s.texts(text)
	}
}

// holdsFlag reports whether a member for text has a boolean in it. Without a value, its name must tell.
func (s Member) holdsFlag(text string) bool {
	if text != "" {
		return document.IsFlag(text)
	}
	return s.shape.Type == model.Boolean || model.EndsInWord(s.Name, "enabled") || model.HasWord(s.Name, "enable")
}

// holdsNumber reports whether a member for text has a number in it. Without a value, its name must tell.
func (s Member) holdsNumber(text string) bool {
	if model.EndsInWord(s.Name, "port") || s.shape.Type == model.Integer {
		return true
	}
	if text == "" {
		return model.EndsInWord(s.Name, "seconds", "timeout", "period", "size", "days", "count", "rate", "code", "version")
	}
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && len(text) <= maxNumberLength
}

// numbers starts next to the number in text, if it has one, then at the least that is allowed, and then tries other magnitudes.
func (s Member) numbers(text string) []Group {
	least, most := s.bounds()
	series := [][]float64{{least + 1, least + 2, least + 3}, {100, 200, 300}, {1024, 2048, 4096}}
	known, err := strconv.ParseFloat(text, 64)
	if err == nil {
		near := [][]float64{{known + 1, known + 2, known + 3}, {known - 1, known - 2, known - 3}}
		// A large default may well be the maximum, which nothing here tells.
		if known >= 1024 && s.shape.Max == nil {
			slices.Reverse(near)
		}
		series = append(near, series...)
	}
	var groups []Group
	for _, numbers := range series {
		var values Group
		for _, n := range numbers {
			if least <= n && n <= most {
				values = append(values, n)
			}
		}
		if len(values) > 0 {
			groups = append(groups, values)
		}
	}
	return groups
}

func (s Member) numbersAsText(text string) []Group {
	return Wrap(s.numbers(text), func(number any) any { return document.Text(number) })
}

func (s Member) bounds() (least, most float64) {
	least, most = 0, 1<<31
	if s.Schema.JSONType() == model.JSONString && s.shape.Type != model.Integer {
		return least, most // The shape's bounds are those of the text's length.
	}
	if s.shape.Min != nil {
		least = *s.shape.Min
	}
	if s.shape.Max != nil {
		most = *s.shape.Max
	}
	return least, most
}

// maxTextForms bounds the forms that are tried for one member.
const maxTextForms = 2

// texts tries the forms that the name or the current value suggests, and then any that fit the pattern and the length.
func (s Member) texts(current string) []Group {
	var groups []Group
	for _, form := range append(s.suggestedForms(current), s.fallbackForms()...) {
		values := forEachRole(form)
		longest, shortest := document.Text(values[0]), document.Text(values[2])
		if s.shape.Fits(longest) && s.shape.Fits(shortest) {
			groups = append(groups, values)
		}
	}
	if len(groups) == 0 {
		var values Group
		for seed := range uint64(len(Roles)) {
			if example := s.shape.Example(seed); example != "" && !slices.Contains(values, any(example)) {
				values = append(values, example)
			}
		}
		if values != nil {
			groups = append(groups, values)
		}
	}
	return xslices.First(groups, maxTextForms)
}

// IsAccount reports whether the member says in which account a resource is. Any but the run's own would be another resource.
func (s Member) IsAccount() bool {
	return s.Depth == 1 && model.EndsInWord(s.Name, "id", "owner") && model.HasWord(s.Name, "account", "registry", "catalog", "owner") && s.shape.Fits(cloud.StandInAccount) && !s.shape.Fits("word")
}

func (s Member) suggestedForms(current string) []string {
	var forms []string
	if model.EndsInWord(s.Name, "arn", "arns") || model.HasWord(s.Name, "kms") || strings.HasPrefix(current, "arn:") {
		forms = append(forms, arnForm(s.Name))
	}
	if model.EndsInWord(s.Name, "url", "uri", "endpoint", "issuer") || strings.HasPrefix(current, "https://") {
		forms = append(forms, "https://WORD.example.com")
	}
	if model.HasWord(s.Name, "cidr", "cidrs") && !model.HasWord(s.Name, "ipv6") {
		forms = append(forms, cidrForm(s.Name))
	}
	if model.HasWord(s.Name, "email") {
		forms = append(forms, "WORD@example.com")
	}
	if model.EndsInWord(s.Name, "host", "domain", "hostname") {
		forms = append(forms, "WORD.example.com")
	}
	if model.EndsInWord(s.Name, "path") || strings.HasPrefix(current, "/") {
		forms = append(forms, "/WORD/")
	}
	return forms
}

// fallbackForms has more than a mere word only if the service may refuse that.
func (s Member) fallbackForms() []string {
	minLength := s.minLength()
	if s.shape.Pattern == "" && minLength <= len("edited") {
		return []string{"WORD"}
	}
	digits := strings.Repeat("NUMBER", min(max(minLength, 8), 1024))
	return []string{"WORD", "/WORD/", "WORD.example.com", "https://WORD.example.com", digits, arnForm(s.Name)}
}

// cidrForm keeps a route's destination apart from the made-up range of its own network, which has a route already.
func cidrForm(name string) string {
	if model.HasWord(name, "destination") {
		return "192.168.NUMBER.0/24"
	}
	return "10.NUMBER.0.0/16"
}

// arnForm is a form for the ARN of something that need not exist, since a stand-in seldom looks.
func arnForm(name string) string {
	regional := func(service, resource string) string {
		return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, cloud.StandInRegion, cloud.StandInAccount, resource)
	}
	switch {
	case model.HasWord(name, "role"):
		return "arn:aws:iam::" + cloud.StandInAccount + ":role/WORD"
	case model.HasWord(name, "kms", "key"):
		return regional("kms", "key/00000000-0000-0000-0000-00000000000NUMBER")
	case model.HasWord(name, "queue", "sqs"):
		return regional("sqs", "WORD")
	case model.HasWord(name, "function", "lambda"):
		return regional("lambda", "function:WORD")
	case model.HasWord(name, "bucket"):
		return "arn:aws:s3:::WORD"
	default:
		return regional("sns", "WORD")
	}
}

// IsDigits reports whether a text is a whole number with no sign.
func IsDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
