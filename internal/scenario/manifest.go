package scenario

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// maxLikeDepth bounds a chain of `like`. Each resource holds all of its layers, so a chain's cost grows with the square of its length.
const maxLikeDepth = 32

var (
	// A manifest from `kubectl get` has a status, which is passed over.
	resourceKeys = []string{"apiVersion", "kind", "like", "metadata", "spec", "status"}
	secretKeys   = []string{"data", "stringData", "type"}
	fixtureKeys  = slices.Concat(resourceKeys, secretKeys, []string{"needs"})
	// Only labels and annotations are kept. The tester names each object, and the rest is the cluster's to set.
	metadataKeys = []string{
		"labels", "annotations", "name", "generateName", "namespace",
		"creationTimestamp", "finalizers", "generation", "managedFields", "ownerReferences", "resourceVersion", "uid",
	}

	textShape    = &model.Shape{Type: model.String}
	textMapShape = &model.Shape{Type: model.Map, Value: &model.Member{Shape: textShape}}
	secretShape  = &model.Shape{Type: model.Structure, Members: map[string]*model.Member{
		"data": {Shape: textMapShape}, "stringData": {Shape: textMapShape}, "type": {Shape: textShape},
	}}
)

// resource reads a manifest, or `like` and what differs.
func (u *itemParser) resource(n *yamltree.Node) Resource {
	resource := u.base(n)
	if u.Err != nil {
		return resource
	}
	apiVersion := n.Get("apiVersion")
	if want := resource.API.GroupVersion().String(); apiVersion != nil && u.Text(apiVersion) != want {
		u.Fail(apiVersion.Errorf("the apiVersion of %s is %s, not %s", resource.Kind, want, apiVersion.Text))
	}
	own := u.metadata(n.Get("metadata"))
	if resource.IsSecret() {
		own.spec = u.secret(n)
		resource.layers = append(resource.layers, own)
		return resource
	}

	own.spec = u.spec(n, resource.Kind)
	resource.layers = append(resource.layers, own)
	for _, name := range u.kinds[resource.Kind].Spec.Required {
		if value := resource.field(name); value == nil || value.Kind == yamltree.Null {
			u.Fail(n.Errorf("%s.spec needs the field %q", resource.Kind, name))
		}
	}
	return resource
}

// base returns what a resource starts from: a copy of the fixture that it is like, or its bare kind.
func (u *itemParser) base(n *yamltree.Node) Resource {
	like := n.Get("like")
	if like == nil {
		return u.bareKind(n)
	}
	fixture := u.fixtureNamed(like)
	if err := u.uses.add(fixture.Uses); err != nil {
		u.Fail(like.Errorf("%w", err))
	}
	if n.Get("kind") != nil {
		u.Fail(like.Errorf("give either kind or like"))
	} else if len(fixture.Resource.layers) > maxLikeDepth {
		u.Fail(like.Errorf("like goes deeper than the limit of %d fixtures", maxLikeDepth))
	}
	resource := fixture.Resource
	resource.layers = slices.Clone(resource.layers)
	return resource
}

func (u *itemParser) bareKind(n *yamltree.Node) Resource {
	kind := n.Get("kind")
	if kind == nil {
		u.Fail(n.Errorf(`the key "kind" is missing; give either kind or like`))
		return Resource{}
	}
	// The controller of Secrets Manager has a kind of the same name.
	_, ofController := u.kinds["Secret"]
	if kind.Text == "Secret" && (!ofController || u.Text(n.Get("apiVersion")) == "v1") {
		return Resource{Kind: kind.Text, API: secretAPI}
	}
	name := u.kind(kind)
	u.Need(n, "spec")
	if u.Err != nil {
		return Resource{}
	}
	return Resource{Kind: name, API: u.kinds[name].Resource}
}

func (u *itemParser) metadata(n *yamltree.Node) layer {
	if n == nil || n.Kind == yamltree.Null {
		return layer{}
	}
	u.Keys(n, metadataKeys...)
	annotations := n.Get("annotations")
	kept := annotations.Filter(func(key string) bool { return key != ack.IgnoreAnnotation && key != corev1.LastAppliedConfigAnnotation })
	return layer{
		labels:      u.template(n.Get("labels"), textMapShape, "metadata.labels"),
		annotations: u.template(kept, textMapShape, "metadata.annotations"),
		ignored:     annotations.Get(ack.IgnoreAnnotation),
	}
}

func (u *itemParser) secret(n *yamltree.Node) Template {
	if spec := n.Get("spec"); spec != nil {
		u.Fail(spec.Errorf("a Secret has no spec; give its stringData"))
	}
	return u.template(n.Filter(func(key string) bool { return slices.Contains(secretKeys, key) }), secretShape, "Secret")
}

func (u *itemParser) spec(n *yamltree.Node, kind string) Template {
	for _, key := range secretKeys {
		if value := n.Get(key); value != nil {
			u.Fail(value.Errorf("only a Secret has %s; the fields of a %s go under spec", key, kind))
		}
	}
	spec := n.Get("spec")
	// A pasted manifest names one resource, and each check needs its own.
	isPasted := n.Get("apiVersion") != nil
	if name := spec.Get("name"); isPasted && isLiteral(name) && u.kinds[kind].Is(ack.Unique, "name") {
		u.pastedName = name.Text
		spec = spec.With("name", "${"+Name+"}")
	}
	return u.template(spec, u.kinds[kind].Spec, kind+".spec")
}

func isLiteral(n *yamltree.Node) bool {
	return n != nil && n.Kind == yamltree.Scalar && !variablePattern.MatchString(n.Text)
}
