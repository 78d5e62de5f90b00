// Package learntest gives the tests of the learner's packages their kinds.
package learntest

import (
	"context"
	"encoding/json"
	"sync"
	"testing"

	"github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// Parse decodes JSON.
func Parse[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	gomega.NewWithT(t).Expect(json.Unmarshal([]byte(text), &value)).To(gomega.Succeed())
	return value
}

// IAM returns the real model of that service, and the real controller's kinds.
func IAM(t *testing.T) (*model.Service, ack.Kinds) {
	t.Helper()
	kinds, err := iamKinds()
	gomega.NewWithT(t).Expect(err).NotTo(gomega.HaveOccurred())
	return wire.MustLoad("iam").Service(), kinds
}

var iamKinds = sync.OnceValues(func() (ack.Kinds, error) {
	source, err := controller.Parse("github.com/aws-controllers-k8s/iam-controller@v1.12.0")
	if err != nil {
		return nil, err
	}
	if err := source.Fetch(context.Background()); err != nil {
		return nil, err
	}
	manifests, err := source.Render()
	if err != nil {
		return nil, err
	}
	kinds := ack.KindsOf(manifests.CRDs)
	return kinds, kinds.Fill(wire.MustLoad("iam").Service(), source.Dir)
})

// OneKind returns a service's real model, and a kind whose spec has some properties. They are the members of a JSON object.
func OneKind(t *testing.T, service, kind, properties string) (*model.Service, ack.Kinds) {
	t.Helper()
	return wire.MustLoad(service).Service(), ack.KindsOf(Parse[[]apiextensionsv1.CustomResourceDefinition](t, `[{"spec": {"names": {"kind": "`+kind+`"},
		"versions": [{"storage": true, "schema": {"openAPIV3Schema": {"properties": {"spec": {"properties": {`+properties+`}}}}}}]}}]`))
}
