package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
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
	value, err := r.Variable(v)
	return value, verdict.OfScenario(err)
}

// Variable gives a scenario's templates their values.
func (r *Resource) Variable(v scenario.Variable) (string, error) {
	owner := r
	if v.Fixture != nil {
		owner = r.fixtures[v.Fixture]
	}
	if owner == nil {
		return "", fmt.Errorf("the fixture %s does not exist yet", v.Fixture.Name)
	}
	switch v.Name {
	case scenario.Name:
		return owner.Name, nil
	case scenario.CIDREnd:
		// The first 16 of 256 parts are left to the ranges that files spell out.
		block := r.serial % (240 * 16)
		return fmt.Sprintf("%d.%d/28", 16+block/16, block%16*16), nil
	case scenario.SelfARN, "arn":
		// A controller that has the ARN in another member of its status is faulted for that by the kind's own specs.
		if v.Fixture != nil && owner.WasApplied() && owner.Seen.ARN() == "" {
			ids := owner.Kind.IDsInReply(owner.Seen.Status())
			if i := slices.IndexFunc(ids, isARN); i >= 0 {
				return ids[i], nil
			}
		}
		if !owner.WasApplied() || owner.Seen.ARN() == "" {
			return "", owner.lacksARN()
		}
		return owner.Seen.ARN(), nil
	case scenario.Status:
		if !owner.WasApplied() {
			return "", fmt.Errorf("%s has no status yet", owner)
		}
		value, err := v.In(owner.Seen.Unstructured)
		if err != nil && owner == r && len(r.Calls().Injected()) > 0 {
			// The clean run has shown that the controller sets it when nothing fails.
			return "", verdict.Failf(verdict.Unreported, "%w", err)
		}
		return value, err
	}
	if first, numbered := firstNumbers[v.Name]; numbered {
		return strconv.FormatInt(first+r.serial%numberedResources*4, 10), nil
	}
	return r.Trial.Engine.NetworkVariable(v.Name)
}

// NetworkVariable returns a value such as that of "network.vpc".
func (e *Engine) NetworkVariable(name string) (string, error) {
	value := e.network[name]
	if value == "" {
		return "", fmt.Errorf("${%s} has no value in this run", name)
	}
	return value, nil
}

// lacksARN blames the controller if AWS has told it an ARN of the resource's. Some kinds have none.
func (r *Resource) lacksARN() error {
	for _, call := range r.Calls().ByController() {
		if r.Kind.Creates(call.Action) && slices.ContainsFunc(r.Kind.IDsInReply(call.Reply), isARN) {
			return verdict.Failf(verdict.Unreported, "%s answered with an ARN, and the status of %s has none", call.Action, r)
		}
	}
	return fmt.Errorf("%s has no ARN", r)
}

func isARN(id string) bool { return strings.HasPrefix(id, "arn:") }

// Variables gives every variable that has a value now, by the name that a scenario would write.
func (r *Resource) Variables() map[string]string {
	all := maps.Clone(r.Trial.Engine.network)
	for name := range firstNumbers {
		all[name], _ = r.Var(name)
	}
	add := func(owner string, of *Resource) {
		if !of.WasApplied() {
			return
		}
		all[owner+".arn"], _ = r.Var(owner + ".arn")
		for field, value := range of.Seen.Status() {
			all[owner+".status."+field], _ = value.(string)
		}
	}
	all[scenario.Name] = r.Name
	all[scenario.CIDREnd], _ = r.Var(scenario.CIDREnd)
	add("self", r)
	for definition, fixture := range r.fixtures {
		all[definition.Name+".name"] = fixture.Name
		add(definition.Name, fixture)
	}
	maps.DeleteFunc(all, func(_, value string) bool { return value == "" })
	return all
}

// Render makes the manifest of a scenario's resource, or of a fixture.
func (r *Resource) Render(declared scenario.Resource) (*unstructured.Unstructured, error) {
	manifest, err := declared.Manifest(r.Variable)
	return manifest, verdict.OfScenario(err)
}
