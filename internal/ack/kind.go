// Package ack knows ACK's conventions: what a custom resource's annotations and conditions mean, and what each Kind is in AWS.
package ack

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// Kind is a custom resource that a controller manages, with all that is known of it. It is safe for concurrent use.
type Kind struct {
	Name     string
	Resource schema.GroupVersionResource
	// Spec and Status are the CRD's schemas. They are shared, and must not be modified.
	Spec, Status *model.Shape
	// references are by the member's own name in lower case.
	references map[string]Reference

	mu    sync.RWMutex
	facts []Fact
}

// Kinds are a controller's, by name.
type Kinds map[string]*Kind

// Clone returns kinds whose facts can change without changing these.
func (kinds Kinds) Clone() Kinds {
	clones := Kinds{}
	for name, k := range kinds {
		clones[name] = &Kind{Name: k.Name, Resource: k.Resource, Spec: k.Spec, Status: k.Status, references: k.references, facts: k.Facts()}
	}
	return clones
}

// Fields lists the top-level fields of the kind's spec.
func (k *Kind) Fields() []string { return k.Spec.Fields() }

// Service returns ACK's name for the kind's service.
func (k *Kind) Service() string { return serviceOf(k.Resource.Group) }

func serviceOf(group string) string {
	name, _, _ := strings.Cut(group, ".")
	return name
}

// ServiceOf returns ACK's name for the service of a controller, which is the first word of its CRDs' group.
func ServiceOf(crds []apiextensionsv1.CustomResourceDefinition) (string, error) {
	var names []string
	for _, crd := range crds {
		name := serviceOf(crd.Spec.Group)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return "", errors.New("its config/default has no CRD of an AWS service")
	case 1:
		return names[0], nil
	default:
		return "", fmt.Errorf("its config/default has the CRDs of several services, %s; want those of one", strings.Join(names, " and "))
	}
}

// KindsOf describes the stored version of each CRD. Fill adds what the CRDs do not say.
func KindsOf(crds []apiextensionsv1.CustomResourceDefinition) Kinds {
	kinds := Kinds{}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			if !version.Storage || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
				continue
			}
			parts := version.Schema.OpenAPIV3Schema.Properties
			spec, status := parts["spec"], parts["status"]
			k := &Kind{
				Name:     crd.Spec.Names.Kind,
				Resource: schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural},
				Spec:     shapeOf(&spec),
				Status:   shapeOf(&status),
			}
			k.Add(Immutable, FromCRD, immutableFields(&spec)...)
			k.Add(Unique, FromNames, "name")
			kinds[k.Name] = k
		}
	}
	return kinds
}

// immutableFields finds the rule that ACK's code generator writes for `is_immutable`.
func immutableFields(spec *apiextensionsv1.JSONSchemaProps) []string {
	var fields []string
	for name, field := range spec.Properties {
		for _, validation := range field.XValidations {
			rule := strings.Join(strings.Fields(validation.Rule), "")
			if rule == "self==oldSelf" || rule == "oldSelf==self" {
				fields = append(fields, name)
			}
		}
	}
	return fields
}
