package gateway

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/services/elbv2"
)

func TestRefusalTouchesOneCallOfOneSubject(t *testing.T) {
	f := start(t, Options{})
	f.createGroup("blue")
	f.createGroup("green")
	blue := f.register("blue")
	blue.Release()
	blue.Inject(report.Fault{Kind: report.CallRefused, Action: "DescribeTargetGroups", Skip: 1})
	reachedBefore := f.reached.Load()

	var codes []string
	for _, read := range []struct {
		caller Caller
		name   string
	}{{Controller, "blue"}, {Controller, "green"}, {Tester, "blue"}, {Controller, "blue"}, {Controller, "blue"}} {
		codes = append(codes, code(f.describeGroup(read.caller, read.name)))
	}
	if want := []string{"", "", "", "AccessDenied", ""}; !slices.Equal(codes, want) {
		t.Errorf("the reads gave %q; want %q", codes, want)
	}
	if reached := f.reached.Load() - reachedBefore; reached != 4 {
		t.Errorf("%d reads reached the back end; want all but the refused one", reached)
	}
	for i, call := range f.lines()[2:] {
		if (call.Injected == report.CallRefused) != (i == 3) {
			t.Errorf("the journal marks read %d as %q", i, call.Injected)
		}
	}
}

func TestLostReplyIsCarriedOut(t *testing.T) {
	f := start(t, Options{})
	blue := f.register("blue")
	blue.Release()
	blue.Inject(report.Fault{Kind: report.ReplyLost, Action: "CreateTargetGroup"})
	err := f.try(Controller, "CreateTargetGroup", `{"Name":"blue","Protocol":"HTTP","Port":80,"VpcId":"`+f.network.VPC+`"}`)
	if err == nil || code(err) != "" {
		t.Errorf("the caller got %v; want a reply that cannot be read", err)
	}
	check(t, f.describeGroup(Controller, "blue"))
	if call := f.lines()[0]; call.Injected != report.ReplyLost || call.Reply["TargetGroups"] == nil {
		t.Errorf("the journal has %+v; want AWS's reply, marked as lost", call)
	}
}

// earlyCloser is a connection that its owner closes as soon as a reply's header has come.
type earlyCloser struct{ net.Conn }

func (c earlyCloser) Read(p []byte) (int, error) {
	defer c.Close()
	return c.Conn.Read(p)
}

// On a busy machine, smithy-go v1.24 closes the connection like this. A retry by the SDK would change what the controller meets.
func TestTheSDKDoesNotRetryALostReplyThoughItClosesTheConnection(t *testing.T) {
	f := start(t, Options{})
	blue := f.register("blue")
	blue.Release()
	blue.Inject(report.Fault{Kind: report.ReplyLost, Action: "DescribeTargetGroups"})
	config := f.config(f.Keys(Controller))
	config.RetryMaxAttempts = 2
	config.HTTPClient = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return earlyCloser{conn}, err
	}}}
	_, err := elasticloadbalancingv2.NewFromConfig(config).DescribeTargetGroups(f.ctx, &elasticloadbalancingv2.DescribeTargetGroupsInput{Names: []string{"blue"}})
	if calls := f.lines(); err == nil || len(calls) != 1 {
		t.Errorf("the SDK made %d calls, and returned %v; want one call, and an error", len(calls), err)
	}
}

func TestAnAbandonedCallDoesNotUseUpTheFault(t *testing.T) {
	f := start(t, Options{})
	f.createGroup("blue")
	blue := f.register("blue")
	blue.Inject(report.Fault{Kind: report.CallRefused, Action: "DescribeTargetGroups"})

	// This goes straight to the handler, so that the test knows when the gateway is done with the call.
	ctx, abandon := context.WithCancel(f.ctx)
	config := f.config(f.Keys(Controller))
	config.HTTPClient = smithyhttp.ClientDoFunc(func(r *http.Request) (_ *http.Response, err error) {
		abandon()
		defer func() { err, _ = recover().(error) }()
		f.serve(httptest.NewRecorder(), r)
		return nil, nil
	})
	_, err := elbv2.Service.NewClient(config).Call(ctx, "DescribeTargetGroups", document.Object{"Names": []string{"blue"}})
	if !errors.Is(err, http.ErrAbortHandler) {
		t.Fatalf("the abandoned call gave %v; want it aborted", err)
	}

	blue.Release()
	if err := f.describeGroup(Controller, "blue"); code(err) != "AccessDenied" {
		t.Errorf("the next call gave %v; want the injected refusal", err)
	}
}
