// Package suite_test is what a controller's own repository would write.
package suite_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/harness"
)

func TestSuite(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "target groups")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

var env *harness.Env

var _ = BeforeSuite(func(ctx SpecContext) {
	env = must(harness.Start(ctx, harness.Options{Scenarios: []string{"path.yaml", "matcher.yaml", "port.yaml"}, Flags: []string{"--wait-timeout=3m", "--parallel=1"}, Output: GinkgoWriter}))
	DeferCleanup(env.Stop)
})

func manifest(port int) string {
	return fmt.Sprintf("{kind: TargetGroup, spec: {name: %s, vpcID: %s, protocol: HTTP, port: %d}}", env.NewName(), must(env.Var("network.vpc")), port)
}

var _ = It("pushes an edit", func(ctx SpecContext) {
	var group *harness.Resource = must(env.Create(ctx, manifest(80)))
	Expect(group.Edit(ctx, harness.Document{"healthyThresholdCount": 3})).To(Succeed())
	var calls harness.Calls = must(group.Reconcile(ctx))
	Expect(calls.Writes()).To(ConsistOf("ModifyTargetGroup"))
	Expect(calls).To(ContainElement(HaveField("Input", HaveKeyWithValue("HealthyThresholdCount", BeNumerically("==", 3)))))

	Expect(group.Delete(ctx)).To(Succeed())
	Expect(group.Journal().Writes()).To(HaveExactElements("CreateTargetGroup", "ModifyTargetGroup", "DeleteTargetGroup"))
})

var _ = It("leaves a scenario's ignored field alone", func(ctx SpecContext) {
	var path *harness.Field = must(env.Scenario(ctx, "path"))
	Expect(path.Create(ctx, path.Paths()...)).To(Succeed())
	Expect(path.Drift(ctx)).To(Succeed())
	must(path.Reconcile(ctx))
	Expect(path.ExpectIgnored(ctx)).To(Succeed())
	Expect(path.ExpectReverted(ctx)).To(MatchError(HavePrefix("controller: the controller saw the drift")))
})

var _ = It("applies a resource again after one that had drifted", func(ctx SpecContext) {
	var life *harness.Life = must(must(env.Scenario(ctx, "path")).Life(ctx))
	Expect(life.Create(ctx, life.Paths()...)).To(Succeed())
	Expect(life.Drift(ctx)).To(Succeed())
	Expect(life.Delete(ctx)).To(Succeed())
	Expect(life.Apply(ctx, must(life.Manifest()))).To(Succeed())
	must(life.Settle(ctx))
	Expect(life.Count(ctx)).To(Equal(1))
})

var _ = It("quotes AWS when a creation is refused", func(ctx SpecContext) {
	_, err := env.Create(ctx, manifest(70000))
	Expect(err).To(MatchError(HavePrefix("controller: AWS refused CreateTargetGroup: ValidationError")))
	Expect(err).To(MatchError(HaveSuffix("the declared spec.port, 70000, so the manifest may be at fault")))

	// The gateway cannot tell these two apart, so the second waits for the first to have gone.
	for range 2 {
		_, err = env.Create(ctx, "{kind: Listener, spec: {loadBalancerARN: absent, protocol: HTTP, port: 80, defaultActions: [{type: forward}]}}")
		Expect(err).To(MatchError(HavePrefix("controller: AWS refused CreateListener")))
	}
})

var _ = It("names a kind that the controller lacks", func(ctx SpecContext) {
	_, err := env.Create(ctx, "kind: TargetGruop")
	Expect(err).To(MatchError(ContainSubstring(`did you mean "TargetGroup"?`)))
})

var _ = It("names a misspelt field", func(ctx SpecContext) {
	group := must(env.Create(ctx, manifest(80)))
	for want, edit := range map[string]harness.Document{
		`spec has no field "prot"; did you mean "port"?`:                 {"prot": 81},
		`spec has no field "tgas"`:                                       {"tgas": nil},
		`spec.matcher has no field "httpcode"; did you mean "httpCode"?`: {"matcher": map[string]string{"httpcode": "200"}},
		`spec.tags[1] has no field "valeu"; did you mean "value"?`:       {"tags": []harness.Document{{"key": "a"}, {"valeu": "b"}}},
	} {
		Expect(group.Edit(ctx, edit)).To(MatchError(ContainSubstring(want)))
	}
	Expect(group.Delete(ctx)).To(Succeed())

	for text, want := range map[string]string{
		"{kind: TargetGroup, spec: {name: a, matcher: {httpcode: null}}}":      `spec.matcher has no field "httpcode"`,
		"{kind: TargetGroup, sepc: {name: a}}":                                 "sepc",
		"{kind: TargetGroup, metadata: {anotations: {a: b}}, spec: {name: a}}": "anotations",
	} {
		_, err := env.Create(ctx, text)
		Expect(err).To(MatchError(And(HavePrefix("scenario: "), ContainSubstring(want))))
	}
})

var _ = It("takes one document", func(ctx SpecContext) {
	_, err := env.Create(ctx, manifest(80)+"\n---\n"+manifest(81))
	Expect(err).To(MatchError(ContainSubstring("a second document, on line 3")))
	_, err = env.Create(ctx, manifest(80)+"\n"+manifest(81))
	Expect(err).To(MatchError(ContainSubstring("reading the manifest")))
	Expect(must(env.Create(ctx, "---\n"+manifest(80)+"\n---\n# the end\n")).Delete(ctx)).To(Succeed())
})

var _ = It("says when held resources have taken all of the controller's workers", func(ctx SpecContext) {
	const workers = 10
	var held []*harness.Life
	for len(held) <= workers {
		life := must(must(env.Scenario(ctx, "path")).Life(ctx))
		life.SkipJudge()
		if err := life.Apply(ctx, must(life.Manifest())); err != nil {
			break
		}
		Expect(life.AwaitCreation(ctx)).To(Succeed())
		held = append(held, life)
	}
	_, err := env.Create(ctx, manifest(80))
	Expect(err).To(MatchError(MatchRegexp(`^scenario: all 10 of the controller's workers for TargetGroup .* --parallel`)))

	for _, life := range held {
		Expect(life.Delete(ctx)).To(Succeed())
	}
	Expect(must(env.Create(ctx, manifest(80))).Delete(ctx)).To(Succeed())
})

var _ = It("drifts two fields, and gives one back", func(ctx SpecContext) {
	path := must(env.Scenario(ctx, "path"))
	matcher := must(path.Also("matcher"))
	Expect(path.Create(ctx, path.Paths()...)).To(Succeed())
	Expect(path.ExpectApplied(ctx)).To(Succeed())
	Expect(path.DriftBy(ctx, func() error {
		_, err := env.Call(ctx, "ModifyTargetGroup", harness.Document{"TargetGroupArn": must(path.Var("self.arn")), "HealthCheckPath": "/by-hand"})
		return err
	})).To(Succeed())
	Expect(path.ExpectApplied(ctx)).To(MatchError(ContainSubstring("/by-hand")))
	Expect(matcher.Drift(ctx)).To(Succeed())
	must(path.Reconcile(ctx))
	Expect(matcher.ExpectReverted(ctx)).To(Succeed())
	Expect(path.ExpectKept(ctx)).To(Succeed())
	Expect(path.Resume(ctx)).To(Succeed())
	Expect(path.ExpectKept(ctx)).NotTo(Succeed())
	Expect(path.Delete(ctx)).To(Succeed())
})

var _ = It("applies a resource before what it refers to", func(ctx SpecContext) {
	port := must(env.Scenario(ctx, "port"))
	create := must(port.ApplyBeforeReferences(ctx))
	Expect(must(port.Reconcile(ctx)).Writes()).To(BeEmpty())
	Expect(create(ctx)).To(Succeed())
	Expect(must(port.Settle(ctx)).Writes()).To(ContainElement("CreateListener"))
	Expect(port.Delete(ctx)).To(Succeed())
})

var _ = It("restores a resource, and deletes it in AWS first", func(ctx SpecContext) {
	life := must(must(env.Scenario(ctx, "path")).Life(ctx))
	Expect(life.Create(ctx)).To(Succeed())
	Expect(life.LoseStatus(ctx)).To(Succeed())
	Expect(life.Object().Object).NotTo(HaveKey("status"))
	must(life.Settle(ctx))
	Expect(life.Difference(ctx)).To(BeEmpty())

	Expect(life.BeginDeletion(ctx)).To(Succeed())
	Expect(life.Count(ctx)).To(Equal(1))
	Expect(life.DeleteInAWS(ctx)).To(Succeed())
	Expect(life.Difference(ctx)).To(Equal("AWS has 0 of it"))
	Expect(life.Delete(ctx)).To(Succeed())
})

var _ = It("adopts what a namespace has retained", func(ctx SpecContext) {
	life := must(must(env.Scenario(ctx, "path")).Life(ctx))
	Expect(life.ApplyRetained(ctx, must(life.Manifest()))).To(Succeed())
	must(life.Settle(ctx))
	fields := life.AdoptionFields()
	Expect(life.Delete(ctx)).To(Succeed())
	Expect(life.Count(ctx)).To(Equal(1))

	adopting := must(life.Manifest())
	adopting.SetAnnotations(map[string]string{"services.k8s.aws/adoption-policy": "adopt", "services.k8s.aws/adoption-fields": fields})
	delete(adopting.Object, "spec")
	Expect(life.ApplyRetained(ctx, adopting)).To(Succeed())
	Expect(must(life.Settle(ctx)).Writes()).To(BeEmpty())
	Expect(life.ExpectDescribed(ctx)).To(Succeed())
	Expect(life.Delete(ctx)).To(Succeed())
})
