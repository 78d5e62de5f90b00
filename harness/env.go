package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// Env is a running controller, with a cluster and an AWS of its own. It is safe for concurrent use.
type Env drift.Trial

func (e *Env) trial() *drift.Trial   { return (*drift.Trial)(e) }
func (e *Env) engine() *drift.Engine { return e.trial().Engine() }

// Document is a JSON object whose shape depends on an operation or a CRD.
type Document = map[string]any

// Create applies a YAML manifest, and returns once the controller has created the resource and come to rest.
// A manifest needs only its kind and its spec. Without a name of its own it gets one from NewName.
func (e *Env) Create(ctx context.Context, manifest string) (*Resource, error) {
	var parsed unstructured.Unstructured
	if err := yaml.UnmarshalStrict([]byte(manifest), &parsed.Object); err != nil {
		return nil, fmt.Errorf("reading the manifest: %w", err)
	}
	created, err := e.trial().Create(ctx, &parsed)
	if err != nil {
		return nil, e.explain(ctx, err)
	}
	return &Resource{created, e}, nil
}

// Scenario creates the fixtures of a scenario, and returns its field. Field.Create then makes the resource.
func (e *Env) Scenario(ctx context.Context, name string) (*Field, error) {
	scenarios := e.engine().Scenarios
	if scenarios[name] == nil {
		return nil, fmt.Errorf("there is no scenario %q; %s", name, yamltree.Suggest(name, slices.Collect(maps.Keys(scenarios))))
	}
	field, err := e.trial().Field(ctx, scenarios[name])
	if err != nil {
		return nil, err
	}
	return &Field{&Resource{field.Resource, e}, field}, nil
}

// Call calls AWS behind the controller's back. The input and the reply have the AWS CLI's form.
// It tries again while AWS is failing or throttling.
func (e *Env) Call(ctx context.Context, action string, input Document) (Document, error) {
	plain, err := plainJSON(input)
	if err != nil {
		return nil, fmt.Errorf("the input of %s: %w", action, err)
	}
	return e.engine().Call(ctx, action, plain)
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
func (e *Env) NewName() string { return e.engine().NewName() }

// Var returns one of the scenario files' ${network.…} variables, such as "network.vpc".
func (e *Env) Var(name string) (string, error) { return e.engine().NetworkVariable(name) }

// Defer runs cleanup when the environment stops, before the resources that exist by now are deleted.
func (e *Env) Defer(cleanup func()) { e.trial().Defer(func(context.Context) { cleanup() }) }

var errNoDataPlane = errors.New("this AWS back end has no data plane that can be reached")

// Endpoint returns the URL at which a resource, such as a listener, takes clients' requests.
func (e *Env) Endpoint(arn string) (string, error) {
	if e.engine().DataPlane == nil {
		return "", errNoDataPlane
	}
	return e.engine().DataPlane.Endpoint(arn)
}

// Serve makes the data plane send the requests for a target to a handler in this process.
func (e *Env) Serve(address string, port int32, backend http.Handler) error {
	if e.engine().DataPlane == nil {
		return errNoDataPlane
	}
	e.engine().DataPlane.Attach(address, port, backend)
	return nil
}

// RecordTraffic adds to the report how many of a step's requests each back end answered, and how many failed.
func (e *Env) RecordTraffic(step string, answered map[string]int, failed int) {
	e.trial().AddTraffic(report.Traffic{Step: step, Requests: answered, Failures: failed})
}
