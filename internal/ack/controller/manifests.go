package controller

import (
	"fmt"
	"path/filepath"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

const (
	// Container is the name of the controller's container.
	Container = "controller"
	// SharedGroup is the API group of the CRDs that every ACK controller ships.
	SharedGroup = "services.k8s.aws"
)

// Manifests is the controller's config/default, rendered.
type Manifests struct {
	Deployment *appsv1.Deployment
	// Objects holds everything but the Deployment.
	Objects []*unstructured.Unstructured
	// CRDs describes those of Objects that are the service's own.
	CRDs []apiextensionsv1.CustomResourceDefinition
}

// Render runs kustomize.
func (s Source) Render() (*Manifests, error) {
	dir := filepath.Join(s.Dir, "config", "default")
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
	if err != nil {
		return nil, fmt.Errorf("rendering %s: %w", dir, err)
	}
	m := &Manifests{}
	for _, resource := range resources.Resources() {
		object := &unstructured.Unstructured{}
		text, err := resource.MarshalJSON()
		if err == nil {
			err = object.UnmarshalJSON(text)
		}
		if err == nil {
			err = m.add(object)
		}
		if err != nil {
			return nil, fmt.Errorf("rendering %s: %s: %w", dir, resource.CurId(), err)
		}
	}
	if m.Deployment == nil {
		return nil, fmt.Errorf("%s %w: config/default has no Deployment with a container named %q", s, ErrNotController, Container)
	}
	return m, nil
}

func (m *Manifests) add(object *unstructured.Unstructured) error {
	convert := runtime.DefaultUnstructuredConverter.FromUnstructured
	if object.GetKind() == "Deployment" && m.Deployment == nil {
		d := &appsv1.Deployment{}
		if err := convert(object.Object, d); err != nil || ContainerOf(d) != nil {
			m.Deployment = d
			return err
		}
	}
	m.Objects = append(m.Objects, object)
	if object.GetKind() != "CustomResourceDefinition" {
		return nil
	}
	var crd apiextensionsv1.CustomResourceDefinition
	err := convert(object.Object, &crd)
	if crd.Spec.Group != SharedGroup {
		m.CRDs = append(m.CRDs, crd)
	}
	return err
}

// ContainerOf returns the controller's container in d, or nil.
func ContainerOf(d *appsv1.Deployment) *corev1.Container {
	containers := d.Spec.Template.Spec.Containers
	if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == Container }); i >= 0 {
		return &containers[i]
	}
	return nil
}
