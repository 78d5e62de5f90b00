package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Kind is a custom resource that the controller manages.
type Kind struct {
	Resource     schema.GroupVersionResource
	spec, status *shape
	// SpecSchema and StatusSchema are the CRD's own, and must not be modified.
	SpecSchema, StatusSchema *apiextensionsv1.JSONSchemaProps

	immutable []string
	// unique lists the spec fields in which AWS lets no two resources agree, at least under one parent.
	unique []string
	// example, if set, names the scenario that is to stand for the kind.
	example string
}

// Fields lists the top-level fields of the kind's spec.
func (k Kind) Fields() []string { return slices.Sorted(maps.Keys(k.spec.fields)) }

// Service returns ACK's name for the kind's service.
func (k Kind) Service() string { return serviceOf(k.Resource.Group) }

func serviceOf(group string) string {
	name, _, _ := strings.Cut(group, ".")
	return name
}

// Immutable reports whether a top-level field of the spec cannot change once it is set.
// A kind from KindsOf knows what its CRD says, and one from Library.Kinds also what the files add.
func (k Kind) Immutable(field string) bool { return slices.Contains(k.immutable, field) }

// Unique reports whether no two resources of the kind may agree in a top-level field of the spec.
func (k Kind) Unique(field string) bool { return slices.Contains(k.unique, field) }

// Target returns the top-level field that another one fills in, as policyRefs does policies and
// vpcRef does vpcID. It returns "" for a field that is no such reference.
func (k Kind) Target(field string) string {
	var names []string
	if stem, isList := strings.CutSuffix(field, "Refs"); isList {
		names = []string{stem + "s", stem + "IDs", stem + "ARNs", strings.TrimSuffix(stem, "y") + "ies"}
	} else if stem, isReference := strings.CutSuffix(field, "Ref"); isReference {
		names = []string{stem, stem + "ID", stem + "ARN", stem + "Name"}
	}
	for _, name := range names {
		if k.spec.fields[name] != nil {
			return name
		}
	}
	return ""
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

// KindsOf describes the stored version of each CRD, by kind.
func KindsOf(crds []apiextensionsv1.CustomResourceDefinition) map[string]Kind {
	kinds := map[string]Kind{}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			if !version.Storage || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
				continue
			}
			parts := version.Schema.OpenAPIV3Schema.Properties
			spec, status := parts["spec"], parts["status"]
			kinds[crd.Spec.Names.Kind] = Kind{
				Resource:     schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural},
				spec:         shapeOfSchema(&spec),
				status:       shapeOfSchema(&status),
				SpecSchema:   &spec,
				StatusSchema: &status,
				immutable:    immutableFields(&spec),
				unique:       []string{"name"},
			}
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

// readKinds returns the library's kinds with what the documents say of them under the key `kinds`.
func (p *parser) readKinds(documents []*yamltree.Node) map[string]Kind {
	kinds := maps.Clone(p.kinds)
	for _, document := range documents {
		for _, entry := range p.Entries(document.Get("kinds")) {
			name := p.kind(entry.Key)
			p.Keys(entry.Value, "immutable", "unique", "example")
			if p.Err != nil {
				return kinds
			}
			kind := kinds[name]
			// These are not checked against the CRD, so that one list serves every version of a controller.
			kind.immutable = slices.Clone(kind.immutable)
			for _, field := range entry.Value.Get("immutable").OneOrMany() {
				kind.immutable = append(kind.immutable, p.Text(field))
			}
			if unique := entry.Value.Get("unique"); unique != nil {
				kind.unique = p.specFields(unique, kind)
			}
			kind.example = cmp.Or(p.Text(entry.Value.Get("example")), kind.example)
			kinds[name] = kind
		}
	}
	return kinds
}

func (p *parser) specFields(list *yamltree.Node, kind Kind) []string {
	var fields []string
	for _, field := range list.OneOrMany() {
		name := p.Text(field)
		if p.Err == nil && kind.spec.fields[name] == nil {
			p.Fail(field.Unknown("field", kind.Fields()))
		}
		if !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	return fields
}

// kind checks that a scalar names one of the controller's kinds.
func (p *parser) kind(n *yamltree.Node) string {
	name := p.Text(n)
	if _, known := p.kinds[name]; !known {
		p.Fail(n.Unknown("kind", slices.Collect(maps.Keys(p.kinds))))
	}
	return name
}
