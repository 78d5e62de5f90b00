//go:build moto

package test

import (
	"maps"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/test/mototest"
)

// inAccount is a sandbox whose AWS account is moto, with somebody else's resources in it.
type inAccount struct {
	*sandbox
	server     *mototest.Server
	bystanders *mototest.Bystanders
}

func newAccount(t *testing.T, faults mototest.Faults) inAccount {
	a := inAccount{sandbox: newSandbox(t), server: mototest.Start(t, faults)}
	a.bystanders = a.server.Bystanders(t)
	a.setenv(a.server.Env()...)
	return a
}

func (a inAccount) run(args ...string) *process {
	return a.startLocal(append([]string{"--aws=account", "--aws-read-lag=0"}, args...)...)
}

func (a inAccount) expectEmpty() {
	a.t.Helper()
	a.Expect(a.server.Inventory(a.t)).To(ConsistOf(a.bystanders.Inventory()))
	a.bystanders.AssertUnchanged(a.t)
	a.expectInNoArtifact(a.server.Secrets()...)
	a.expectNothingLeft()
}

// The emulator's verdicts must hold in an account that throttles, lags, and expires its keys.
func TestAccountMatrix(t *testing.T) {
	a := newAccount(t, mototest.Faults{Throttle: 0.2, Seed: 1, ReadLag: 2 * time.Second, CredentialTTL: 5 * time.Second})
	// These are hundreds of edits on a few resources, each of which would wait for the lag.
	nested := regexp.MustCompile(`^(listener|rule)/[^/]+/[^/]+/`)
	output := a.run("--skip-regex="+nested.String(), "--aws-read-lag=2100ms", "--parallel=32", "--wait-timeout=3m", "--aws-role-arn="+mototest.RoleARN,
		"--aws-certificate-arns="+strings.Join(a.server.Certificates(t), ",")).exits(1) // for the gaps
	a.Expect(output).To(ContainSubstring("using AWS account " + mototest.AccountID + " in " + mototest.Region))

	r, want := a.report(), a.expectedVerdicts()
	a.Expect(r.Diagnoses).To(BeEmpty())
	a.Expect(r.Settings.Generation).To(BeEquivalentTo(1))
	maps.DeleteFunc(want, func(id string, _ report.Outcome) bool { return nested.MatchString(id) })
	for id := range want {
		if strings.HasPrefix(id, "traffic/") {
			want[id] = report.Skipped
		}
	}
	got := verdicts(r)
	for line := range strings.Lines(a.read("testdata/moto-gaps.txt")) {
		prefix, _, _ := strings.Cut(line, " ")
		differs := prefix == "#"
		for id := range want {
			if strings.HasPrefix(id, prefix) && want[id] != got[id] {
				differs, want[id] = true, got[id]
			}
		}
		a.Expect(differs).To(BeTrue(), "%s is no gap any more", prefix)
	}
	a.Expect(cmp.Diff(want, got)).To(BeEmpty())
	a.Expect(a.server.Counts()).To(And(HaveField("Throttled", BeNumerically(">", 100)), HaveField("Expired", BeNumerically(">", 0))))
	a.expectEmpty()
}

func TestAccountIsLeftEmpty(t *testing.T) {
	var outOfQuota atomic.Bool
	a := newAccount(t, mototest.Faults{Fail: func(action string) *wire.Error {
		if outOfQuota.Load() && action == "CreateSecurityGroup" {
			return wire.Errorf("SecurityGroupLimitExceeded", "no more")
		}
		return nil
	}})
	inMidRun := func(a inAccount) *process {
		p := a.run(endless, "--focus-regex=^(listener|rule)/")
		p.awaitCall(gateway.Controller, "CreateListener")
		a.Expect(len(a.server.Inventory(a.t))).To(BeNumerically(">", 7))
		return p
	}
	for _, c := range []struct {
		name string
		run  func(inAccount)
	}{
		{"a pass", func(a inAccount) {
			a.run("--focus-regex=^listener/(weights|certificate)/reverted").exits(0)
			a.Expect(specOf(a.report(), "listener/certificate/reverted").Reason).To(ContainSubstring("--aws-certificate-arns"))
		}},
		{"a scenario that aims at a bystander", func(a inAccount) {
			scenario := strings.Replace(a.read("../suites/elbv2/listener/port.yaml"), `{ListenerArn: "${self.arn}"`, `{ListenerArn: "`+a.bystanders.Listener+`"`, 1)
			a.run("--scenarios="+a.write("aim.yaml", scenario), "--focus-regex=reverted").exits(1)
			a.Expect(specOf(a.report(), "listener/port/reverted").Reason).To(ContainSubstring("AccessDenied"))
		}},
		{"a controller crash", func(a inAccount) {
			p := inMidRun(a)
			a.signalChild("controller", syscall.SIGKILL)
			p.exits(3)
		}},
		{"a vanished cluster", func(a inAccount) {
			p := inMidRun(a)
			a.signalChild("kube-apiserver", syscall.SIGKILL)
			p.exits(3)
		}},
		{"SIGTERM", func(a inAccount) {
			p := inMidRun(a)
			p.signal(syscall.SIGTERM)
			p.exits(3)
		}},
		{"SIGKILL and a sweep", func(a inAccount) {
			p := inMidRun(a)
			p.signal(syscall.SIGKILL)
			p.exits(-1)
			a.Expect(a.run("--sweep").exits(0)).NotTo(ContainSubstring("arn:"), "the run is too young")
			a.Expect(a.run("--sweep", "--sweep-min-age=0", "--dry-run").exits(0)).To(ContainSubstring("would remove arn:"))
			a.Expect(len(a.server.Inventory(a.t))).To(BeNumerically(">", 7))
			a.run("--sweep", "--sweep-min-age=0").exits(0)
		}},
		{"half a set-up", func(a inAccount) {
			outOfQuota.Store(true)
			a.Expect(a.run(weights).exits(3)).To(ContainSubstring("SecurityGroupLimitExceeded"))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := inAccount{newSandbox(t), a.server, a.bystanders}
			a.setenv(a.server.Env()...)
			c.run(a)
			a.expectEmpty()
		})
	}
}

func TestAccountIsEmptiedByAHealthyControllerAfterADenial(t *testing.T) {
	s := newSandbox(t)
	var denied atomic.Bool
	account := mototest.Start(t, mototest.Faults{Fail: func(action string) *wire.Error {
		if action == "UpdateRole" && denied.CompareAndSwap(false, true) {
			return &wire.Error{Status: http.StatusForbidden, Code: "AccessDenied", Message: "not this once"}
		}
		return nil
	}})
	s.setenv(account.Env()...)
	s.startLocal(withIAM, "--aws=account", "--aws-unguarded", "--aws-read-lag=0", "--focus-regex=^role/description/reverted").exits(3)

	s.Expect(s.journal()).To(ContainElement(And(HaveField("Action", "DeleteRole"), HaveField("Error", ""))))
	s.Expect(s.report().Diagnoses).To(ConsistOf(HaveField("Summary", ContainSubstring("AccessDenied"))))
	s.expectNothingLeft()
}
