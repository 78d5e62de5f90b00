package scenario

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Resource is an object to create: a custom resource or, for a fixture, a Secret.
type Resource struct {
	Kind string
	API  schema.GroupVersionResource
	// layers are those of the fixtures that `like` leads to, and then its own.
	layers []layer
}

// layer replaces the top-level entries that it has, in each part of an object.
type layer struct {
	// spec is, for a Secret, what stands beside its metadata.
	spec, labels, annotations Template
	// ignored is the value of IgnoreAnnotation, which annotations leaves out.
	ignored *yamltree.Node
}

var secretAPI = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}

// IsSecret reports whether r is a Secret of Kubernetes, which no controller reconciles.
func (r Resource) IsSecret() bool { return r.API == secretAPI }

// Spec renders the resource's spec.
func (r Resource) Spec(vars Variables) (document.Object, error) {
	return r.merged(func(l layer) Template { return l.spec }, vars)
}

// Manifest renders the whole object, but for its name and namespace.
func (r Resource) Manifest(vars Variables) (*unstructured.Unstructured, error) {
	spec, err := r.Spec(vars)
	if err != nil {
		return nil, err
	}
	labels, err := r.merged(func(l layer) Template { return l.labels }, vars)
	if err != nil {
		return nil, err
	}
	annotations, err := r.merged(func(l layer) Template { return l.annotations }, vars)
	if err != nil {
		return nil, err
	}
	manifest := &unstructured.Unstructured{Object: document.Object{"spec": spec}}
	if r.IsSecret() {
		manifest.Object = spec
	}
	manifest.Object["metadata"] = document.Object{"labels": labels, "annotations": annotations}
	manifest.SetGroupVersionKind(r.API.GroupVersion().WithKind(r.Kind))
	return manifest, nil
}

func (r Resource) merged(part func(layer) Template, vars Variables) (document.Object, error) {
	merged := document.Object{}
	for _, layer := range r.layers {
		entries, err := part(layer).Document(vars)
		if err != nil {
			return nil, err
		}
		maps.Copy(merged, entries)
	}
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	return merged, nil
}

// field returns a top-level field of the spec as the last layer to have it wrote it, or nil.
func (r Resource) field(name string) *yamltree.Node {
	for _, layer := range slices.Backward(r.layers) {
		if value := layer.spec.node.Get(name); value != nil {
			return value
		}
	}
	return nil
}

// ignored returns the value of IgnoreAnnotation as the last layer to have it wrote it, or nil.
func (r Resource) ignored() *yamltree.Node {
	for _, layer := range slices.Backward(r.layers) {
		if layer.ignored != nil {
			return layer.ignored
		}
	}
	return nil
}
