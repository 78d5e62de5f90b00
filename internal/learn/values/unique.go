package values

import (
	"cmp"
	"os"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// UniqueLike returns a text with ${name} in it that has the form of another.
func (s Member) UniqueLike(text string) string {
	text = os.Expand(text, func(name string) string { return cmp.Or(s.source.Network[name], scenario.Placeholder(name)) })
	switch {
	case strings.HasPrefix(text, "arn:"):
		return text[:strings.LastIndexAny(text, ":/")+1] + NameVariable
	case strings.Contains(text, "://"):
		return strings.Replace(text, "://", "://"+NameVariable+".", 1)
	case strings.Contains(text, "@"):
		_, domain, _ := strings.Cut(text, "@")
		return NameVariable + "@" + domain
	default:
		return s.uniqueText()
	}
}

// uniqueText returns a form with ${name} in it that fits the member.
func (s Member) uniqueText() string {
	for _, form := range append(s.suggestedForms(""), "WORD") {
		if s.shape.Fits(strings.ReplaceAll(form, "WORD", "ad-00000000-1")) {
			return strings.ReplaceAll(form, "WORD", NameVariable)
		}
	}
	return NameVariable
}

// SmallestSpec has the likeliest value for each field that is needed, and a name if the kind has one.
func (source *Source) SmallestSpec(kind string) document.Object {
	spec, described := document.Object{}, source.Kinds[kind]
	for _, field := range described.Fields() {
		s := source.Field(kind, field)
		sibling, _ := source.Sibling(kind, field)
		isName := s.Schema.JSONType() == model.JSONString && sibling == "" && (field == "name" || described.IsID(field) && model.EndsInWord(field, "name", "identifier", "prefix"))
		switch {
		case isName:
			spec[field] = s.uniqueText()
		case described.Needs(field, source.Service) && described.Target(field) == "":
			spec = document.With(spec, field, s.First())
		}
	}
	return spec
}

// NameVariable gives each resource another name.
var NameVariable = scenario.Placeholder(scenario.Name)
