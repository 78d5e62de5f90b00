//go:build moto

package test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/test/mototest"
)

// startIAM starts the IAM controller beside a command that lasts until the file "done" appears.
func (s *sandbox) startIAM(args ...string) *process {
	p := s.startLocal(append(args, withIAM, `--exec=cp "$KUBECONFIG" partial && mv partial kubeconfig; until [ -e done ]; do sleep 0.1; done`)...)
	p.await("the command", func() bool { return len(s.glob(s.work, "kubeconfig")) > 0 })
	return p
}

// createGroup returns once the controller has written the status of a new IAM group.
func (p *process) createGroup(name, deletionPolicy, policies string) {
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(p.work, "kubeconfig"))
	p.must(err)
	groups := dynamic.NewForConfigOrDie(config).Resource(schema.GroupVersionResource{Group: "iam.services.k8s.aws", Version: "v1alpha1", Resource: "groups"}).Namespace("default")
	var group unstructured.Unstructured
	p.must(yaml.Unmarshal([]byte(strings.NewReplacer("NAME", name, "DELETION", deletionPolicy, "POLICIES", policies).Replace(`
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Group
metadata: {name: NAME, annotations: {services.k8s.aws/deletion-policy: DELETION}}
spec: {name: NAME, policies: [POLICIES]}`)), &group))
	_, err = groups.Create(p.t.Context(), &group, metav1.CreateOptions{})
	p.must(err)
	p.await("the status of "+name, func() bool {
		live, err := groups.Get(p.t.Context(), name, metav1.GetOptions{})
		return err == nil && live.Object["status"] != nil
	})
}

func (s *sandbox) signalMoto(signal syscall.Signal) {
	for pid, command := range s.processes() {
		if strings.Contains(command, "moto_server") {
			s.must(syscall.Kill(pid, signal))
		}
	}
}

func TestStandInIsMotoWhereThereIsNoEmulator(t *testing.T) {
	const policy = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"
	s := newSandbox(t)
	p := s.startIAM()
	p.createGroup("readers", "delete", policy)
	p.awaitCall(gateway.Controller, "AttachGroupPolicy")
	s.Expect(s.journal()).To(ContainElement(And(
		HaveField("Action", "AttachGroupPolicy"), HaveField("Parameters", HaveKeyWithValue("PolicyArn", policy)), HaveField("Error", ""))))

	s.signalMoto(syscall.SIGKILL)
	p.exits(3)
	r := s.report()
	s.Expect(r.Settings.AWS).To(Equal("moto"))
	s.Expect(r.Diagnoses).To(ConsistOf(And(HaveField("Summary", ContainSubstring("moto was ended by signal: killed")), HaveField("Log", moto.Log))))
	s.Expect(s.artifact(moto.Log)).To(ContainSubstring("POST / HTTP"))
	s.expectNothingLeft()
}

func TestStandInAtAnEndpoint(t *testing.T) {
	server, err := moto.Start(t.Context(), moto.Config{Artifacts: t.TempDir(), Fail: func(d *report.Diagnosis) { t.Error(d) }})
	s := newSandbox(t)
	s.must(err)
	t.Cleanup(func() { _ = server.Stop() })
	s.setenv("AWS_ENDPOINT_URL="+server.URL, "MOTO_SERVER="+os.DevNull)
	s.Expect(s.startLocal(withIAM, "--exec=true").exits(3)).To(ContainSubstring("pipx install"))

	p := s.startIAM("--aws=endpoint")
	p.createGroup("readers", "delete", "")
	s.must(server.Stop())
	s.Expect(p.exits(3)).To(ContainSubstring("the stand-in for AWS has failed: " + server.URL))
	s.Expect(s.journal()).To(ContainElement(And(HaveField("Action", "CreateGroup"), HaveField("Error", ""))))
	s.expectNothingLeft()
}

func TestStandInIsMotoOnRequest(t *testing.T) {
	s := newSandbox(t)
	s.startLocal("--aws=moto", "--focus-regex=^listener/weights/reverted").exits(0)
	s.Expect(s.artifact(moto.Log)).To(ContainSubstring("POST / HTTP"))
	s.expectNothingLeft()
}

func TestAccountWithNoRulesForTheService(t *testing.T) {
	s, account := newSandbox(t), mototest.Start(t, mototest.Faults{})
	s.setenv(account.Env()...)
	s.Expect(s.startLocal(withIAM, "--exec=true", "--aws=account").exits(2)).To(ContainSubstring("add --aws-unguarded"))

	p := s.startIAM("--aws=account", "--aws-unguarded")
	p.createGroup("deleted", "delete", "")
	p.createGroup("retained", "retain", "")
	s.write("done", "")
	s.Expect(p.exits(3)).To(ContainSubstring("group/retained"))
	s.Expect(s.report().Diagnoses).To(ConsistOf(HaveField("Quotes", ConsistOf("Group arn:aws:iam::123456789012:group/retained, from CreateGroup"))))
	s.expectInNoArtifact(account.Secrets()...)
	s.expectNothingLeft()
}
