package scenario

import (
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a custom resource that the controller manages.
type Kind struct {
	Resource schema.GroupVersionResource
	spec     *shape
}

// Fields lists the top-level fields of the kind's spec.
func (k Kind) Fields() []string { return slices.Sorted(maps.Keys(k.spec.fields)) }

// KindsOf describes the stored version of each CRD, by kind.
func KindsOf(crds []apiextensionsv1.CustomResourceDefinition) map[string]Kind {
	kinds := map[string]Kind{}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			if version.Storage && version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
				spec := version.Schema.OpenAPIV3Schema.Properties["spec"]
				kinds[crd.Spec.Names.Kind] = Kind{
					Resource: schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural},
					spec:     shapeOfSchema(&spec),
				}
			}
		}
	}
	return kinds
}
