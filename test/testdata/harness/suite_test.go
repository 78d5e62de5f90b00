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
	env = must(harness.Start(ctx, harness.Options{Scenarios: []string{"path.yaml"}, Flags: []string{"--wait-timeout=3m"}, Output: GinkgoWriter}))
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
