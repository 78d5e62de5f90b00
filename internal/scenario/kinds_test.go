package scenario

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
)

func TestKindsOfUsesTheStoredVersion(t *testing.T) {
	kind := widgetKinds(t)["Widget"]
	got := fmt.Sprint(kind.Resource, kind.Fields())
	if want := "toys.example/v1, Resource=widgets [enabled name parent port ratio rules tags]"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestServiceOf(t *testing.T) {
	for groups, want := range map[string]string{
		"s3.services.k8s.aws s3.services.k8s.aws":  "s3",
		"s3.services.k8s.aws sqs.services.k8s.aws": "its config/default has the CRDs of several services, s3 and sqs; want those of one",
		"": "its config/default has no CRD of an AWS service",
	} {
		var crds []apiextensionsv1.CustomResourceDefinition
		for group := range strings.FieldsSeq(groups) {
			crds = append(crds, apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{Group: group}})
		}
		got, err := ack.ServiceOf(crds)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %s; want %s", groups, got, want)
		}
	}
}

func TestImmutableFieldsAreTheCRDsAndTheFiles(t *testing.T) {
	kinds := widgetKinds(t)
	library := NewLibrary(toys, kinds)
	if _, err := library.Load(files(header + "kinds: {Widget: {immutable: [name, notInThisVersion]}}")); err != nil {
		t.Fatal(err)
	}
	for want, kind := range map[string]*ack.Kind{"[parent]": kinds["Widget"], "[name parent]": library.Kinds()["Widget"]} {
		got := slices.DeleteFunc(kind.Fields(), func(field string) bool { return !kind.Is(ack.Immutable, field) })
		if fmt.Sprint(got) != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}
