package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	"go.uber.org/goleak"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/services/elbv2"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	goleak.VerifyTestMain(m)
}

const region = "us-west-2"

// fixture is a gateway in front of the emulator.
type fixture struct {
	*Gateway
	t       *testing.T
	ctx     context.Context // ends a test that hangs
	network cloud.Network
	journal bytes.Buffer
	reached atomic.Int32 // calls that the back end got
}

func start(t *testing.T, opts Options) *fixture {
	t.Helper()
	backend := emulator.New(region)
	t.Cleanup(backend.Close)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	f := &fixture{t: t, ctx: ctx, network: backend.Network()}
	opts.Service, opts.Region, opts.Redactor = elbv2.Service, region, &redact.Redactor{}
	if opts.Backend == nil {
		opts.Backend = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			f.reached.Add(1)
			backend.ServeHTTP(w, r)
		})
	}
	if opts.Journal == nil {
		opts.Journal = &f.journal
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	f.Gateway = Start(listener, opts)
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func (f *fixture) config(keys aws.Credentials) aws.Config {
	config := f.Config()
	config.RetryMaxAttempts = 1
	config.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return keys, nil })
	return config
}

func (f *fixture) try(caller Caller, action, input string) error {
	var document document.Object
	if err := json.Unmarshal([]byte(input), &document); err != nil {
		return err
	}
	_, err := elbv2.Service.NewClient(f.config(f.Keys(caller))).Call(f.ctx, action, document)
	return err
}

func (f *fixture) call(caller Caller, action, input string) {
	f.t.Helper()
	check(f.t, f.try(caller, action, input))
}

// register makes a subject of the target group with this name.
func (f *fixture) register(name string) *Subject {
	f.t.Helper()
	subject, err := f.Register(f.ctx, &ack.Kind{Name: "TargetGroup"}, name, "", document.Object{"name": name})
	check(f.t, err)
	return subject
}

func (f *fixture) createGroup(name string) {
	f.t.Helper()
	f.call(Tester, "CreateTargetGroup", `{"Name":"`+name+`","Protocol":"HTTP","Port":80,"VpcId":"`+f.network.VPC+`"}`)
}

func (f *fixture) describeGroup(caller Caller, name string) error {
	return f.try(caller, "DescribeTargetGroups", `{"Names":["`+name+`"]}`)
}

// lines closes the gateway, and reads its journal.
func (f *fixture) lines() []*Call {
	f.t.Helper()
	check(f.t, f.Close())
	var calls []*Call
	for line := range bytes.Lines(f.journal.Bytes()) {
		calls = append(calls, &Call{})
		check(f.t, json.Unmarshal(line, calls[len(calls)-1]))
	}
	return calls
}

func summary(calls []*Call) string {
	var parts []string
	for _, call := range calls {
		parts = append(parts, string(call.Caller)+" "+call.Action)
	}
	return strings.Join(parts, ", ")
}

func code(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
