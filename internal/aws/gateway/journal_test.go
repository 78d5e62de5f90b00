package gateway

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/document/redact"
)

func TestJournal(t *testing.T) {
	f := start(t, Options{})
	blue := f.register("blue")
	blue.Release()
	f.createGroup("blue")
	if f.HeardFrom(Controller) || !f.HeardFrom(Tester) {
		t.Error("want to have heard from the tester alone")
	}
	check(t, f.describeGroup(Controller, "blue"))
	if err := f.describeGroup(Controller, "green"); code(err) != "TargetGroupNotFound" {
		t.Errorf("got %v; want the back end's error", err)
	}

	lines := f.lines()
	var got []string
	for _, call := range lines {
		failure, _, _ := strings.Cut(call.Error, ":")
		got = append(got, fmt.Sprintf("%d %s %s %v %d %s", call.Sequence, call.Caller, call.Action, call.Parameters, call.Status, failure))
		if call.Start.IsZero() || call.End.Before(call.Start) {
			t.Errorf("call %d ran from %s to %s", call.Sequence, call.Start, call.End)
		}
	}
	want := []string{
		"1 tester CreateTargetGroup map[Name:blue Port:80 Protocol:HTTP VpcId:" + f.network.VPC + "] 200 ",
		"2 controller DescribeTargetGroups map[Names:[blue]] 200 ",
		"3 controller DescribeTargetGroups map[Names:[green]] 400 TargetGroupNotFound",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	if reply := fmt.Sprint(lines[1].Reply["TargetGroups"]); !strings.Contains(reply, "TargetGroupName:blue") {
		t.Errorf("the reply has %s; want the group", reply)
	}
	if diff := cmp.Diff(Calls(lines[:2]), blue.Calls(0)); diff != "" {
		t.Errorf("the file and the subject's calls differ:\n%s", diff)
	}
	if lines[1].Resource != "TargetGroup/blue" || lines[2].Resource != "" {
		t.Errorf("the reads are about %q and %q", lines[1].Resource, lines[2].Resource)
	}
}

func TestMemoryDropsOldReadsAndNoWrite(t *testing.T) {
	const workers = 8
	f := start(t, Options{})
	blue := f.register("blue")
	blue.Release()
	f.createGroup("blue")
	var callers sync.WaitGroup
	for range workers {
		callers.Go(func() {
			for range maxReadsKept/workers + 1 {
				if err := f.describeGroup(Controller, "blue"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()
	lines, calls := f.lines(), blue.Calls(0)
	if len(lines) != 1+maxReadsKept+workers || len(calls) != 1+maxReadsKept || !calls[0].IsWrite() || calls[1].Sequence != 2+workers {
		t.Errorf("got %d lines and %d calls; want every line, the write, and the last %d reads", len(lines), len(calls), maxReadsKept)
	}
	for i, call := range lines {
		if call.Sequence != int64(i+1) {
			t.Fatalf("line %d has the sequence %d", i+1, call.Sequence)
		}
	}
}

func TestStraysAreTheControllersWritesAboutNoSubject(t *testing.T) {
	f := start(t, Options{})
	f.register("own").Release()
	f.createGroup("other")
	for _, name := range []string{"own", "green", "red"} {
		f.call(Controller, "CreateTargetGroup", `{"Name":"`+name+`","Protocol":"HTTP","Port":80,"VpcId":"`+f.network.VPC+`"}`)
		check(t, f.describeGroup(Controller, name))
	}
	if strays := f.Strays(); len(strays) != 1 || strays[0].Parameters["Name"] != "green" {
		t.Errorf("the strays are %s; want the creation of green alone", summary(strays))
	}
}

func TestJournalHoldsNoSecrets(t *testing.T) {
	f := start(t, Options{})
	for _, secret := range []string{"tiny", "long-and-<secret>"} {
		err := f.try(Controller, "ModifyListener", `{"ListenerArn":"absent","DefaultActions":[{"Type":"authenticate-oidc","AuthenticateOidcConfig":
			{"Issuer":"i","AuthorizationEndpoint":"a","TokenEndpoint":"t","UserInfoEndpoint":"u","ClientId":"kept","ClientSecret":"`+secret+`"}}]}`)
		if code(err) == "" {
			t.Fatalf("got %v; want the back end's refusal", err)
		}
	}
	keys := f.Keys(Controller)
	_ = f.describeGroup(Tester, keys.AccessKeyID+keys.SecretAccessKey)
	if lines := f.lines(); len(lines) != 3 || !strings.Contains(f.journal.String(), `"ClientId":"kept"`) {
		t.Fatalf("the journal lacks calls or parameters:\n%s", &f.journal)
	}
	for _, secret := range []string{"tiny", "long-and", keys.AccessKeyID, keys.SecretAccessKey} {
		if strings.Contains(f.journal.String(), secret) {
			t.Errorf("the journal holds %s:\n%s", secret, &f.journal)
		}
	}
	if got := f.opts.Redactor.String("long-and-<secret>"); got != redact.Mark {
		t.Errorf("other artifacts would show %s", got)
	}
}

func TestCloseReportsAJournalThatCannotBeWritten(t *testing.T) {
	reader, writer := io.Pipe()
	full := errors.New("disk full")
	reader.CloseWithError(full)
	f := start(t, Options{Journal: writer})
	f.createGroup("blue")
	if err := f.Close(); !errors.Is(err, full) {
		t.Errorf("got %v; want %v", err, full)
	}
}
