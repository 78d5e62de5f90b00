package learn

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
)

// secretFixture is the one Secret that every reference to a secret is pointed at. A manifest's own
// secrets are never read, so they cannot reach the artifacts.
const secretFixture = "a-secret"

func secretReference() object {
	return object{"name": variable(secretFixture + ".name"), "key": "value"}
}

// fixtureName names the fixture that stands for one manifest, for the others that refer to it.
func (m *manifest) fixtureName() string {
	name, prefix := ack.Kebab(m.name), ack.Kebab(m.kind)+"-"
	return prefix + strings.TrimPrefix(name, prefix)
}

// fixtureValues gives one attribute, such as "arn", of each of a kind's three fixtures.
func fixtureValues(kind, attribute string) valueGroup {
	return forEachRole(variable(ack.Kebab(kind) + "NUMBER." + attribute))
}

// defineFixturesOf makes fixtures of a sample that came to rest. The first of each kind also gives the kind's three.
func (l *learner) defineFixturesOf(s *sample) {
	if s.err != nil {
		return
	}
	for i := range roles {
		l.defineFixture(ack.Kebab(s.kind)+strconv.Itoa(i+1), s.resource)
	}
	for _, m := range s.manifests {
		l.defineFixture(m.fixtureName(), s.resource)
	}
}

// defineFixture adds a fixture, unless its name is taken. It is created when it is first needed, and kept until learning ends.
func (l *learner) defineFixture(name string, r resource) {
	if _, defined := l.fixtures[name]; defined {
		return
	}
	_, err := l.library.Load(fileOf(name, l.fixturesDocument(name, r)))
	if err != nil {
		return // A manifest's name may not suit a fixture. Whatever refers to it then says that it is missing.
	}
	l.fixtures[name] = r
	l.releases = append(l.releases, l.engine.Keep(l.library.Fixture(name)))
}

func (l *learner) releaseFixtures(ctx context.Context) {
	inParallel(l.engine.Parallel, l.releases, func(release func(context.Context)) { release(ctx) })
}

// missingFixture returns the first fixture that a spec names and that is not defined, or "".
func (l *learner) missingFixture(spec object) string {
	for _, name := range fixturesIn(jsonOf(spec)) {
		if _, defined := l.fixtures[name]; !defined {
			return name
		}
	}
	return ""
}

// variableOwner matches the start of ${OWNER.…}, but not of the escaped $${.
var variableOwner = regexp.MustCompile(`(?:^|[^$])\$\{([A-Za-z][A-Za-z0-9-]*)\.`)

// fixturesIn lists the fixtures that text names.
func fixturesIn(text string) []string {
	var names []string
	for _, match := range variableOwner.FindAllStringSubmatch(text, -1) {
		if match[1] != "self" && match[1] != "network" {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
