package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Trial makes resources and calls AWS, and in the end judges and deletes all that it has made. It is safe for concurrent use.
// A suite has one, in its Env.
type Trial struct {
	trial     *engine.Trial
	scenarios map[string]*scenario.Scenario
}

// Document is a JSON object whose shape depends on an operation or a CRD.
type Document = map[string]any

// Create applies one YAML manifest, and returns once the controller has created the resource and settled.
// A manifest needs only its kind and its spec. Without a name of its own it gets one from NewName.
func (t *Trial) Create(ctx context.Context, manifest string) (*Resource, error) {
	parsed, err := parseManifest(manifest)
	if err != nil {
		return nil, fmt.Errorf("reading the manifest: %w", err)
	}
	if err := t.checkFields(parsed); err != nil {
		return nil, err
	}
	created, err := t.trial.Create(ctx, parsed)
	if err != nil {
		return nil, t.explain(ctx, err)
	}
	return &Resource{created, t}, nil
}

// Scenario creates the fixtures of a scenario, and returns its field. Field.Create then makes the resource.
func (t *Trial) Scenario(ctx context.Context, name string) (*Field, error) {
	found, err := t.findScenario(name)
	if err != nil {
		return nil, err
	}
	field, err := step.NewField(ctx, t.trial, found)
	if err != nil {
		return nil, err
	}
	return &Field{&Resource{field.Resource, t}, field}, nil
}

func (t *Trial) findScenario(name string) (*scenario.Scenario, error) {
	scenarios := t.scenarios
	if scenarios[name] == nil {
		return nil, fmt.Errorf("there is no scenario %q; %s", name, yamltree.Suggest(name, slices.Collect(maps.Keys(scenarios))))
	}
	return scenarios[name], nil
}

// Call calls AWS behind the controller's back. The input and the reply have the AWS CLI's form.
// It tries again while AWS is failing or throttling.
func (t *Trial) Call(ctx context.Context, action string, input Document) (Document, error) {
	plain, err := plainJSON(input)
	if err != nil {
		return nil, fmt.Errorf("the input of %s: %w", action, err)
	}
	return t.trial.Engine.Call(ctx, action, plain)
}

// plainJSON lets a caller put Go's own slices, numbers and structs into a document.
func plainJSON(document Document) (plain Document, err error) {
	text, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &plain)
	return plain, err
}

// NewName returns a name that nothing else in the environment has, for a custom resource or in AWS.
func (t *Trial) NewName() string { return t.trial.Engine.NewName() }

// Var returns one of the scenario files' ${network.…} variables, such as "network.vpc".
func (t *Trial) Var(name string) (string, error) { return t.trial.Engine.NetworkVariable(name) }

// Defer runs cleanup when the trial ends, before the resources that exist by now are deleted.
func (t *Trial) Defer(cleanup func()) { t.trial.Defer(func(context.Context) { cleanup() }) }

// explain keeps the controller from being blamed for a wait that a broken environment made it miss.
func (t *Trial) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	return t.trial.Engine.Explain(ctx, err)
}

var errNoDataPlane = errors.New("this AWS back end has no data plane that can be reached")

// Endpoint returns the URL at which a resource, such as a listener, takes clients' requests.
func (t *Trial) Endpoint(arn string) (string, error) {
	if t.trial.Engine.Backend.DataPlane == nil {
		return "", errNoDataPlane
	}
	return t.trial.Engine.Backend.DataPlane.Endpoint(arn)
}

// Serve makes the data plane send the requests for a target to a handler in this process.
func (t *Trial) Serve(address string, port int32, backend http.Handler) error {
	if t.trial.Engine.Backend.DataPlane == nil {
		return errNoDataPlane
	}
	t.trial.Engine.Backend.DataPlane.Attach(address, port, backend)
	return nil
}

// RecordTraffic adds to the report how many of a step's requests each back end answered, and how many failed.
func (t *Trial) RecordTraffic(step string, answered map[string]int, failed int) {
	t.trial.Record(func(record *report.Trial) {
		record.Traffic = append(record.Traffic, report.Traffic{Step: step, Requests: answered, Failures: failed})
	})
}
