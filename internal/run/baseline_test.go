package run

import (
	"os"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/verdict/compare"
)

const ecrManifests = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: repositories.ecr.services.k8s.aws}
spec:
  group: ecr.services.k8s.aws
  names: {kind: Repository, plural: repositories}
  versions:
  - name: v1alpha1
    storage: true
    schema: {openAPIV3Schema: {properties: {spec: {properties: {name: {type: string}, policy: {type: string}}}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: ecr}, spec: {template: {spec: {containers: [{name: controller}]}}}}
`

const policyScenario = `
formatVersion: 1
service: ecr
name: repository/policy
resource: {kind: Repository, spec: {name: "${name}"}}
field: spec.policy
editOnly: {spec: {policy: "{}"}}
`

// ecrCheckout is as much of a controller's source as is read before a run. It has one scenario.
func ecrCheckout(t *testing.T) string {
	dir := t.TempDir()
	NewWithT(t).Expect(os.CopyFS(dir, fstest.MapFS{
		"go.mod":                            {Data: []byte("module example.test/ecr-controller\n")},
		"cmd/controller/main.go":            {},
		"config/default/kustomization.yaml": {Data: []byte("namespace: ack\nresources: [all.yaml]\n")},
		"config/default/all.yaml":           {Data: []byte(ecrManifests)},
		"test/ackdrift/policy.yaml":         {Data: []byte(policyScenario)},
	})).To(Succeed())
	return dir
}

func ecrTarget(t *testing.T) *environment.Target {
	var target environment.Target
	opts := &options.Options{Flags: options.Flags{Controller: ecrCheckout(t), AWS: options.Auto}}
	NewWithT(t).Expect(target.Load(t.Context(), opts, nil)).To(Succeed())
	return &target
}

func withBaseline(value string) *options.Options {
	return &options.Options{Flags: options.Flags{Baseline: value}}
}

func TestADeletedScenarioLosesCoverageThoughNeitherRunHadIt(t *testing.T) {
	g := NewWithT(t)
	withoutIt := func() *report.Report {
		return &report.Report{Coverage: []report.Coverage{{Kind: "Repository", Field: "spec.policy", State: report.NotCovered}}}
	}
	b, err := loadBaseline(t.Context(), withBaseline(ecrCheckout(t)), ecrTarget(t))
	g.Expect(err).NotTo(HaveOccurred())
	b.report = withoutIt()
	b.addOwnCoverage()
	g.Expect(compare.Reports(b.report, withoutIt()).Regressed).To(ConsistOf(HaveField("ID", "Repository.spec.policy")))
}

func TestABaselineOfAnotherServiceIsRefused(t *testing.T) {
	g, target := NewWithT(t), ecrTarget(t)
	_, err := loadBaseline(t.Context(), withBaseline("../../test/testdata/release-1/report.json"), target)
	g.Expect(err).To(BeAssignableToTypeOf(environment.UsageError{}))
	g.Expect(err).To(MatchError(ContainSubstring("elbv2-controller@v1.11.0, which has none of the kinds of")))

	target.Service.Name = "sqs"
	_, err = loadBaseline(t.Context(), withBaseline(ecrCheckout(t)), target)
	g.Expect(err).To(BeAssignableToTypeOf(environment.UsageError{}))
	g.Expect(err).To(MatchError(ContainSubstring("is a controller of ecr, and --controller one of sqs")))
}
