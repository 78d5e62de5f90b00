package values

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
)

// SecretReplacer puts made-up values in the place of the secrets in one manifest, or in one list of hinted values.
// Learned scenarios are meant to be committed, so a secret must not even be tried. The values are
// numbered in the order in which the secrets are met, and so are the same in every run and tell nothing.
type SecretReplacer struct {
	source *Source
	kind   string
	// numbers are by secret, so that equal values stay equal and others stay different.
	numbers map[string]int
	// passwords maps the secrets that another field may repeat, as a URL might, to what replaced them.
	passwords map[string]string
}

// NewSecretReplacer returns one for the values of a kind.
func (source *Source) NewSecretReplacer(kind string) *SecretReplacer {
	return &SecretReplacer{source: source, kind: kind, numbers: map[string]int{}, passwords: map[string]string{}}
}

// Spec takes a spec in which the variables have been filled in.
func (r *SecretReplacer) Spec(spec document.Object) document.Object {
	replaced := document.Object{}
	for _, field := range slices.Sorted(maps.Keys(spec)) {
		replaced[field] = r.Field(field, spec[field])
	}
	passwords := slices.Sorted(maps.Keys(r.passwords))
	slices.SortStableFunc(passwords, func(a, b string) int { return len(b) - len(a) })
	return document.Map(replaced, func(_ string, value any) any {
		text, isText := value.(string)
		if !isText {
			return value
		}
		for _, password := range passwords {
			text = replacePassword(text, password, r.passwords[password])
		}
		return text
	}).(document.Object)
}

// replacePassword takes a short or plain one for itself only where a URL or a connection string would have it.
func replacePassword(text, password, replacement string) string {
	if redact.IsDistinctive(password) {
		return strings.ReplaceAll(text, password, replacement)
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(password, "\uFFFD"))
	return regexp.MustCompile(`=`+quoted+`(?:[&; ]|$)|:`+quoted+`@`).ReplaceAllStringFunc(text, func(match string) string {
		return match[:1] + strings.Replace(match[1:], password, replacement, 1)
	})
}

// Field takes a value of a top-level field.
func (r *SecretReplacer) Field(name string, value any) any {
	return r.value(r.source.Field(r.kind, name), r.source.Service.FieldPlace(r.kind, name), value)
}

func (r *SecretReplacer) value(s Member, place model.Place, data any) any {
	switch data := data.(type) {
	case []any:
		list := make([]any, len(data))
		for i, item := range data {
			list[i] = r.value(s.Element(), place, item)
		}
		return list
	case document.Object:
		if s.IsSecret() || s.IsReference() {
			return data
		}
		fields := document.Object{}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			fields[key] = r.value(s.Field(key), place.Member(data, key), data[key])
		}
		return fields
	case string:
		return r.text(s, place, data)
	default:
		return data
	}
}

func (r *SecretReplacer) text(s Member, place model.Place, text string) string {
	var decoded any
	if start := strings.TrimSpace(text); strings.IndexAny(start, "{[") == 0 && json.Unmarshal([]byte(text), &decoded) == nil {
		if replaced := r.document(place, decoded); !document.Equal(replaced, decoded) {
			return document.JSON(replaced)
		}
		if len(document.LowerTexts(decoded)) == 0 || !place.IsNamedSecret {
			return text
		}
	}
	// The place may know a shape that the member does not, or a stricter one.
	for _, shape := range place.Shapes {
		if s.shape.Type == "" || s.shape.Pattern == "" && shape.Pattern != "" {
			s.shape = shape
		}
	}
	isVariableForOtherType := slices.Contains([]model.JSONType{model.JSONBoolean, model.JSONInteger, model.JSONNumber}, s.Schema.JSONType())
	// A variable's value was made up before its field was known.
	isMisfit := (place.IsSensitive || place.IsNamedSecret) && redact.IsMadeUp(text) && !s.shape.Fits(text)
	if !place.HoldsSecret(text) && !isMisfit || isVariableForOtherType || slices.Contains(s.Enum(), any(text)) || namesSomething(text) {
		return text
	}
	replaced := r.makeUp(s, text)
	if place.IsNamedSecret {
		r.passwords[text] = replaced
	}
	return replaced
}

// namesSomething reports whether text is an ARN, or has no more than a variable of the scenario's.
func namesSomething(text string) bool {
	withName := strings.Replace(text, NameVariable, Roles[0], 1)
	return strings.HasPrefix(text, "arn:") || IsScenarioVariable(text) || withName != text && redact.IsMadeUp(withName)
}

func (r *SecretReplacer) numberOf(secret string) int {
	r.numbers[secret] = cmp.Or(r.numbers[secret], len(r.numbers)+1)
	return r.numbers[secret]
}

func (r *SecretReplacer) makeUp(s Member, secret string) string {
	number := r.numberOf(secret)
	if strings.Contains(secret, NameVariable) {
		// It may be what keeps two resources apart.
		return NameVariable + "-made-up-" + strconv.Itoa(number)
	}
	if text := s.madeUpText(secret, number); text != secret {
		return text
	}
	return s.madeUpText(secret, number+1)
}

// grammarKeys have the words of a policy's or a state machine's own language as their values.
var grammarKeys = []string{"Action", "Effect", "ErrorEquals", "Mode", "QueryLanguage", "Service", "Type", "Version"}

// document keeps the form of text that holds JSON, which AWS would refuse as a mere word. The models mark
// whole definitions as sensitive, and in those it also keeps the words by which the parts refer to each other.
func (r *SecretReplacer) document(place model.Place, decoded any) any {
	encoded := document.JSON(decoded)
	place.Shapes = nil
	return place.Map(decoded, func(at model.Place, value any) any {
		text, isText := value.(string)
		if _, isNumber := value.(float64); isNumber && (at.IsNamedSecret || at.IsSensitive) {
			return float64(r.numberOf(document.Text(value)))
		}
		isKey := strings.Contains(encoded, document.JSON(text)+":")
		isPath := text == "$" || strings.HasPrefix(strings.TrimLeft(text, "$"), ".") && text[0] == '$'
		isGrammar := !at.IsNamedSecret && (isKey || isPath || slices.Contains(grammarKeys, at.Name))
		if !isText || !at.HoldsSecret(text) || isGrammar || namesSomething(text) {
			return value
		}
		return r.makeUp(anyText, text)
	})
}

// anyText is a member of which nothing is known.
var anyText = Member{Schema: model.Anything, shape: &model.Shape{}}

// Variable replaces the value that the hints give to a variable such as $DB_PASSWORD, which may be used in any field.
func (r *SecretReplacer) Variable(name, value string) string {
	place := model.Place{IsNamedSecret: redact.IsSecretMember(name)}
	if document.IsFlag(value) {
		return value
	}
	return r.text(anyText, place, value)
}
