package drift

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Var returns the value of a built-in variable, such as scenario.SelfARN or "network.address1".
func (t *Trial) Var(name string) string {
	value, err := t.variable(scenario.Variable{Name: name})
	t.ok(BadScenario, err)
	return value
}

// Substitute makes ${FIXTURE.arn} an ARN of the script's own. The trial then does not need that fixture.
func (t *Trial) Substitute(fixture, arn string) {
	t.substitutes[fixture] = arn
	t.needs = slices.DeleteFunc(slices.Clone(t.needs), func(f *scenario.Fixture) bool { return f.Name == fixture })
}

// Each trial gets four ports and four priorities. The second of each is left to its script.
var firstNumbers = map[string]int64{
	scenario.Port: 10_000, scenario.Port2: 10_002, scenario.Port3: 10_003,
	scenario.Priority: 1_000, scenario.Priority2: 1_002, scenario.Priority3: 1_003,
}

func (t *Trial) variable(v scenario.Variable) (string, error) {
	owner := t
	if v.Fixture != nil {
		if arn, substituted := t.substitutes[v.Fixture.Name]; substituted && v.Name == "arn" {
			return arn, nil
		}
		if owner = t.fixtures[v.Fixture]; owner == nil {
			return "", fmt.Errorf("the fixture %s does not exist yet", v.Fixture.Name)
		}
	}
	switch v.Name {
	case scenario.Name:
		return owner.name, nil
	case scenario.SelfARN, "arn":
		if owner.object == nil {
			return "", fmt.Errorf("%s has no ARN yet", owner.record.Resource)
		}
		return owner.object.arn(), nil
	}
	if first, numbered := firstNumbers[v.Name]; numbered {
		return strconv.FormatInt(first+t.serial%12_000*4, 10), nil
	}
	return t.engine.network[v.Name], nil
}

// awaitFixtures has the trial's fixtures created side by side.
func (t *Trial) awaitFixtures() {
	var creating sync.WaitGroup
	for _, f := range t.needs {
		creating.Go(func() { t.engine.fixture(t.ctx, f) })
	}
	creating.Wait()
	for _, f := range t.needs {
		fixture := t.engine.fixture(t.ctx, f)
		if t.fixtures[f] = fixture; fixture.Failed() && !t.Failed() {
			t.Failf(NoFixture, "the fixture %s failed: %s", f.Name, fixture.failure.message)
			t.blame = append([]string{fixture.record.ID}, fixture.blame...)
		}
	}
}

func (t *Trial) value(template scenario.Template) scenario.Value {
	if t.Failed() {
		return scenario.Value{}
	}
	value, err := template.Value(t.variable)
	t.ok(BadScenario, err)
	return value
}
