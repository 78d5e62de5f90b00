package engine

import (
	"context"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func TestATimeOutIsNotTheControllersWhileAllItsWorkersAreHeld(t *testing.T) {
	g := NewWithT(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	service := cloud.Service{Name: "elbv2"}
	gw := gateway.Start(listener, gateway.Options{Service: service, Region: "us-west-2", Backend: http.NotFoundHandler(), Journal: io.Discard, Redactor: &redact.Redactor{}})
	defer gw.Close()
	held, err := gw.Register(t.Context(), &ack.Kind{Name: "TargetGroup"}, "held", "", document.Object{"name": "held"})
	g.Expect(err).NotTo(HaveOccurred())

	engine := &Engine{shared: &shared{Config: Config{Gateway: gw, Workers: 1}}}
	timeOut := func(kind string, subject *gateway.Subject) error {
		return (&Resource{History: verdict.History{Kind: &ack.Kind{Name: kind}}, Trial: engine.NewTrial(""), subject: subject}).Failf(verdict.NoReconcile, "no reconcile")
	}
	g.Expect(timeOut("TargetGroup", nil)).To(MatchError(HavePrefix("controller: ")), "an idle resource takes no worker")

	config := gw.Config()
	config.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return gw.Keys(gateway.Controller), nil })
	go func() {
		_, _ = service.NewClient(config).Call(t.Context(), "DescribeTargetGroups", document.Object{"Names": []any{"held"}})
	}()
	<-held.Waiting()
	g.Expect(timeOut("TargetGroup", nil)).To(MatchError(HavePrefix("scenario: all 1 of the controller's workers for TargetGroup")))
	g.Expect(timeOut("Listener", nil)).To(MatchError(HavePrefix("controller: ")), "each kind has its own workers")
	g.Expect(timeOut("TargetGroup", held)).To(MatchError(HavePrefix("controller: ")), "the resource has the worker itself")
}
