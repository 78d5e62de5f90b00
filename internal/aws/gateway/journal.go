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
	Sequence int64     `json:"sequence"`
	Start    time.Time `json:"start"`
	End      time.Time `json:"end"`
	Caller   Caller    `json:"caller"`
	// Resource is the KIND/NAME of the Subject that the call is about, if any.
	Resource   string         `json:"resource,omitempty"`
	Action     string         `json:"action"`
	Parameters cloud.Document `json:"parameters"`
	Status     int            `json:"status"`
	Reply      cloud.Document `json:"reply"`
	Error      string         `json:"error,omitempty"`
}

// IsWrite reports whether the call asked AWS to change something.
func (c *Call) IsWrite() bool { return !cloud.IsRead(c.Action) }

// Code returns the error's code, or "" for a call that succeeded.
func (c *Call) Code() string {
	code, _, _ := strings.Cut(c.Error, ":")
	return code
}

// Strays returns the controller's writes that were about no Subject: the first of each action.
func (g *Gateway) Strays() []*Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.strays)
}

// Gaps returns the calls that the stand-in for AWS does not implement: the first of each action.
func (g *Gateway) Gaps() []*Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.gaps)
}

// HeardFrom reports whether caller has made any call.
func (g *Gateway) HeardFrom(caller Caller) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.callers[caller]
}

func (g *Gateway) readParameters(call *Call, parameters url.Values) {
	for name := range parameters {
		if strings.HasSuffix(name, ".ClientSecret") {
			g.opts.Redactor.Add(parameters.Get(name))
		}
	}
	call.Parameters = decodeParameters(g.operations[call.Action].Input, parameters)
}

// record journals a call that has been answered. Subject may be nil.
func (g *Gateway) record(call *Call, subject *Subject, status int, body []byte) {
	output := g.operations[call.Action].Output
	if call.Action == "GetCallerIdentity" {
		output = reflect.TypeFor[sts.GetCallerIdentityOutput]()
	}
	call.Status = status
	call.Reply, call.Error = decodeReply(output, status, body)

	g.mu.Lock()
	defer g.mu.Unlock()
	g.sequence++
	call.Sequence = g.sequence
	g.remember(call, subject)
	line, err := json.Marshal(call)
	if err == nil {
		_, err = g.opts.Journal.Write(append(g.opts.Redactor.Bytes(line), '\n'))
	}
	if err != nil {
		g.journalErr = cmp.Or(g.journalErr, fmt.Errorf("writing the journal: %w", err))
	}
}

// remember keeps in memory what will be asked about the call. It needs g.mu.
func (g *Gateway) remember(call *Call, subject *Subject) {
	g.callers[call.Caller] = true
	if account, isText := call.Reply["Account"].(string); isText && call.Action == "GetCallerIdentity" {
		g.account = account
	}
	if call.Code() == cloud.NotImplemented {
		g.gaps = appendFirst(g.gaps, call)
	}
	if subject != nil {
		call.Resource = subject.resource
		subject.keep(call)
	} else if call.Caller == Controller && call.IsWrite() {
		g.strays = appendFirst(g.strays, call)
	}
}

// appendFirst adds call, unless there is one with its action already.
func appendFirst(calls []*Call, call *Call) []*Call {
	if slices.ContainsFunc(calls, func(other *Call) bool { return other.Action == call.Action }) {
		return calls
	}
	return append(calls, call)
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
