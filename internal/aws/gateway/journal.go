package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/query"
)

// Caller says whose keys signed a call.
type Caller string

// The callers.
const (
	Controller Caller = "controller"
	Tester     Caller = "tester"
)

// Call is one line of the journal.
type Call struct {
	Sequence   int64          `json:"sequence"`
	Start      time.Time      `json:"start"`
	End        time.Time      `json:"end"`
	Caller     Caller         `json:"caller"`
	Action     string         `json:"action"`
	Parameters cloud.Document `json:"parameters"`
	Status     int            `json:"status"`
	Reply      cloud.Document `json:"reply"`
	Error      string         `json:"error,omitempty"`
}

// Under a short resync period, a fixture would otherwise gather calls without end.
const maxCallsKept = 512

// subject is what the gateway remembers about one AWS resource.
type subject struct {
	calls   []*Call
	written time.Time
	hold    *Hold
}

// Calls returns the calls about a subject, oldest first. They must not be modified.
func (g *Gateway) Calls(name string) []*Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.subjects[name]; s != nil {
		return slices.Clone(s.calls)
	}
	return nil
}

// Forget frees the memory of a subject. The journal's file keeps its calls.
func (g *Gateway) Forget(name string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.subjects, name)
}

// HeardFrom reports whether caller has made any call.
func (g *Gateway) HeardFrom(caller Caller) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.callers[caller]
}

// subject needs g.mu.
func (g *Gateway) subject(name string) *subject {
	if g.subjects[name] == nil {
		g.subjects[name] = &subject{}
	}
	return g.subjects[name]
}

func (g *Gateway) record(call *Call, parameters url.Values, status int, body []byte) {
	for name := range parameters {
		if strings.HasSuffix(name, ".ClientSecret") {
			g.opts.Redactor.Add(parameters.Get(name))
		}
	}
	operation := g.operations[call.Action]
	if call.Action == "GetCallerIdentity" {
		operation.Output = reflect.TypeFor[sts.GetCallerIdentityOutput]()
	}
	call.Parameters = decodeParameters(operation.Input, parameters)
	call.Status = status
	call.Reply, call.Error = decodeReply(operation.Output, status, body)
	subjects := g.opts.Service.Subjects(call.Action, parameters, call.Reply)

	g.mu.Lock()
	defer g.mu.Unlock()
	g.sequence++
	call.Sequence = g.sequence
	g.callers[call.Caller] = true
	line, err := json.Marshal(call)
	if err == nil {
		_, err = g.opts.Journal.Write(append(g.opts.Redactor.Bytes(line), '\n'))
	}
	if err != nil {
		g.journalErr = cmp.Or(g.journalErr, fmt.Errorf("writing the journal: %w", err))
	}
	if g.opts.Forgetful {
		return
	}
	for _, name := range subjects {
		s := g.subject(name)
		s.calls = append(s.calls[max(0, len(s.calls)+1-maxCallsKept):], call)
		if !cloud.IsRead(call.Action) {
			s.written = call.End
		}
	}
}

// decodeParameters gives the AWS CLI's form, or the wire's if the SDK does not know them all.
func decodeParameters(input reflect.Type, parameters url.Values) cloud.Document {
	if input != nil {
		if typed := reflect.New(input); query.DecodeForm(parameters, typed.Interface()) == nil {
			return cloud.DocumentOf(typed)
		}
	}
	flat := cloud.Document{}
	for name := range parameters {
		if name != "Action" && name != "Version" {
			flat[name] = parameters.Get(name)
		}
	}
	return flat
}

func decodeReply(output reflect.Type, status int, body []byte) (reply cloud.Document, failure string) {
	if status != http.StatusOK {
		if err := query.DecodeError(body); err != nil {
			return nil, err.Error()
		}
		return nil, fmt.Sprintf("HTTP %d: %.200s", status, body)
	}
	if output != nil {
		if typed := reflect.New(output); query.DecodeReply(body, typed.Interface()) == nil {
			return cloud.DocumentOf(typed), ""
		}
	}
	return cloud.Document{"Body": string(body)}, ""
}
