package gateway

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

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
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the caller got %v; want a reply that breaks off", err)
	}
	check(t, f.describeGroup(Controller, "blue"))
	if call := f.lines()[0]; call.Injected != report.ReplyLost || call.Reply["TargetGroups"] == nil {
		t.Errorf("the journal has %+v; want AWS's reply, marked as lost", call)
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
