package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/host/gobuild"
	"github.com/ackdrift/ackdrift/internal/report"
)

// runtimeFault is a bug that the test puts into a copy of ACK's runtime. It affects only the resources whose
// names start with its own, so that one controller, built and started once, has them all.
type runtimeFault struct {
	name string
	// code goes in before the line of reconciler.go that has the text in before. FAULTY(x) in it says whether x has the fault.
	before, code string
	// fails gives the specs that must catch it, and the way in which each does. One about a kind's life is named without its kind.
	fails map[string]string
}

const (
	beforeDeletion = "if r.getDeletionPolicy(res) == ackv1alpha1.DeletionPolicyDelete &&"
	beforeRead     = `rlog.Enter("rm.ResolveReferences")`
	beforeUpdate   = `rlog.Enter("rm.Update")`
	// Only a time-out can show these faults.
	noRetry  = "noretry"
	noResync = "noresync"
)

var runtimeFaults = []runtimeFault{
	{"noretain", "deletionPolicy, ok := resAnnotations[ackv1alpha1.AnnotationDeletionPolicy]",
		"if FAULTY(res) { resAnnotations = nil }", map[string]string{"retained": "destroyed"}},
	{"nonamespace", "deletionPolicy, ok = r.carmCache.Namespaces.GetDeletionPolicy(",
		`if FAULTY(res) { ns = "" }`, map[string]string{"retained-by-namespace": "destroyed"}},
	{"nodelete", beforeDeletion,
		"if FAULTY(res) { return res, r.setResourceUnmanaged(ctx, rm, res) }", map[string]string{"deleted": "not-deleted"}},
	{"rodelete", beforeDeletion,
		"if FAULTY(res) && IsReadOnly(res) { return r.deleteResource(ctx, rm, res) }", map[string]string{"read-only-deleted": "destroyed"}},
	{"rowrite", beforeRead,
		"if FAULTY(desired) { isReadOnly = false }", map[string]string{"read-only-drifted": "drift-lost", "read-only-missing": "wrote"}},
	{"norecreate", beforeRead,
		"if FAULTY(desired) { isAdopted = desired.Identifiers().ARN() != nil }", map[string]string{"recreated": "not-reverted"}},
	{"adoptcreate", "if adoptionPolicy == AdoptionPolicy_Adopt || isAdopted {",
		`if FAULTY(desired) { adoptionPolicy, isAdopted = "", false }`, map[string]string{"adopt-missing": "wrote", "adopt-vanished": "wrote"}},
	{"adoptwrite", "rm.FilterSystemTags(latest, r.cfg.ResourceTagKeys)",
		"if FAULTY(desired) { err = r.setResourceManagedAndAdopted(ctx, rm, latest); return latest, err }",
		map[string]string{"adopt": "not-adopted", "adopt-over-spec": "wrote"}},
	{"onlyadopt", beforeRead,
		"if FAULTY(desired) && needAdoption { adoptionPolicy = AdoptionPolicy_Adopt }",
		map[string]string{"adopt-or-create-existing": "not-applied", "adopt-or-create-missing": "not-synced"}},
	{"forget", beforeRead,
		`if FAULTY(desired) && r.rd.IsManaged(desired) && desired.Identifiers().ARN() == nil {
			if err = r.setResourceUnmanaged(ctx, rm, desired); err != nil { return nil, err }
		}`, map[string]string{"restored": "leaked"}},
	{"cling", "return current, r.setResourceUnmanaged(ctx, rm, current)",
		"if FAULTY(current) { return current, err }", map[string]string{"deleted-after-aws": "not-deleted"}},
	{"lateguard", `rlog.Enter("rm.Create")`,
		`if FAULTY(desired) {
			_ = r.setResourceUnmanaged(ctx, rm, desired)
			defer func() { if err == nil { _ = r.setResourceManaged(ctx, rm, desired) } }()
		}`, map[string]string{"deleted-in-flight": "leaked", "lost-create": "leaked"}},
	{"letgo", `rlog.Exit("rm.Delete", err)`,
		"if FAULTY(current) { err = nil }", map[string]string{"refused-delete": "leaked"}},
	{"swallow", `rlog.Exit("rm.Update", err, "latest", latest)`,
		"if FAULTY(desired) && err != nil { updated, err = reconcileDesired, nil }", map[string]string{"refused-update": "falsely-synced"}},
	{"mute", `rlog.Exit("rm.Update", err, "latest", latest)`,
		"if FAULTY(desired) && err != nil { return nil, err }", map[string]string{"refused-update": "falsely-synced"}},
	{"giveup", `rlog.Exit("rm.Create", err)`,
		"if FAULTY(desired) && err != nil { return ackcondition.WithTerminalCondition(desired, err), ackerr.Terminal }",
		map[string]string{"refused-create": "terminal"}},
	{"impatient", "return ackcondition.WithReferencesResolvedCondition(desired, err), err",
		"if FAULTY(desired) { return ackcondition.WithTerminalCondition(desired, err), ackerr.Terminal }", map[string]string{"late-reference": "terminal"}},
	{"rolate", beforeDeletion,
		`if FAULTY(res) && IsReadOnly(res) {
			_ = r.setResourceUnmanaged(ctx, rm, res)
			return r.deleteResource(ctx, rm, res)
		}`, map[string]string{"read-only-deleted": "destroyed"}},
	{"unowned", "rm.FilterSystemTags(latest, r.cfg.ResourceTagKeys)",
		"if FAULTY(desired) { latest, err = r.patchResourceMetadataAndSpec(ctx, rm, desired, latest); return latest, err }",
		map[string]string{"adopt": "leaked"}},
	{"adoptlater", "return nil, ackerr.AdoptedResourceNotFound",
		"if FAULTY(desired) { _ = r.setResourceManaged(ctx, rm, desired) }", map[string]string{"adopt-missing": "wrote"}},
	{"mutecreate", `rlog.Exit("rm.Create", err)`,
		"if FAULTY(desired) && err != nil { latest = nil }", map[string]string{"refused-create": "unreported"}},
	{"replace", beforeUpdate,
		`if FAULTY(desired) {
			if _, err = rm.Delete(ctx, latest); err != nil { return latest, err }
			return rm.Create(ctx, desired)
		}`, map[string]string{
			"target-group/health-check-path/reverted": "destroyed", "target-group/health-check-path/ignored": "destroyed",
			"target-group/health-check-path/resumed": "destroyed", "target-group/health-check-path/edit-retained": "destroyed",
			"target-group/health-check-path/unrelated-edit": "destroyed", "refused-update": "destroyed",
		}},
	{"another", beforeUpdate,
		`if FAULTY(desired) { return rm.Create(ctx, desired) }`, map[string]string{"listener/port/resumed": "duplicated"}},
	{noResync, "return latest, requeue.NeededAfter(nil, r.resyncPeriod)",
		"if FAULTY(latest) { return latest, nil }", map[string]string{checks.ResyncID: "not-resynced"}},
	{noRetry, "if err == nil || err == ackerr.Terminal {",
		"if FAULTY(desired) && !desired.IsBeingDeleted() { err = nil }",
		map[string]string{"refused-create": "not-synced", "refused-update": "not-synced", "late-reference": "not-synced"}},
}

// buildFaultyController builds the released controller against a runtime that has every fault.
func (s *sandbox) buildFaultyController(path string) error {
	const runtime = "github.com/aws-controllers-k8s/runtime"
	list := exec.CommandContext(s.t.Context(), "go", "list", "-m", "-f={{.Dir}}", runtime)
	list.Dir, list.Env = released.Dir, append(os.Environ(), "GOWORK=off")
	runtimeDir, err := list.Output()
	s.must(err)
	in := func(name string) string { return filepath.Join(s.work, name) }
	s.must(os.CopyFS(in("runtime"), os.DirFS(strings.TrimSpace(string(runtimeDir)))))
	s.must(os.CopyFS(in("source"), os.DirFS(released.Dir)))

	const reconciler = "runtime/pkg/runtime/reconciler.go"
	source := s.read(in(reconciler))
	for _, fault := range runtimeFaults {
		s.Expect(strings.Count(source, fault.before)).To(Equal(1), "the place of the fault %s", fault.name)
		code := strings.ReplaceAll(fault.code, "FAULTY(", `faulty("`+fault.name+`", `)
		source = strings.Replace(source, fault.before, code+"\n"+fault.before, 1)
	}
	s.write(reconciler, source+`
func faulty(name string, res acktypes.AWSResource) bool { return strings.HasPrefix(res.MetaObject().GetName(), name) }
`)
	s.write("source/go.mod", s.read(in("source/go.mod"))+"\nreplace "+runtime+" => ../runtime\n")
	return buildInCache("faulty-runtime", path, func(binary string) error {
		return gobuild.Build(s.t.Context(), in("source"), []string{"GOWORK=off"}, func(string) {}, "-o", binary, "-buildvcs=false", "-ldflags=-s -w", "./cmd/controller")
	})
}

func TestEachFaultyRuntimeFailsItsSpec(t *testing.T) {
	t.Parallel()
	r := newRigOf(t, gates.Gates{gates.IgnoreFieldDrift: true}, newSandbox(t).buildFaultyController)
	for _, fault := range runtimeFaults {
		t.Run(fault.name, func(t *testing.T) {
			g := NewWithT(t)
			want, got := map[string]string{}, map[string]string{}
			var ids, reasons []string
			for check, fails := range fault.fails {
				id := "feature/" + check + "-target-group"
				if check == "late-reference" { // A target group refers to nothing of this controller's.
					id = "feature/late-reference-listener"
				}
				if strings.Contains(check, "/") {
					id = check
				}
				ids, want[id] = append(ids, id), "failed: "+fails
			}
			r.prefix = fault.name
			r.config.Wait = patience
			if fault.name == noRetry || fault.name == noResync {
				r.config.Wait = 3 * time.Second // The specs wait longer than that for the controller's own reconcile.
			}
			for _, spec := range r.run(nil, "^("+strings.Join(ids, "|")+")$") {
				got[spec.ID], reasons = string(spec.Outcome)+": "+spec.Fails, append(reasons, spec.Reason)
			}
			g.Expect(got).To(Equal(want), strings.Join(reasons, "\n"))

			left, err := r.engine.Engine.Call(t.Context(), "DescribeTargetGroups", nil)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(fmt.Sprint(left)).NotTo(ContainSubstring(fault.name), "the specs should delete what the fault leaked")
		})
	}
}

func TestScenariosThatAdoptOrDelete(t *testing.T) {
	r := borrowRig(t)
	got := map[string]string{}
	for _, spec := range r.run(nil, "/(applied|quiet|reverted)$|own/ignored", "testdata/adopted-nlb.yaml", "testdata/vanishing.yaml") {
		got[spec.ID] = strings.TrimSpace(string(spec.Outcome) + " " + spec.Fails)
	}
	r.Expect(got).To(Equal(map[string]string{
		"adopted/subnets/applied": "failed not-adopted", "adopted/subnets/quiet": "passed", "adopted/subnets/reverted": "failed not-reverted",
		"vanishing/adopted/applied": "passed", "vanishing/adopted/quiet": "passed", "vanishing/adopted/reverted": "failed falsely-synced",
		"vanishing/own/applied": "passed", "vanishing/own/quiet": "passed", "vanishing/own/reverted": "passed", "vanishing/own/ignored": "skipped",
	}))

	// A fault is marked in the timeline, and one that is a known defect leaves nothing behind either.
	r.Expect(r.run(nil, "^feature/lost-create-rule$")).To(ConsistOf(HaveField("Outcome", report.KnownDefect)))
	r.Expect(r.engine.Trials()).To(ContainElement(And(
		HaveField("ID", "feature/lost-create-rule, lost CreateRule"),
		HaveField("Events", ContainElements(
			HaveField("Text", HavePrefix("[injected: reply lost] CreateRule")),
			And(HaveField("Caller", "tester"), HaveField("Text", HavePrefix("DeleteRule"))))))))
}
