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

func TestAFileOverridesAnyTopic(t *testing.T) {
	kinds := widgetKinds(t)
	kinds["Widget"].Add(ack.Creation, ack.FromBotocore, "ModifyWidget")
	kinds["Widget"].Add(ack.WriteOnly, ack.FromBotocore, "port")
	library := NewLibrary(toys, kinds)
	_, err := library.Load(files(header + `kinds:
  Widget:
    creation: NestWidget
    notFound: ["Invalid: no widget"]
    gone: [OFF, DeletedDate=*]
    createOnly: [spec.port, rules.weight, port]
    writeOnly: []
    unique: port`))
	if err != nil {
		t.Fatal(err)
	}
	library.Kinds()["Widget"].Add(ack.Creation, ack.FromCleanRun, "ModifyWidget")
	want := fmt.Sprintf("leaves: %d (from the CRD)\n", len(kinds["Widget"].Leaves())) + `creation: NestWidget (from a.yaml:5)
read: left to the clean run
deletion: left to the clean run
notFound: Invalid: no widget (from a.yaml:6)
gone: OFF, DeletedDate=* (from a.yaml:7)
immutable: parent (from the CRD)
createOnly: port, rules.weight (from a.yaml:8)
writeOnly: none (from a.yaml:9)
unique: port (from a.yaml:10)`
	if got := strings.Join(library.Kinds()["Widget"].Explain(), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
