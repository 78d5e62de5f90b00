package gateway

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestSecretsOfAnyLengthAreHiddenByTheirPlace(t *testing.T) {
	for name, tc := range map[string]struct{ service, action, input, reply, wantInput, wantReply string }{
		"a sensitive member": {"ssm", "PutParameter",
			`{"Name":"a","Value":"a","Overwrite":true,"Tags":[{"Key":"on","Value":"a"}]}`, `{}`,
			`{"Name":"a","Value":"[redacted]","Overwrite":true,"Tags":[{"Key":"on","Value":"a"}]}`, `{}`},
		"in a list in a reply": {"ssm", "GetParameters",
			`{"Names":["true"]}`, `{"Parameters":[{"Name":"true","Value":"true"}]}`,
			`{"Names":["true"]}`, `{"Parameters":[{"Name":"true","Value":"[redacted]"}]}`},
		"in a map, beside the tester's own values": {"lambda", "UpdateFunctionConfiguration",
			`{"FunctionName":"f","Environment":{"Variables":{"A":"1","B":"drifted","C":"ad-0123abcd-l-7","D":"drifted-too"}}}`, `{}`,
			`{"FunctionName":"f","Environment":{"Variables":{"A":"[redacted]","B":"drifted","C":"ad-0123abcd-l-7","D":"[redacted]"}}}`, `{}`},
		"a blob": {"kms", "Encrypt", `{"KeyId":"k","Plaintext":"YQ=="}`, `{}`, `{"KeyId":"k","Plaintext":"[redacted]"}`, `{}`},
		"by its name alone": {"ecr", "GetAuthorizationToken",
			`{}`, `{"authorizationData":[{"authorizationToken":"t","proxyEndpoint":"t"}]}`,
			`{}`, `{"authorizationData":[{"authorizationToken":"[redacted]","proxyEndpoint":"t"}]}`},
		"a token that is no secret": {"ecs", "ListTasks", `{"nextToken":"n"}`, `{}`, `{"nextToken":"n"}`, `{}`},
		"by the key of its pair": {"ecs", "TagResource",
			`{"resourceArn":"r","tags":[{"key":"DB_PASSWORD","value":"p"},{"key":"team","value":"p"}]}`, `{}`,
			`{"resourceArn":"r","tags":[{"key":"DB_PASSWORD","value":"[redacted]"},{"key":"team","value":"p"}]}`, `{}`},
	} {
		t.Run(name, func(t *testing.T) {
			g, f := NewWithT(t), startFor(t, tc.service, false, wire.Reply{Status: http.StatusOK, Body: []byte(tc.reply)})
			subject := f.register("thing")
			g.Expect(f.opts.Service.NewClient(f.Config()).Call(subject.Context(f.ctx), tc.action, parse(t, tc.input))).To(Equal(parse(t, tc.reply)))

			g.Expect(f.lines()).To(ConsistOf(And(HaveField("Parameters", parse(t, tc.wantInput)), HaveField("Reply", parse(t, tc.wantReply)))))
			g.Expect(subject.Calls(0)).To(ConsistOf(And(HaveField("Parameters", parse(t, tc.input)), HaveField("Reply", parse(t, tc.reply)))))
		})
	}
}

func TestOnlyASecretThatCannotBeAnythingElseIsHiddenInAllText(t *testing.T) {
	g, f := NewWithT(t), startFor(t, "ssm", false, wire.Reply{Status: http.StatusOK, Body: []byte("{}")})
	const harmless = `controller: a "declared" true value in 123456789012 for ad-0123abcd-12`
	for _, value := range []string{"controller", "a", "declared", "true", "123456789012", "ad-0123abcd-12", "s3cret-value"} {
		g.Expect(f.opts.Service.NewClient(f.Config()).Call(f.ctx, "PutParameter", document.Object{"Name": "n", "Value": value})).Error().To(Succeed())
	}
	g.Expect(f.opts.Redactor.String(harmless + " s3cret-value")).To(Equal(harmless + " [redacted]"))
}

func TestARefusalThatQuotesASecretDoesNotShowIt(t *testing.T) {
	const message, hidden = "Value 'a' is not a valid value", "Value '[redacted]' is not a valid value"
	g, f := NewWithT(t), startFor(t, "ssm", false, wire.MustLoad("ssm").ErrorReply(wire.Errorf("ValidationException", message)))
	_, err := f.opts.Service.NewClient(f.Config()).Call(f.ctx, "PutParameter", document.Object{"Name": "n", "Value": "a"})

	g.Expect(err).To(MatchError(HaveSuffix(message)))
	g.Expect(f.lines()).To(ConsistOf(HaveField("Error", "ValidationException: "+hidden)))
	g.Expect(f.opts.Redactor.String(`{"error":"api error ValidationException: `+message+`"}`)).To(ContainSubstring(hidden), "the controller logs it")
}

func TestAReplyThatCannotBeDecodedShowsNoSecret(t *testing.T) {
	g, f := NewWithT(t), startFor(t, "ssm", false, wire.Reply{Status: http.StatusOK, Body: []byte(`{"Parameter":{"Value":"tiny"`)})
	_, _ = f.opts.Service.NewClient(f.Config()).Call(f.ctx, "GetParameter", document.Object{"Name": "n"})
	g.Expect(f.lines()).To(ConsistOf(HaveField("Reply", document.Object{"Body": "[redacted]"})))
}

func TestAShortValueOfASecretIsHiddenInTheMemberThatRefersToIt(t *testing.T) {
	g, f := NewWithT(t), startFor(t, "ssm", false, wire.Reply{Status: http.StatusOK, Body: []byte("{}")})
	f.Redact("x")
	g.Expect(f.Register(f.ctx, &ack.Kind{Name: "Parameter"}, "p", "", parse(t, `{"policies":{"name":"a-secret","key":"value"}}`))).Error().To(Succeed())
	_, _ = f.opts.Service.NewClient(f.Config()).Call(f.ctx, "PutParameter", document.Object{"Name": "x", "Value": "edited", "Policies": "x"})
	g.Expect(f.lines()).To(ConsistOf(HaveField("Parameters", document.Object{"Name": "x", "Value": "edited", "Policies": "[redacted]"})))
}
