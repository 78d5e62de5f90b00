package learn

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// resource is a kind and a spec. One that the controller has brought to Synced is a model for others.
type resource struct {
	kind string
	spec object
}

// pending is a manifest that has not been tried yet.
type pending struct {
	resource
	// manifests all come to this spec.
	manifests []*manifest
	err       error
}

func (in *Input) hasManifest(kind string) bool {
	return slices.ContainsFunc(in.manifests, func(m *manifest) bool { return m.kind == kind })
}

// fixtureOf names the fixture that stands for one manifest, for the others that refer to it.
func (in *Input) fixtureOf(m *manifest) string {
	name := kebab(m.name)
	if stem := kebab(m.kind) + "-"; !strings.HasPrefix(name, stem) {
		name = stem + name
	}
	return name
}

// findModels creates each manifest once. It goes in rounds, because a manifest needs the fixtures that it refers to.
func (l *learner) findModels(ctx context.Context) {
	waiting := l.resolveAll()
	for ctx.Err() == nil {
		var ready []*pending
		waiting = slices.DeleteFunc(waiting, func(p *pending) bool {
			isReady := l.missingFixture(p.spec) == ""
			if isReady {
				ready = append(ready, p)
			}
			return isReady
		})
		if len(ready) == 0 {
			break
		}
		inParallel(l.engine.Parallel, ready, func(p *pending) {
			l.progress("creating the " + p.kind + " of " + filepath.Base(p.manifests[0].position))
			p.spec, p.err = l.repair(ctx, p.resource)
		})
		for _, p := range ready {
			l.adopt(p)
		}
	}
	for _, p := range waiting {
		l.reject(p.manifests[0], fmt.Errorf("it needs ${%s.…}, and no manifest for that became Synced", l.missingFixture(p.spec)))
	}
}

// resolveAll returns the distinct specs of the kinds that are wanted, the shortest first.
func (l *learner) resolveAll() []*pending {
	var all []*pending
	for _, m := range l.manifests {
		spec, err := l.resolve(m)
		if err != nil {
			l.reject(m, err)
			continue
		}
		i := slices.IndexFunc(all, func(p *pending) bool { return p.kind == m.kind && same(p.spec, spec) })
		if i < 0 {
			i, all = len(all), append(all, &pending{resource: resource{m.kind, spec}})
		}
		all[i].manifests = append(all[i].manifests, m)
	}
	slices.SortStableFunc(all, func(a, b *pending) int {
		if more := len(a.spec) - len(b.spec); more != 0 {
			return more
		}
		return strings.Compare(jsonOf(a.spec), jsonOf(b.spec))
	})
	return all
}

func (l *learner) reject(m *manifest, err error) {
	problem := fmt.Sprintf("%s: nothing is learned from this %s: %v", m.position, m.kind, err)
	l.result.Notices = append(l.result.Notices, problem)
	if l.rejected[m.kind] == "" {
		l.rejected[m.kind] = problem
	}
}

// adopt makes a model of a manifest that became Synced. The first of each kind also gives the kind's three fixtures.
func (l *learner) adopt(p *pending) {
	if p.err != nil {
		l.reject(p.manifests[0], p.err)
		return
	}
	var names []string
	if len(l.models[p.kind]) == 0 {
		for i := range roles {
			names = append(names, kebab(p.kind)+strconv.Itoa(i+1))
		}
	}
	for _, m := range p.manifests {
		names = append(names, l.fixtureOf(m))
	}
	l.models[p.kind] = append(l.models[p.kind], p.spec)
	for _, name := range names {
		l.define(name, p.resource)
	}
}

// define adds a fixture, which is created when it is first needed and kept until learning ends.
func (l *learner) define(name string, r resource) {
	if _, defined := l.fixtures[name]; defined {
		return
	}
	_, err := l.library.Load(fileOf(name, l.fixturesDocument(name, r)))
	if err == nil {
		l.fixtures[name] = r
		l.releases = append(l.releases, l.engine.Keep(l.library.Fixture(name)))
	}
}

func (l *learner) missingFixture(data any) string {
	for _, name := range fixturesIn(jsonOf(data)) {
		if _, defined := l.fixtures[name]; !defined {
			return name
		}
	}
	return ""
}

func fileOf(name string, text []byte) []scenario.File {
	return []scenario.File{{FS: fstest.MapFS{"file": {Data: text}}, Path: "file", Shown: name}}
}

// compile checks a resource as a scenario file would be, and makes of it what the engine takes.
func (l *learner) compile(r resource) (*scenario.Fixture, error) {
	const name = "under-test"
	library := *l.library
	_, err := library.Load(fileOf(r.kind, l.fixturesDocument(name, r)))
	return library.Fixture(name), err
}

// create returns a resource that has settled.
func (l *learner) create(ctx context.Context, t *drift.Trial, r resource) (*drift.Resource, error) {
	compiled, err := l.compile(r)
	if err != nil {
		return nil, err
	}
	field, err := t.Field(ctx, &scenario.Scenario{Resource: compiled.Resource, Uses: compiled.Uses})
	if err != nil {
		return nil, err
	}
	return field.Resource, field.Create(ctx)
}

// createCopies fails unless some number of resources of one spec can exist together.
func (l *learner) createCopies(ctx context.Context, r resource, copies int) error {
	return l.experiment(ctx, "learn "+r.kind, func(ctx context.Context, t *drift.Trial) error {
		for range copies {
			if _, err := l.create(ctx, t, r); err != nil {
				return err
			}
		}
		return nil
	})
}

var (
	uniqueVariable = regexp.MustCompile(`\$\{(name|port|priority)\}`)
	wantedSuffix   = regexp.MustCompile(`(?i)end(?:s|ing)? (?:with|in) (?:the )?["']?(\.[a-z]+)`)
)

// repair returns the first form of a spec that any number of checks can create side by side.
func (l *learner) repair(ctx context.Context, r resource) (object, error) {
	if !uniqueVariable.MatchString(jsonOf(r.spec)) {
		if unique := l.madeUnique(r); unique != nil && l.createCopies(ctx, resource{r.kind, unique}, 1) == nil {
			return unique, nil
		}
		return r.spec, l.createCopies(ctx, r, 2)
	}
	err := l.createCopies(ctx, r, 1)
	if err == nil {
		return r.spec, nil
	}
	// Some sorts of resource must show it in their name, and AWS says how.
	if match := wantedSuffix.FindStringSubmatch(err.Error()); match != nil {
		spec := r.spec
		for field, value := range r.spec {
			if value == variable(scenario.Name) {
				spec = with(spec, field, variable(scenario.Name)+match[1])
			}
		}
		return spec, l.createCopies(ctx, resource{r.kind, spec}, 1)
	}
	return nil, err
}

// madeUnique puts ${name} into what identifies a resource that has no name: an immutable URL or suffix. It returns nil if there is none.
func (l *learner) madeUnique(r resource) object {
	kind := l.Kinds[r.kind]
	for _, field := range kind.Fields() {
		text, _ := r.spec[field].(string)
		switch {
		case !kind.Immutable(field) && !kind.Unique(field):
		case strings.Contains(text, "://"):
			return with(r.spec, field, strings.Replace(text, "://", "://${name}.", 1))
		case l.fieldSlot(r.kind, field).endsIn("suffix", "name") && (text == "" || kind.Unique(field)):
			return with(r.spec, field, variable(scenario.Name))
		}
	}
	return nil
}
