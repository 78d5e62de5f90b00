package drift

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// firstNumbers has the lowest value of each numbered variable. Each resource gets four ports and four priorities,
// and the second of each is left to its script.
var firstNumbers = map[string]int64{
	scenario.Port: 10_000, scenario.Port2: 10_002, scenario.Port3: 10_003,
	scenario.Priority: 1_000, scenario.Priority2: 1_002, scenario.Priority3: 1_003,
}

// numberedResources is how many resources get numbers of their own. More would pass 50,000, the highest priority of a rule.
const numberedResources = 12_000

// Var returns what ${name} would give in the resource's scenario, as for "self.arn" or "balancer.name".
func (r *Resource) Var(name string) (string, error) {
	v := scenario.Variable{Name: name}
	owner, attribute, _ := strings.Cut(name, ".")
	for fixture := range r.fixtures {
		if fixture.Name == owner {
			v = scenario.Variable{Fixture: fixture, Name: attribute}
		}
	}
	value, err := r.variable(v)
	if err != nil {
		return "", badScenario(err)
	}
	return value, nil
}

func (r *Resource) variable(v scenario.Variable) (string, error) {
	owner := r
	if v.Fixture != nil {
		owner = r.fixtures[v.Fixture]
	}
	if owner == nil {
		return "", fmt.Errorf("the fixture %s does not exist yet", v.Fixture.Name)
	}
	switch v.Name {
	case scenario.Name:
		return owner.name, nil
	case scenario.SelfARN, "arn":
		if !owner.wasApplied() || owner.seen.arn() == "" {
			return "", fmt.Errorf("%s has no ARN", owner)
		}
		return owner.seen.arn(), nil
	case scenario.Status:
		if !owner.wasApplied() {
			return "", fmt.Errorf("%s has no status yet", owner)
		}
		return v.In(owner.seen.Unstructured)
	}
	if first, numbered := firstNumbers[v.Name]; numbered {
		return strconv.FormatInt(first+r.serial%numberedResources*4, 10), nil
	}
	return r.engine.NetworkVariable(v.Name)
}

// NetworkVariable returns a value such as that of "network.vpc".
func (e *Engine) NetworkVariable(name string) (string, error) {
	value := e.network[name]
	if value == "" {
		return "", fmt.Errorf("${%s} has no value in this run", name)
	}
	return value, nil
}

func (r *Resource) value(template scenario.Template) (document.Value, error) {
	value, err := template.Value(r.variable)
	if err != nil {
		return value, badScenario(err)
	}
	return value, nil
}

// render makes the manifest of a scenario's resource, or of a fixture.
func (r *Resource) render(declared scenario.Resource) (*unstructured.Unstructured, error) {
	manifest, err := declared.Manifest(r.variable)
	if err != nil {
		return nil, badScenario(err)
	}
	return manifest, nil
}
