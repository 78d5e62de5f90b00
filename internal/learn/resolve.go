package learn

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

var (
	// placeholder is a $VARIABLE of ACK's test resources, or the start of anything else in braces.
	placeholder = regexp.MustCompile(`\$\{[A-Z][A-Z0-9_]*\}|\$[A-Z][A-Z0-9_]*|\$+\{[^}]*\}?`)
	// ownVariable is one that means something in a scenario. A manifest may use it too.
	ownVariable = regexp.MustCompile(`^\$\{(name|port[23]?|priority[23]?|[a-z][a-z0-9-]*\.[A-Za-z0-9.]+)\}$`)
	// idInAccount is a name for something in the author's account, which this run does not have.
	idInAccount          = regexp.MustCompile(`^(arn:[^:]*:[^:]*:[^:]*:\d{12}:.*|[a-z]+-[0-9a-f]{3,17})$`)
	exampleInDescription = regexp.MustCompile(`For example:\s+([\w.-]+\w)`)
)

// resolver turns one manifest into a spec from which any number of resources can be made, in any account.
type resolver struct {
	*learner
	manifest *manifest
	// seen lists the author's names and variables that were replaced, by the name of their member.
	// Two that differ must get values that differ.
	seen map[string][]string
	err  error
}

func (l *learner) resolve(m *manifest) (document.Object, error) {
	if m.isMadeUp {
		return l.smallestSpec(m.kind), nil
	}
	r := &resolver{learner: l, manifest: m, seen: map[string][]string{}}
	spec := document.Object{}
	for _, field := range slices.Sorted(maps.Keys(m.spec)) {
		spec = document.With(spec, field, r.field(field, m.spec[field]))
	}
	return l.newSecretReplacer(m.kind).spec(spec), r.err
}

// field returns the value for a top-level field, or nil to leave it out.
func (r *resolver) field(name string, value any) any {
	kind, s := r.Kinds[r.manifest.kind], r.specField(r.manifest.kind, name)
	text, isText := value.(string)
	_, isHinted := r.hints.variables[scenario.VariableName(text)]
	isOptionalFlag := s.schema.JSONType() == model.JSONBoolean && !slices.Contains(kind.Spec.Required, name)
	switch {
	case isText && r.isOwnName(name, text) && !strings.Contains(text, nameVariable) && !isHinted:
		return r.text(uniqueName(text))
	case kind.Is(ack.Unique, name) && (name == scenario.Port || name == scenario.Priority):
		return scenario.Placeholder(name)
	case isOptionalFlag && isPlaceholder(text) && !isHinted:
		// A guess would switch something on for every field that is tried on this manifest.
		return nil
	default:
		return r.value(s, value)
	}
}

// isOwnName reports whether a top-level field has the resource's name in AWS.
func (r *resolver) isOwnName(field, text string) bool {
	if field == "name" || model.EndsInWord(field, "name") && r.Kinds[r.manifest.kind].IsID(field) {
		return true
	}
	return text == r.manifest.name && model.EndsInWord(field, "name", "identifier", "id")
}

// isPlaceholder reports whether the whole of a text is one $VARIABLE.
func isPlaceholder(text string) bool {
	return text != "" && placeholder.FindString(text) == text && text == strings.ToUpper(text)
}

func (r *resolver) value(s specMember, data any) any {
	switch data := data.(type) {
	case []any:
		list := []any{}
		for _, item := range data {
			value := r.value(s.element(), item)
			if value != nil {
				list = append(list, value)
			}
		}
		return list
	case document.Object:
		if s.isSecret() {
			return secretReference()
		}
		if s.isReference() {
			return r.reference(s, data)
		}
		fields := document.Object{}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			fields = document.With(fields, r.text(key), r.value(s.member(key), data[key]))
		}
		return fields
	case string:
		return r.scalar(s, data)
	default:
		return data
	}
}

// nth gives each of an author's names for a member another value of a group.
func (r *resolver) nth(s specMember, name string, values valueGroup) any {
	if !slices.Contains(r.seen[s.name], name) {
		r.seen[s.name] = append(r.seen[s.name], name)
	}
	return values[slices.Index(r.seen[s.name], name)%len(values)]
}

// reference points a …Ref at the fixture of the manifest that it names, or else at any of the right kind.
func (r *resolver) reference(s specMember, data document.Object) any {
	from, _ := data["from"].(document.Object)
	name, _ := from["name"].(string)
	kind, _ := r.sibling(s.kind, document.LastKey(r.Kinds[s.kind].Target(s.path)))
	to := func(fixture any) any { return document.Object{"from": document.Object{"name": fixture}} }
	for _, other := range r.manifests {
		if other != r.manifest && other.name == name && !strings.HasPrefix(name, "$") && (kind == "" || kind == other.kind) {
			return to(scenario.Placeholder(other.fixtureName() + ".name"))
		}
	}
	if !r.hasManifest(kind) {
		r.err = fmt.Errorf("its %s names %q, and there is no manifest for that", s.name, name)
		return nil
	}
	return to(r.nth(s, name, fixtureValues(kind, "name")))
}

// scalar replaces a $VARIABLE, or a name for something that this run does not have.
func (r *resolver) scalar(s specMember, text string) any {
	if alone := strings.TrimSpace(text); isPlaceholder(alone) {
		text = alone // A block scalar ends in a newline.
	}
	sibling, attribute := r.sibling(s.kind, s.name)
	namesSibling := attribute == "name" && !ownVariable.MatchString(text)
	if !isPlaceholder(text) && !idInAccount.MatchString(text) && !namesSibling {
		return r.text(text)
	}
	if hinted, known := r.hints.variables[scenario.VariableName(text)]; known {
		return hinted
	}
	for _, other := range r.manifests {
		if other != r.manifest && other.arn != "" && other.arn == text {
			return scenario.Placeholder(other.fixtureName() + ".arn")
		}
		if namesSibling && !isPlaceholder(text) && other.kind == sibling && other.spec["name"] == text {
			return scenario.Placeholder(other.fixtureName() + ".name")
		}
	}
	related := r.relatedValues(s, "")
	switch {
	case len(related) > 0:
		return r.nth(s, text, related)
	case !isPlaceholder(text):
		return r.text(text)
	case text == r.manifest.name:
		return nameVariable
	}
	guesses := r.guess(s, scenario.VariableName(text))
	if len(guesses) == 0 {
		return nil
	}
	return r.nth(s, text, guesses)
}

// guess returns values for a $VARIABLE. Its name often says more than its field's does, as in `id: $FUNCTION_ARN_1`.
func (r *resolver) guess(s specMember, name string) valueGroup {
	related := r.relatedValues(specMember{kind: s.kind, name: strings.ToLower(name), schema: s.schema, shape: s.shape}, "")
	example := exampleInDescription.FindStringSubmatch(s.schema.Description)
	isText := s.schema.JSONType() == model.JSONString
	protocol, _ := r.manifest.spec["protocol"].(string)
	switch {
	case s.name == "endpoint" && strings.HasPrefix(protocol, "email"):
		return forEachRole("WORD@example.com")
	case s.name == "endpoint" && slices.Contains([]string{"sqs", "lambda"}, protocol):
		return forEachRole(arnForm(protocol))
	case r.Kinds[s.kind].Is(ack.Documents, s.path) && isText, r.knownDocuments(s) != nil, s.isAccount():
		// Only a value of its own sort will do, whatever the names suggest.
	case len(related) > 0:
		return related
	case strings.Contains(name, "_ARN") && s.shape.Fits(document.Text(forEachRole(arnForm(strings.ToLower(name)))[0])):
		return forEachRole(arnForm(strings.ToLower(name)))
	case isText && example != nil && s.shape.Fits(example[1]):
		return valueGroup{example[1]}
	case isText && model.EndsInWord(s.name, "key"):
		return append(valueGroup{madeUpKey}, forEachRole("WORD")...)
	}
	groups := r.values(s, nil)
	if len(groups) == 0 {
		return nil
	}
	return groups[0]
}

// text fills in the variables that are part of a longer text, and escapes what is meant for AWS, as ${aws:username} is.
func (r *resolver) text(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := scenario.VariableName(match)
		hinted, known := r.hints.variables[name]
		related := r.networkValuesFor(strings.ToLower(name))
		switch {
		case known:
			return hinted
		case ownVariable.MatchString(match) || strings.HasPrefix(match, "$$"):
			return match
		case name != strings.ToUpper(name):
			return "$" + match
		case match == r.manifest.name:
			return nameVariable
		case len(related) > 0:
			return document.Text(related[0])
		case strings.Contains(name, "ARN"):
			return document.Text(forEachRole(arnForm(strings.ToLower(name)))[0])
		case strings.Contains(name, "ACCOUNT"):
			return cloud.StandInAccount
		case strings.Contains(name, "REGION"):
			return cloud.StandInRegion
		default:
			return ack.Kebab(name)
		}
	})
}
