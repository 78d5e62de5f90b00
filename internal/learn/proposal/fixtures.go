package proposal

import (
	"regexp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/document"
)

// OwnPrefix starts the name of a fixture of which each resource gets its own.
const OwnPrefix = "own-"

// variableOwner matches the start of ${OWNER.…}, but not of the escaped $${.
var variableOwner = regexp.MustCompile(`(?:^|[^$])\$\{([A-Za-z][A-Za-z0-9-]*)\.`)

// FixturesIn lists the fixtures that text names.
func FixturesIn(text string) []string {
	var names []string
	for _, match := range variableOwner.FindAllStringSubmatch(text, -1) {
		if match[1] != "self" && match[1] != "network" {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Fixtures are the resources that specs may refer to, by name.
type Fixtures map[string]Resource

// Missing returns the first fixture that a spec names and that is not among these, or "".
func (f Fixtures) Missing(spec document.Object) string {
	for _, name := range FixturesIn(document.JSON(spec)) {
		if _, defined := f[name]; !defined {
			return name
		}
	}
	return ""
}
