package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// scope holds the fixtures that a file can name.
type scope map[string]*definition

func (s scope) names() []string { return slices.Collect(maps.Keys(s)) }

// definition is a fixture as a file has it. Fixtures refer to one another in any order,
// so each is read when it is first needed.
type definition struct {
	fixture   *Fixture
	key, body *yamltree.Node
	scope     scope
	read      bool
}

var validIdentifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`)

// define returns outer with the fixtures of documents laid over it, all of them read.
func (p *parser) define(outer scope, documents []*yamltree.Node) scope {
	inner := scope{}
	maps.Copy(inner, outer)
	var own []*definition
	for _, document := range documents {
		for _, entry := range p.Entries(document.Get("fixtures")) {
			name := entry.Key.Text
			if !validIdentifier.MatchString(name) || name == "self" || name == "network" {
				p.Fail(entry.Key.Errorf("%q cannot name a fixture: use letters, digits and hyphens, and neither self nor network", name))
			}
			if other := inner[name]; slices.Contains(own, other) {
				p.Fail(entry.Key.Errorf("the fixture name %q is repeated; it is also at %s", name, other.key.Position()))
			}
			inner[name] = &definition{fixture: &Fixture{Name: name}, key: entry.Key, body: entry.Value, scope: inner}
			own = append(own, inner[name])
		}
	}
	for _, d := range own {
		p.fixture(d)
	}
	return inner
}

// fixture reads a definition, unless it has been read already.
func (p *parser) fixture(d *definition) *Fixture {
	if i := slices.Index(p.reading, d); i >= 0 {
		var cycle []string
		for _, member := range append(slices.Clone(p.reading[i:]), d) {
			cycle = append(cycle, member.fixture.Name)
		}
		p.Fail(d.key.Errorf("fixtures need one another in a cycle: %s", strings.Join(cycle, " -> ")))
	}
	if d.read || p.Err != nil {
		return d.fixture
	}
	d.read = true
	p.Keys(d.body, append([]string{"shared"}, fixtureKeys...)...)
	shared := d.body.Get("shared")
	d.fixture.IsOwn = shared != nil && !p.Flag(shared)
	if p.Err != nil {
		return d.fixture
	}
	p.reading = append(p.reading, d)
	u := &itemParser{parser: p, scope: d.scope, uses: &d.fixture.Uses}
	u.needs(d.body.Get("needs"))
	d.fixture.Resource = u.resource(d.body.Filter(func(key string) bool { return key != "shared" }))
	p.reading = p.reading[:len(p.reading)-1]
	return d.fixture
}

// fixtureNamed returns the fixture that a scalar names, or an empty one after an error.
func (u *itemParser) fixtureNamed(n *yamltree.Node) *Fixture {
	d := u.scope[u.Text(n)]
	if d == nil {
		if u.Err == nil { // A suggestion is costly, and only the first error is kept.
			u.Fail(n.Unknown("fixture", u.scope.names()))
		}
		return &Fixture{}
	}
	return u.fixture(d)
}

func (u *itemParser) needs(list *yamltree.Node) {
	for _, n := range list.OneOrMany() {
		fixture := u.fixtureNamed(n)
		if err := u.uses.addFixture(fixture); err != nil {
			u.Fail(n.Errorf("%w", err))
			return
		}
	}
}

// maxFixturesNamed bounds memory, since every resource that is like a fixture has a copy of its list of fixtures.
const maxFixturesNamed = 256

func (u *Uses) addFixture(fixture *Fixture) error {
	return u.add(Uses{Fixtures: []*Fixture{fixture}, Network: fixture.Network})
}

func (u *Uses) add(more Uses) error {
	for _, fixture := range more.Fixtures {
		if !slices.Contains(u.Fixtures, fixture) {
			u.Fixtures = append(u.Fixtures, fixture)
		}
	}
	u.Network = slices.Compact(slices.Sorted(slices.Values(slices.Concat(u.Network, more.Network))))
	if len(u.Fixtures) > maxFixturesNamed {
		return fmt.Errorf("one scenario or fixture names more than the limit of %d fixtures", maxFixturesNamed)
	}
	return nil
}

// allFixtures lists those that are named directly, and those that they need in turn.
func (u Uses) allFixtures() []*Fixture {
	var all []*Fixture
	seen := map[*Fixture]bool{}
	for queue := slices.Clone(u.Fixtures); len(queue) > 0; queue = queue[1:] {
		if fixture := queue[0]; !seen[fixture] {
			seen[fixture] = true
			all = append(all, fixture)
			queue = append(queue, fixture.Fixtures...)
		}
	}
	return all
}
