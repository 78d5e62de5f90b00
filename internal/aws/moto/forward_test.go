package moto

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestAnotherStandIn(t *testing.T) {
	g := NewWithT(t)
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.Expect(r.Header.Get("Authorization")).To(ContainSubstring("Credential=test/"))
		g.Expect(r.Header).NotTo(HaveKey("X-Amz-Security-Token"))
		w.WriteHeader(http.StatusNotImplemented)
	}))
	defer standIn.Close()
	forwarder := NewForwarder(standIn.URL, wire.MustLoad("sqs"))
	config := cloud.DirectConfig(forwarder)
	config.Credentials = credentials.NewStaticCredentialsProvider("run", "run", "subject-1")
	call := func(service, action string) (document.Object, error) {
		return wire.MustLoad(service).Client(config).Call(t.Context(), action, nil)
	}

	g.Expect(forwarder.Probe(t.Context())).To(Succeed())
	g.Expect(call("sts", "GetCallerIdentity")).To(HaveKeyWithValue("Account", "123456789012"))
	g.Expect(call("sqs", "ListQueues")).Error().To(MatchError(MatchRegexp("^NotImplemented: .* does not implement ListQueues")))
	standIn.Close()
	g.Expect(forwarder.Probe(t.Context())).NotTo(Succeed())
	g.Expect(call("sqs", "ListQueues")).Error().To(MatchError(MatchRegexp("^ServiceUnavailable: .* did not answer ListQueues")))
}

func TestMotoGetsOneCallAtATime(t *testing.T) {
	var inFlight atomic.Int64
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		defer inFlight.Add(-1)
		if inFlight.Add(1) > 1 {
			t.Error("two calls overlap")
		}
		time.Sleep(2 * time.Millisecond) // This is the time in which another could arrive.
		_, _ = w.Write([]byte("{}"))
	}))
	defer standIn.Close()
	codec := wire.MustLoad("sqs")
	client := codec.Client(cloud.DirectConfig(newServer(standIn.URL, Corrections{}).Forwarder(t.Context(), codec)))
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			if _, err := client.Call(t.Context(), "ListQueues", nil); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
}

func TestACrashIsToldFromAMissingOperation(t *testing.T) {
	const server = "Traceback (most recent call last):\n  File \"serving.py\", line 370, in run_wsgi\n    execute(self.server.app)\n"
	const frames = server + "  File \"app.py\", line 902, in dispatch_request\n"
	const cause = "Traceback (most recent call last):\n  File \"models.py\", line 1, in find\nKeyError: 'cause'\n\nDuring handling of the above exception, another exception occurred:\n\n"
	for output, want := range map[string]string{
		frames + "KeyError: 'Name'":                      "moto crashed in ListQueues, with KeyError: 'Name'; see moto.log",
		frames + "NotImplementedError: not yet":          "moto does not implement ListQueues",
		cause + frames + "NotImplementedError: not yet":  "moto does not implement ListQueues",
		server + "AttributeError: no such service":       "moto does not implement ListQueues",
		cause + frames + "TypeError: one\nline too many": "moto crashed in ListQueues, with TypeError: one;",
	} {
		moto, codec := newServer("", Corrections{}), wire.MustLoad("sqs")
		standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			wire.Reply{Status: http.StatusInternalServerError, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte("<!doctype html>")}.Send(w)
			_ = http.NewResponseController(w).Flush()
			for line := range strings.SplitSeq(output, "\n") {
				moto.exceptions.readLine([]byte(line))
			}
		}))
		forwarder := NewForwarder(standIn.URL, codec)
		forwarder.moto = moto
		_, err := codec.Client(cloud.DirectConfig(forwarder)).Call(t.Context(), "ListQueues", nil)
		standIn.Close()
		NewWithT(t).Expect(err).To(MatchError(HavePrefix("NotImplemented: " + want)))
	}
}

func TestAMissingMotoSaysHowToInstallIt(t *testing.T) {
	t.Setenv("MOTO_SERVER", "")
	t.Setenv("PATH", t.TempDir())
	NewWithT(t).Expect(Start(t.Context(), Config{})).Error().To(MatchError(ContainSubstring("pipx install 'moto[server]==" + Version + "'")))
	NewWithT(t).Expect(os.ReadFile("../../../hack/tool")).To(ContainSubstring("moto " + Version))
}

func TestAMotoThatCannotStartIsQuoted(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	t.Setenv("MOTO_SERVER", filepath.Join(dir, "moto_server"))
	g.Expect(os.WriteFile(os.Getenv("MOTO_SERVER"), []byte("#!/bin/sh\necho \"No module named 'flask'\" >&2\nexit 1\n"), 0o755)).To(Succeed())
	g.Expect(Start(t.Context(), Config{Artifacts: dir})).Error().To(
		And(HaveField("Summary", ContainSubstring("moto ended with exit code 1")), HaveField("Quotes", ContainElement(ContainSubstring("flask")))))
}

func TestBadCorrections(t *testing.T) {
	const header = "formatVersion: 1\nservice: s3\nreplies:\n"
	for text, want := range map[string]string{
		header + "- {calls: GetBucketEncrypton, reply: a}":                                        `c.yaml:4: unknown s3 operation "GetBucketEncrypton"; did you mean "GetBucketEncryption"?`,
		header + "- {calls: HeadBucket}":                                                          "c.yaml:4: give either reply, or find and replace",
		header + "- {calls: HeadBucket, find: a}":                                                 `the key "replace" is missing`,
		header + "- {calls: HeadBucket, find: '(', replace: a}":                                   "missing closing )",
		header + "environment: {PYTHONPATH: .}":                                                   "not one of moto's settings",
		header + "- {calls: HeadBucket, echo: Bucket}":                                            "only for services that speak the Query protocol",
		header + "- {calls: [], reply: a}":                                                        "calls needs at least one operation",
		strings.Replace(header, "s3", "iam", 1) + "- {calls: CreateRole, echo: Tag}":              `unknown member of CreateRole's input "Tag"; did you mean "Tags"?`,
		strings.Replace(header, "s3", "iam", 1) + "- {calls: CreateRole, echo: Tags, replace: a}": "give either reply, or find and replace, or echo",
		header + "- text": "want a mapping",
		strings.Replace(header, "s3", "s4", 1) + "- {calls: A}": `unknown service "s4"`,
		"formatVersion: 1\nreplies: [{calls: A, reply: a}]":     `the key "service" is missing`,
	} {
		err := new(Corrections).Read(fstest.MapFS{"c.yaml": {Data: []byte(text)}}, "c.yaml", "c.yaml")
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestOnlyARunningServerPassesTheProbe(t *testing.T) {
	g := NewWithT(t)
	// Until it starts, the kernel accepts connections for it, as for a process that is stopped.
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	defer server.Close()
	probe := connectionProbe(server.Listener.Addr().String())
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	g.Expect(probe(ctx)).To(MatchError(context.DeadlineExceeded))
	server.Start()
	g.Expect(probe(t.Context())).To(Succeed())
}

func TestAStandInThatDoesNotSpeakCBORIsToBlame(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusBadRequest} {
		standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			wire.Reply{Status: status, Body: []byte("<Response/>")}.Send(w)
		}))
		t.Cleanup(standIn.Close)
		expectNoCBOR(t, NewForwarder(standIn.URL, wire.MustLoad("cloudwatch")))
	}
}

func expectNoCBOR(t *testing.T, forwarder *Forwarder) {
	_, err := cloudwatch.NewFromConfig(cloud.DirectConfig(forwarder)).DescribeAlarms(t.Context(), &cloudwatch.DescribeAlarmsInput{AlarmNames: []string{"a"}})
	NewWithT(t).Expect(err).To(MatchError(MatchRegexp("api error " + cloud.NotImplemented + ": .*DescribeAlarms")))
}

func TestACrashOverAnEmptyValueIsTheCallersDoing(t *testing.T) {
	moto, codec := newServer("", Corrections{}), wire.MustLoad("sns")
	standIn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for _, line := range []string{`  File "serving.py", line 370, in run_wsgi`, `  File "app.py", line 902, in dispatch_request`, "TypeError: not NoneType"} {
			moto.exceptions.readLine([]byte(line))
		}
		wire.Reply{Status: http.StatusInternalServerError, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte("<!doctype html>")}.Send(w)
	}))
	defer standIn.Close()
	forwarder := NewForwarder(standIn.URL, codec)
	forwarder.moto = moto
	for _, tc := range []struct {
		action string
		input  document.Object
		want   string
	}{
		{"SetTopicAttributes", document.Object{"TopicArn": "a", "AttributeName": "Policy"}, "InvalidParameter: AttributeValue has no value"},
		{"SetTopicAttributes", document.Object{"TopicArn": "a", "AttributeName": "Policy", "AttributeValue": ""}, "InvalidParameter: AttributeValue has no value"},
		{"CreateTopic", document.Object{"Name": "a", "Attributes": document.Object{"Policy": ""}}, "InvalidParameter: Attributes.Policy has no value"},
		{"SetTopicAttributes", document.Object{"TopicArn": "a", "AttributeName": "Policy", "AttributeValue": "{}"}, "NotImplemented: moto crashed"},
		{"GetTopicAttributes", document.Object{"TopicArn": ""}, "NotImplemented: moto crashed"},
	} {
		NewWithT(t).Expect(codec.Client(cloud.DirectConfig(forwarder)).Call(t.Context(), tc.action, tc.input)).Error().To(MatchError(HavePrefix(tc.want)))
	}
}
