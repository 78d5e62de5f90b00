package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

var (
	// placeholder is a $VARIABLE of ACK's test resources, or the start of anything else in braces.
	placeholder = regexp.MustCompile(`\$\{[A-Z][A-Z0-9_]*\}|\$[A-Z][A-Z0-9_]*|\$+\{[^}]*\}?`)
	// ownVariable is one that means something in a scenario. A manifest may use it too.
	ownVariable = regexp.MustCompile(`^\$\{(name|port[23]?|priority[23]?|[a-z][a-z0-9-]*\.[A-Za-z0-9.]+)\}$`)
	// accountID is a name for something in the author's account, which this run does not have.
	accountID = regexp.MustCompile(`^(arn:[^:]*:[^:]*:[^:]*:\d{12}:.*|[a-z]+-[0-9a-f]{3,17})$`)
	example   = regexp.MustCompile(`For example:\s+([\w.-]+\w)`)
)

// resolver turns one manifest into a spec from which any number of resources can be made, in any account.
type resolver struct {
	*learner
	manifest *manifest
	// seen lists the author's names and variables that were replaced, by the name of their slot.
	// Two that differ must get values that differ.
	seen map[string][]string
	err  error
}

func (l *learner) resolve(m *manifest) (object, error) {
	r := &resolver{learner: l, manifest: m, seen: map[string][]string{}}
	kind := l.Kinds[m.kind]
	spec := object{}
	for _, field := range sortedKeys(m.spec) {
		s, value := l.fieldSlot(m.kind, field), m.spec[field]
		text, isText := value.(string)
		isName := field == "name" || strings.EqualFold(field, m.kind+"Name") || text == m.name && s.endsIn("name", "identifier", "id")
		switch {
		case isText && isName && !strings.Contains(text, "${name}") && r.hints.variables[strings.Trim(text, "${}")] == "":
			value = r.text(uniqueName(text))
		case kind.Unique(field) && (field == scenario.Port || field == scenario.Priority):
			value = variable(field)
		default:
			value = r.value(s, value)
		}
		spec = with(spec, field, value)
	}
	return spec, r.err
}

// nameParts are a prefix such as alias/, the name itself, and a suffix that tells the sort of resource.
var nameParts = regexp.MustCompile(`^([a-z/]*/)?.*?(\.[a-z]+)?$`)

// uniqueName keeps the parts of a name that AWS may insist on.
func uniqueName(name string) string {
	return nameParts.ReplaceAllString(name, "${1}$${name}${2}")
}

func (r *resolver) value(s slot, data any) any {
	switch data := data.(type) {
	case []any:
		list := []any{}
		for _, item := range data {
			if value := r.value(s.element(), item); value != nil {
				list = append(list, value)
			}
		}
		return list
	case object:
		if s.isSecret() {
			return secretReference()
		}
		if s.isReference() {
			return r.reference(s, data)
		}
		fields := object{}
		for _, key := range sortedKeys(data) {
			fields = with(fields, r.text(key), r.value(s.member(key), data[key]))
		}
		return fields
	case string:
		return r.scalar(s, data)
	default:
		return data
	}
}

// nth gives each of an author's names for a slot another value of a family.
func (r *resolver) nth(s slot, name string, values family) any {
	if !slices.Contains(r.seen[s.name], name) {
		r.seen[s.name] = append(r.seen[s.name], name)
	}
	return values[slices.Index(r.seen[s.name], name)%len(values)]
}

// reference points a …Ref at the fixture of the manifest that it names, or else at any of the right kind.
func (r *resolver) reference(s slot, data object) any {
	from, _ := data["from"].(object)
	name, _ := from["name"].(string)
	kind := r.referredKind(s.kind, s.name)
	to := func(fixture any) any { return object{"from": object{"name": fixture}} }
	for _, other := range r.manifests {
		if other != r.manifest && other.name == name && !strings.HasPrefix(name, "$") && (kind == "" || kind == other.kind) {
			return to(variable(r.fixtureOf(other) + ".name"))
		}
	}
	if kind == "" || !r.hasManifest(kind) {
		r.err = fmt.Errorf("its %s names %q, and there is no manifest for that", s.name, name)
		return nil
	}
	return to(r.nth(s, name, each(variable(kebab(kind)+"NUMBER.name"))))
}

func (r *resolver) scalar(s slot, text string) any {
	name := strings.Trim(text, "${}")
	isVariable := text != "" && placeholder.FindString(text) == text && name == strings.ToUpper(name)
	sibling, attribute := r.sibling(s.kind, s.name)
	if !isVariable && !accountID.MatchString(text) && (attribute != "name" || ownVariable.MatchString(text)) {
		return r.text(text)
	}
	if hinted, known := r.hints.variables[name]; known {
		return hinted
	}
	for _, other := range r.manifests {
		if other != r.manifest && other.arn == text {
			return variable(r.fixtureOf(other) + ".arn")
		}
		if !isVariable && other.kind == sibling && attribute == "name" && other.spec["name"] == text {
			return variable(r.fixtureOf(other) + ".name")
		}
	}
	if related := r.relatedValues(s, ""); len(related) > 0 {
		return r.nth(s, text, related)
	}
	if !isVariable {
		return r.text(text)
	}
	if text == r.manifest.name {
		return variable(scenario.Name)
	}
	// A variable's own name often says more than its field's does, as in `id: $FUNCTION_ARN_1`.
	if related := r.relatedValues(slot{kind: s.kind, name: strings.ToLower(name)}, ""); len(related) > 0 {
		return r.nth(s, text, related)
	}
	if strings.Contains(name, "_ARN") {
		return r.nth(s, text, each(madeUpARN(strings.ToLower(name))))
	}
	if match := example.FindStringSubmatch(s.schema.Description); match != nil && s.schema.Type == "string" && s.fits(match[1]) {
		return match[1]
	}
	if s.endsIn("key") && s.schema.Type == "string" {
		return r.nth(s, text, append(family{madeUpKey}, each("WORD")...))
	}
	if families := r.values(s, nil); len(families) > 0 {
		return r.nth(s, text, families[0])
	}
	return nil
}

// text fills in the variables that are part of a longer text, and escapes what is meant for AWS, as ${aws:username} is.
func (r *resolver) text(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := strings.Trim(match, "${}")
		hinted, known := r.hints.variables[name]
		switch {
		case known:
			return hinted
		case ownVariable.MatchString(match) || strings.HasPrefix(match, "$$"):
			return match
		case name != strings.ToUpper(name):
			return "$" + match
		case match == r.manifest.name:
			return variable(scenario.Name)
		case strings.Contains(name, "ARN"):
			return textOf(each(madeUpARN(strings.ToLower(name)))[0])
		case strings.Contains(name, "ACCOUNT"):
			return "123456789012"
		case strings.Contains(name, "REGION"):
			return "us-west-2"
		default:
			return kebab(name)
		}
	})
}
