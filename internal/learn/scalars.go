package learn

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// roles are what a scenario does with its three values. They make good values themselves.
var roles = []string{"declared", "drifted", "edited"}

// each makes a family of a form, with every role in the place of WORD and its number in the place of NUMBER.
func each(form string) family {
	var values family
	for i, role := range roles {
		values = append(values, strings.NewReplacer("WORD", role, "NUMBER", strconv.Itoa(i+1)).Replace(form))
	}
	return values
}

var httpMethods = family{"GET", "PUT", "POST", "DELETE", "HEAD"}

var ipv4 = regexp.MustCompile(`^((?:\d+\.){3})\d+$`)

// scalarValues has the rules for the shapes of single values.
func (l *learner) scalarValues(s slot, current any) []family {
	isDeclared := current != nil
	if !isDeclared {
		current = s.sample
	}
	text := ""
	if current != nil {
		text = textOf(current)
	}
	number, notNumber := strconv.ParseFloat(text, 64)
	// A longer row of digits is an id or a hash.
	isNumber := notNumber == nil && (len(text) <= 10 || s.schema.Type != "string")
	asText := func(value any) any { return textOf(value) }
	switch related := l.relatedValues(s, text); {
	case s.schema.Type == "boolean":
		return []family{{true}, {false}}
	case slices.Contains([]string{variable(scenario.Port), variable(scenario.Priority)}, text):
		stem := strings.TrimSuffix(text, "}")
		return []family{{stem + "2}", stem + "3}"}}
	case s.schema.Type == "integer" || s.schema.Type == "number":
		return s.numbers(number, isNumber)
	case len(related) > 0:
		return []family{related}
	case len(s.enum()) > 0:
		return singly(s.enum())
	case text == "true" || text == "false" || text == "" && (s.endsIn("enabled") || s.says("enable")):
		return []family{{"true"}, {"false"}}
	case isNumber || text == "" && s.endsIn("seconds", "timeout", "period", "size", "days", "count", "rate", "code", "version") || s.endsIn("port"):
		return wrap(s.numbers(number, isNumber), asText)
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return documentValues(text)
	case s.endsIn("policy", "policies", "document") && !s.says("ssl", "tls", "alpn"):
		return append(documentValues(l.policy(false)), documentValues(l.policy(true))...)
	case slices.Contains(httpMethods, any(text)):
		return []family{slices.Clone(httpMethods)}
	case text == "" && s.name == "id":
		// It does not say of what, so each sort of thing in the run's network gets a try.
		return slices.Concat(l.networkValues("address"), l.networkValues("instance"), s.texts(text))
	case ipv4.MatchString(text):
		return []family{each(ipv4.ReplaceAllString(text, "${1}20NUMBER"))}
	case strings.Contains(text, variable(scenario.Name)):
		return []family{{strings.Replace(text, "${name}", "${name}-2", 1), strings.Replace(text, "${name}", "${name}-3", 1)}}
	case text == "" && s.depth == 1 && s.shape.Type == "":
		// The service has no member for it, so it is in a map of attributes, and may be anything held in text.
		return slices.Concat(s.texts(text), []family{{"true", "false"}}, wrap(s.numbers(0, false), asText))
	case isDeclared:
		// The manifest's own value plays the first role.
		families := s.texts(text)
		for i, values := range families {
			families[i] = append(values[1:], values[0])
		}
		return families
	default:
		return s.texts(text)
	}
}

func (s slot) enum() []any {
	var values []any
	for _, raw := range s.schema.Enum {
		values = append(values, strings.Trim(string(raw.Raw), `"`))
	}
	for _, value := range s.shape.Enum {
		values = append(values, value)
	}
	return values
}

// numbers starts next to a number that is known to be good, then at the least that is allowed, and then tries other magnitudes.
func (s slot) numbers(known float64, isKnown bool) []family {
	least, most := 0.0, float64(1<<31)
	isText := s.schema.Type == "string" // Its shape's bounds are then those of its length.
	if s.shape.Min != nil && !isText {
		least = *s.shape.Min
	}
	if s.shape.Max != nil && !isText {
		most = *s.shape.Max
	}
	series := [][]float64{{least + 1, least + 2, least + 3}, {100, 200, 300}, {1024, 2048, 4096}}
	if isKnown {
		near := [][]float64{{known + 1, known + 2, known + 3}, {known - 1, known - 2, known - 3}}
		// A large default may well be the maximum, which nothing here tells.
		if known >= 1024 && s.shape.Max == nil {
			slices.Reverse(near)
		}
		series = append(near, series...)
	}
	var families []family
	for _, numbers := range series {
		var values family
		for _, n := range numbers {
			if least <= n && n <= most {
				values = append(values, n)
			}
		}
		if len(values) > 0 {
			families = append(families, values)
		}
	}
	return families
}

// networkWords lead from a word in a field's name to the run's own things of that sort.
var networkWords = []struct{ phrase, variable string }{
	{"subnet", "subnet"}, {"security-group", "securityGroup"}, {"vpc", "vpc"}, {"certificate", "certificate"}, {"trust-store", "trustStore"},
	{"function", "function"}, {"instance", "instance"}, {"ip", "address"},
}

var networkVariable = regexp.MustCompile(`^\$\{network\.([A-Za-z0-9]*?)\d*\}$`)

// relatedValues returns the fixtures or the parts of the run's network that a slot can refer to.
func (l *learner) relatedValues(s slot, current string) family {
	if sibling, attribute := l.sibling(s.kind, s.name); sibling != "" && l.hasManifest(sibling) {
		return each(variable(kebab(sibling) + "NUMBER." + attribute))
	}
	sort := ""
	for _, words := range networkWords {
		if regexp.MustCompile(`(^|-)` + words.phrase + `(s|-ids?|-arns?)?-?\d*$`).MatchString(kebab(s.name)) {
			sort = words.variable
		}
	}
	if match := networkVariable.FindStringSubmatch(current); match != nil {
		sort = match[1]
	}
	return slices.Concat(l.networkValues(sort)...)
}

// networkValues returns one family with the run's things of a sort, or none.
func (l *learner) networkValues(sort string) []family {
	var values family
	for _, suffix := range []string{"", "1", "2", "3"} {
		name := "network." + sort + suffix
		if l.network[name] != "" {
			values = append(values, variable(name))
		}
	}
	if len(values) == 0 {
		return nil
	}
	return []family{values}
}

// policy returns a policy that only denies. One that is attached to a resource, and not to an identity, names a principal.
func (l *learner) policy(onResource bool) string {
	statement := object{"Effect": "Deny", "Action": l.Service.Metadata.SigningName + ":*", "Resource": "*"}
	if onResource {
		statement["Principal"] = "*"
	}
	return jsonOf(object{"Version": "2012-10-17", "Statement": []any{statement}})
}

// documentValues varies JSON text. A policy gets a condition, which every sort of policy takes, and which changes
// its meaning. In any other document, one number or boolean changes at a time.
func documentValues(text string) []family {
	var document object
	if json.Unmarshal([]byte(text), &document) != nil {
		return nil
	}
	statements, isList := document["Statement"].([]any)
	if !isList {
		statements = []any{document["Statement"]}
	}
	if len(statements) > 0 {
		if statement, isPolicy := statements[0].(object); isPolicy {
			return wrap([]family{each("WORD")}, func(role any) any {
				varied := with(statement, "Condition", object{"StringEquals": object{"aws:UserAgent": role}})
				return jsonOf(with(document, "Statement", append([]any{varied}, statements[1:]...)))
			})
		}
	}
	var families []family
	for target := range min(len(scalarsIn(document)), maxFamilies) {
		var values family
		for step := 1.0; step <= 2; step++ {
			at := -1
			varied := mapScalars("", document, func(_ string, value any) any {
				at++
				number, isNumber := value.(float64)
				flag, isFlag := value.(bool)
				switch {
				case at == target && isNumber:
					return number + step
				case at == target && isFlag && step == 1:
					return !flag
				}
				return value
			})
			if !same(varied, document) {
				values = append(values, jsonOf(varied))
			}
		}
		if len(values) > 0 {
			families = append(families, values)
		}
	}
	return families
}

// madeUpARN is a form for the ARN of something that need not exist, since a stand-in seldom looks.
func madeUpARN(name string) string {
	const account = "123456789012"
	regional := func(service, resource string) string {
		return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, cloud.StandInRegion, account, resource)
	}
	switch s := (slot{name: name}); {
	case s.says("role"):
		return "arn:aws:iam::" + account + ":role/WORD"
	case s.says("kms", "key"):
		return regional("kms", "key/00000000-0000-0000-0000-00000000000NUMBER")
	case s.says("queue"):
		return regional("sqs", "WORD")
	case s.says("function", "lambda"):
		return regional("lambda", "function:WORD")
	case s.says("bucket"):
		return "arn:aws:s3:::WORD"
	default:
		return regional("sns", "WORD")
	}
}

// texts tries the forms that the name or the current value suggests, and then any that fit the pattern and the length.
func (s slot) texts(current string) []family {
	var forms []string
	suggest := func(when bool, form string) {
		if when {
			forms = append(forms, form)
		}
	}
	suggest(s.endsIn("arn", "arns") || s.says("kms") || strings.HasPrefix(current, "arn:"), madeUpARN(s.name))
	suggest(s.endsIn("url", "uri", "endpoint", "issuer") || strings.HasPrefix(current, "https://"), "https://WORD.example.com")
	suggest(s.says("cidr", "cidrs") && !s.says("ipv6"), "10.NUMBER.0.0/16")
	suggest(s.says("email"), "WORD@example.com")
	suggest(s.endsIn("host", "domain", "hostname"), "WORD.example.com")
	suggest(s.endsIn("path") || strings.HasPrefix(current, "/"), "/WORD/")
	forms = append(forms, "WORD")
	if s.shape.Pattern != "" || s.shape.Min != nil && *s.shape.Min > float64(len("edited")) {
		length := 8
		if s.shape.Min != nil {
			length = max(length, int(*s.shape.Min))
		}
		forms = append(forms, "/WORD/", "WORD.example.com", "https://WORD.example.com", strings.Repeat("NUMBER", min(length, 1024)), madeUpARN(s.name))
	}
	var families []family
	for _, form := range forms {
		values := each(form)
		if len(families) < 2 && s.fits(textOf(values[0])) && s.fits(textOf(values[2])) {
			families = append(families, values)
		}
	}
	return families
}

var javaEscape = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`)

// fits reports whether text has the length and the pattern that the service wants. A pattern that Go cannot read allows anything.
func (s slot) fits(text string) bool {
	length := float64(len(text))
	if s.shape.Min != nil && length < *s.shape.Min || s.shape.Max != nil && length > *s.shape.Max {
		return false
	}
	pattern, err := regexp.Compile(`^(?:` + javaEscape.ReplaceAllString(s.shape.Pattern, `\x{$1}`) + `)$`)
	return s.shape.Pattern == "" || err != nil || pattern.MatchString(text)
}
