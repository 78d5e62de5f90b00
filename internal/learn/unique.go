package learn

import (
	"regexp"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

var (
	nameVariable   = variable(scenario.Name)
	uniqueVariable = regexp.MustCompile(`\$\{(name|port|priority)\}`)
	// nameParts are a prefix such as alias/, the name itself, and a suffix that tells the sort of resource.
	nameParts    = regexp.MustCompile(`^([a-z/]*/)?.*?(\.[a-z]+)?$`)
	wantedSuffix = regexp.MustCompile(`(?i)end(?:s|ing)? (?:with|in) (?:the )?["']?(\.[a-z]+)`)
)

// hasUniqueVariable reports whether any two resources that are made from a spec differ.
func hasUniqueVariable(spec object) bool { return uniqueVariable.MatchString(jsonOf(spec)) }

// uniqueName puts ${name} in the place of a name, and keeps the parts that AWS may insist on.
func uniqueName(name string) string {
	return nameParts.ReplaceAllString(name, "${1}$${name}${2}")
}

// withWantedSuffix gives a spec's name the suffix that AWS asked for in a refusal, as it does for a FIFO queue.
// It returns nil if AWS asked for none.
func withWantedSuffix(spec object, refusal error) object {
	if refusal == nil {
		return nil
	}
	match := wantedSuffix.FindStringSubmatch(refusal.Error())
	if match == nil {
		return nil
	}
	for _, field := range sortedKeys(spec) {
		if spec[field] == nameVariable {
			spec = with(spec, field, nameVariable+match[1])
		}
	}
	return spec
}

// madeUnique puts ${name} into what identifies a resource that has no name: an immutable URL or suffix.
// It returns nil if there is no such field.
func (l *learner) madeUnique(r resource) object {
	kind := l.Kinds[r.kind]
	for _, field := range kind.Fields() {
		if !kind.Is(ack.Immutable, field) && !kind.Is(ack.Unique, field) {
			continue
		}
		text, _ := r.spec[field].(string)
		if strings.Contains(text, "://") {
			return with(r.spec, field, strings.Replace(text, "://", "://"+nameVariable+".", 1))
		}
		if endsIn(field, "suffix", "name") && (text == "" || kind.Is(ack.Unique, field)) {
			return with(r.spec, field, nameVariable)
		}
	}
	return nil
}
