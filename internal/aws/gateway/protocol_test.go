package gateway

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
)

// startFor puts a gateway for a service before a back end that gives every call the same reply.
func startFor(t *testing.T, service string, anyService bool, reply wire.Reply) *fixture {
	f := &fixture{t: t, ctx: t.Context()}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	f.Gateway = Start(listener, Options{
		Service: cloud.Service{Name: service}, AnyService: anyService, Region: region, Journal: &f.journal, Redactor: &redact.Redactor{},
		Backend: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			f.reached.Add(1)
			reply.Send(w)
		}),
	})
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func TestEachProtocolIsJournalled(t *testing.T) {
	for _, tc := range []struct {
		service, action string
		input           document.Object
		header          http.Header
		body            string
		output          document.Object
	}{
		{"ec2", "CreateVpc", document.Object{"CidrBlock": "10.0.0.0/8"}, nil, "<R><vpc><vpcId>v</vpcId></vpc></R>", document.Object{"Vpc": document.Object{"VpcId": "v"}}},
		{"sqs", "GetQueueUrl", document.Object{"QueueName": "q"}, nil, `{"QueueUrl":"u"}`, document.Object{"QueueUrl": "u"}},
		{"lambda", "ListTags", document.Object{"Resource": "arn:a/b c"}, nil, `{"Tags":{"k":"v"}}`, document.Object{"Tags": document.Object{"k": "v"}}},
		{"s3", "HeadObject", document.Object{"Bucket": "b", "Key": "a//b c+é"}, http.Header{"Content-Length": {"3"}}, "", document.Object{"ContentLength": 3.0}},
	} {
		g, f := NewWithT(t), startFor(t, tc.service, false, wire.Reply{Status: http.StatusOK, Header: tc.header, Body: []byte(tc.body)})
		g.Expect(f.opts.Service.NewClient(f.Config()).Call(f.ctx, tc.action, tc.input)).To(Equal(tc.output))
		g.Expect(f.lines()).To(ConsistOf(And(
			HaveField("Action", tc.action), HaveField("Parameters", tc.input), HaveField("Reply", tc.output), HaveField("Undecoded", ""))))
	}
}

func TestOtherServicesAreServedOnlyWithAnyService(t *testing.T) {
	for anyService, want := range map[bool]string{false: "AccessDenied", true: ""} {
		f := startFor(t, "s3", anyService, wire.Reply{Status: http.StatusOK})
		for service, action := range map[string]string{"sts": "GetCallerIdentity", "iam": "ListRoles", "sfn": "ListActivities"} {
			_, err := wire.MustLoad(service).Client(f.Config()).Call(f.ctx, action, nil)
			if service == "sts" && err != nil || service != "sts" && code(err) != want {
				t.Errorf("with AnyService %v, %s gave %v", anyService, action, err)
			}
		}
	}
}

func TestACallThatCannotBeDecodedIsForwardedAndSaysSo(t *testing.T) {
	for _, tc := range []struct{ form, reply, want string }{
		{"Action=Fly&To=moon", "<FlyResponse/>", `the model of iam has no operation "Fly"`},
		{"Action=ListRoles&To=moon", "<ListRolesResult/>", "has no place for To"},
		{"Action=ListRoles", "<ListRolesResult><IsTruncated>maybe", "decoding the reply to ListRoles"},
	} {
		g, f := NewWithT(t), startFor(t, "iam", false, wire.Reply{Status: http.StatusOK, Body: []byte(tc.reply)})
		request, err := http.NewRequestWithContext(f.ctx, http.MethodPost, f.URL(), strings.NewReader(tc.form))
		check(t, err)
		check(t, wire.Sign(request, []byte(tc.form), f.Keys(Controller), wire.Scope{SigningName: "iam", Region: region, Time: time.Now()}))
		response, err := f.client.Do(request)
		check(t, err)
		g.Expect(io.ReadAll(response.Body)).To(BeEquivalentTo(tc.reply))
		check(t, response.Body.Close())
		g.Expect(f.lines()).To(ConsistOf(And(HaveField("Undecoded", ContainSubstring(tc.want)), HaveField("Error", ""))))
	}
}

func TestSecretsInAnyServicesCallsAreHidden(t *testing.T) {
	const reply = "<CreateAccessKeyResult><AccessKey><SecretAccessKey>a-secret-key</SecretAccessKey></AccessKey></CreateAccessKeyResult>"
	f := startFor(t, "iam", false, wire.Reply{Status: http.StatusOK, Body: []byte(reply)})
	client := f.opts.Service.NewClient(f.Config())
	_, err := client.Call(f.ctx, "CreateAccessKey", nil)
	check(t, err)
	_, err = client.Call(f.ctx, "UpdateLoginProfile", document.Object{"UserName": "somebody", "Password": "a-secret-word"})
	check(t, err)
	if len(f.lines()) != 2 || bytes.Contains(f.journal.Bytes(), []byte("a-secret")) || !bytes.Contains(f.journal.Bytes(), []byte("somebody")) {
		t.Errorf("the journal is\n%s", &f.journal)
	}
}
