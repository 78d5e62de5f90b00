package gateway

import (
	"errors"
	"io"
	"slices"
	"testing"
)

func TestRefusalTouchesOneCallOfOneSubject(t *testing.T) {
	f := start(t, Options{})
	f.createGroup("blue")
	f.createGroup("green")
	blue := f.register("blue")
	blue.Release()
	blue.Inject(Fault{Kind: Refused, Action: "DescribeTargetGroups", Skip: 1})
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
		if (call.Injected == Refused) != (i == 3) {
			t.Errorf("the journal marks read %d as %q", i, call.Injected)
		}
	}
}

func TestLostReplyIsCarriedOut(t *testing.T) {
	f := start(t, Options{})
	blue := f.register("blue")
	blue.Release()
	blue.Inject(Fault{Kind: ReplyLost, Action: "CreateTargetGroup"})
	err := f.try(Controller, "CreateTargetGroup", `{"Name":"blue","Protocol":"HTTP","Port":80,"VpcId":"`+f.network.VPC+`"}`)
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the caller got %v; want a reply that breaks off", err)
	}
	check(t, f.describeGroup(Controller, "blue"))
	if call := f.lines()[0]; call.Injected != ReplyLost || call.Reply["TargetGroups"] == nil {
		t.Errorf("the journal has %+v; want AWS's reply, marked as lost", call)
	}
}
