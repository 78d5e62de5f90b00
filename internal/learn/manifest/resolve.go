package manifest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

var (
	// placeholder is a $VARIABLE of ACK's test resources, or the start of anything else in braces.
	placeholder = regexp.MustCompile(`\$\{[A-Z][A-Z0-9_]*\}|\$[A-Z][A-Z0-9_]*|\$+\{[^}]*\}?`)
	// idInAccount is a name for something in the author's account, which this run does not have.
	idInAccount = regexp.MustCompile(`^(arn:[^:]*:[^:]*:[^:]*:\d{12}:.*|[a-z]+-[0-9a-f]{3,17})$`)
)

// resolver turns one manifest into a spec from which any number of resources can be made, in any account.
type resolver struct {
	*Set
	source   *values.Source
	manifest *Manifest
	// seen lists the author's names and variables that were replaced, by the name of their member.
	// Two that differ must get values that differ.
	seen map[string][]string
	err  error
}

// Resolve returns the spec of a manifest in a form from which any number of resources can be made, in any account.
func (set *Set) Resolve(m *Manifest, source *values.Source) (document.Object, error) {
	if m.IsMadeUp {
		return source.SmallestSpec(m.Kind), nil
	}
	r := &resolver{Set: set, source: source, manifest: m, seen: map[string][]string{}}
	spec := document.Object{}
	for _, field := range slices.Sorted(maps.Keys(m.Spec)) {
		spec = document.With(spec, field, r.field(field, m.Spec[field]))
	}
	return source.NewSecretReplacer(m.Kind).Spec(spec), r.err
}

// field returns the value for a top-level field, or nil to leave it out.
func (r *resolver) field(name string, value any) any {
	kind, s := r.Kinds[r.manifest.Kind], r.source.Field(r.manifest.Kind, name)
	text, isText := value.(string)
	_, isHinted := r.Hints.variables[scenario.VariableName(text)]
	isOptionalFlag := s.Schema.JSONType() == model.JSONBoolean && !slices.Contains(kind.Spec.Required, name)
	switch {
	case isText && r.isOwnName(name, text) && !strings.Contains(text, values.NameVariable) && !isHinted:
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
	if field == "name" || model.EndsInWord(field, "name") && r.Kinds[r.manifest.Kind].IsID(field) {
		return true
	}
	return text == r.manifest.name && model.EndsInWord(field, "name", "identifier", "id")
}

// isPlaceholder reports whether the whole of a text is one $VARIABLE.
func isPlaceholder(text string) bool {
	return text != "" && placeholder.FindString(text) == text && text == strings.ToUpper(text)
}

func (r *resolver) value(s values.Member, data any) any {
	switch data := data.(type) {
	case []any:
		list := []any{}
		for _, item := range data {
			value := r.value(s.Element(), item)
			if value != nil {
				list = append(list, value)
			}
		}
		return list
	case document.Object:
		if s.IsSecret() {
			return values.SecretReference()
		}
		if s.IsReference() {
			return r.reference(s, data)
		}
		fields := document.Object{}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			fields = document.With(fields, r.text(key), r.value(s.Field(key), data[key]))
		}
		return fields
	case string:
		return r.scalar(s, data)
	default:
		return data
	}
}

// nth gives each of an author's names for a member another value of a group.
func (r *resolver) nth(s values.Member, name string, values values.Group) any {
	if !slices.Contains(r.seen[s.Name], name) {
		r.seen[s.Name] = append(r.seen[s.Name], name)
	}
	return values[slices.Index(r.seen[s.Name], name)%len(values)]
}

// reference points a …Ref at the fixture of the manifest that it names, or else at any of the right kind.
func (r *resolver) reference(s values.Member, data document.Object) any {
	from, _ := data["from"].(document.Object)
	name, _ := from["name"].(string)
	kind, _ := r.source.Sibling(s.Kind, document.LastKey(r.Kinds[s.Kind].Target(s.Path)))
	to := func(fixture any) any { return document.Object{"from": document.Object{"name": fixture}} }
	for _, other := range r.All {
		if other != r.manifest && other.name == name && !strings.HasPrefix(name, "$") && (kind == "" || kind == other.Kind) {
			return to(scenario.Placeholder(other.FixtureName() + ".name"))
		}
	}
	if !r.HasKind(kind) {
		r.err = fmt.Errorf("its %s names %q, and there is no manifest for that", s.Name, name)
		return nil
	}
	return to(r.nth(s, name, values.FixtureValues(kind, "name")))
}

// scalar replaces a $VARIABLE, or a name for something that this run does not have.
func (r *resolver) scalar(s values.Member, text string) any {
	if alone := strings.TrimSpace(text); isPlaceholder(alone) {
		text = alone // A block scalar ends in a newline.
	}
	sibling, attribute := r.source.Sibling(s.Kind, s.Name)
	namesSibling := attribute == "name" && !values.IsScenarioVariable(text)
	if !isPlaceholder(text) && !idInAccount.MatchString(text) && !namesSibling {
		return r.text(text)
	}
	if hinted, known := r.Hints.variables[scenario.VariableName(text)]; known {
		return hinted
	}
	for _, other := range r.All {
		if other != r.manifest && other.arn != "" && other.arn == text {
			return scenario.Placeholder(other.FixtureName() + ".arn")
		}
		if namesSibling && !isPlaceholder(text) && other.Kind == sibling && other.Spec["name"] == text {
			return scenario.Placeholder(other.FixtureName() + ".name")
		}
	}
	related := s.Related("")
	switch {
	case len(related) > 0:
		return r.nth(s, text, related)
	case !isPlaceholder(text):
		return r.text(text)
	case text == r.manifest.name:
		return values.NameVariable
	}
	protocol, _ := r.manifest.Spec["protocol"].(string)
	guesses := s.Guess(scenario.VariableName(text), protocol)
	if len(guesses) == 0 {
		return nil
	}
	return r.nth(s, text, guesses)
}

// text fills in the variables that are part of a longer text, and escapes what is meant for AWS, as ${aws:username} is.
func (r *resolver) text(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		name := scenario.VariableName(match)
		hinted, known := r.Hints.variables[name]
		switch {
		case known:
			return hinted
		case values.IsScenarioVariable(match) || strings.HasPrefix(match, "$$"):
			return match
		case name != strings.ToUpper(name):
			return "$" + match
		case match == r.manifest.name:
			return values.NameVariable
		default:
			return r.source.GuessText(name)
		}
	})
}

// nameParts are a prefix such as alias/, the name itself, and a suffix that tells the sort of resource.
var nameParts = regexp.MustCompile(`^([a-z/]*/)?.*?(\.[a-z]+)?$`)

// uniqueName puts ${name} in the place of a name, and keeps the parts that AWS may insist on.
func uniqueName(name string) string {
	return nameParts.ReplaceAllString(name, "${1}$${name}${2}")
}
