package gateway

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// The secret is one that only its place can give away: it is short, and is valid as a blob.
func TestSecretsWithPlainNamesAreHiddenInTheJournal(t *testing.T) {
	const secret = "c2Vj"
	for _, tc := range []struct{ service, action, input, reply string }{
		{"ssm", "PutParameter", `{"Name":"n","Value":"SECRET"}`, `{}`},
		{"ssm", "GetParameterHistory", `{"Name":"n"}`, `{"Parameters":[{"Value":"SECRET"}]}`},
		{"lambda", "CreateFunction", `{"FunctionName":"f","Role":"r","Code":{},"Environment":{"Variables":{"A":"SECRET"}}}`, `{}`},
		{"lambda", "GetFunction", `{"FunctionName":"f"}`, `{"Configuration":{"Environment":{"Variables":{"A":"SECRET"}}}}`},
		{"ec2", "RunInstances", `{"MinCount":1,"MaxCount":1,"UserData":"SECRET"}`, `<R/>`},
		{"ec2", "CreateLaunchTemplate", `{"LaunchTemplateName":"n","LaunchTemplateData":{"UserData":"SECRET"}}`, `<R/>`},
		{"ec2", "ModifyInstanceAttribute", `{"InstanceId":"i","UserData":{"Value":"SECRET"}}`, `<R/>`},
		{"ec2", "DescribeInstanceAttribute", `{"InstanceId":"i","Attribute":"userData"}`, `<R><userData><value>SECRET</value></userData></R>`},
		{"kms", "Encrypt", `{"KeyId":"k","Plaintext":"SECRET"}`, `{}`},
		{"kms", "GenerateDataKey", `{"KeyId":"k"}`, `{"Plaintext":"SECRET"}`},
		{"ecr", "GetAuthorizationToken", `{}`, `{"authorizationData":[{"authorizationToken":"SECRET"}]}`},
	} {
		t.Run(tc.action, func(t *testing.T) {
			fill := strings.NewReplacer("SECRET", secret).Replace
			g, f := NewWithT(t), startFor(t, tc.service, false, wire.Reply{Status: http.StatusOK, Body: []byte(fill(tc.reply))})
			g.Expect(f.opts.Service.NewClient(f.Config()).Call(f.ctx, tc.action, parse(t, fill(tc.input)))).Error().To(Succeed())
			g.Expect(f.lines()).To(ConsistOf(HaveField("Undecoded", "")))
			g.Expect(f.journal.String()).To(And(ContainSubstring("[redacted]"), Not(ContainSubstring(secret))))
		})
	}
}

func TestWhatTheKindCallsSecretIsHidden(t *testing.T) {
	g, f := NewWithT(t), startFor(t, "ecr", false, wire.Reply{Status: http.StatusOK, Body: []byte(`{}`)})
	kind := &ack.Kind{Name: "Repository"}
	kind.Override(ack.Secret, "a file", "encryptionConfiguration.kmsKey", "token")
	spec := parse(t, `{"name":"n","encryptionConfiguration":{"encryptionType":"KMS","kmsKey":"hush"},"token":{"name":"n","key":"k"}}`)
	subject, err := f.Register(f.ctx, kind, "n", "", spec)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(subject.Secrets("")).To(ConsistOf("hush"))

	input := parse(t, `{"repositoryName":"n","encryptionConfiguration":{"encryptionType":"KMS","kmsKey":"hush"}}`)
	g.Expect(f.opts.Service.NewClient(f.Config()).Call(f.ctx, "CreateRepository", input)).Error().To(Succeed())
	g.Expect(f.journal.String()).To(And(ContainSubstring("KMS"), Not(ContainSubstring("hush"))))
}
