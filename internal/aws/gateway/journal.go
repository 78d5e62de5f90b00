package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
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
	Resource string `json:"resource,omitempty"`
	// Spec is the id of the spec that had the resource at the time. A fixture is no one spec's.
	Spec string `json:"spec,omitempty"`
	// StandIn is the back end that answered a call about a Subject, in a run that has several.
	StandIn    string          `json:"standIn,omitempty"`
	Action     string          `json:"action"`
	Parameters document.Object `json:"parameters"`
	Status     int             `json:"status"`
	Reply      document.Object `json:"reply"`
	Error      string          `json:"error,omitempty"`
	// Injected is set if the tester made the call fail. Status, Reply and Error of a lost reply are AWS's, which the caller never saw.
	Injected report.FaultKind `json:"injected,omitempty"`
	// Staged means that the reply is one of AWS's habits, and not the back end's own.
	Staged bool `json:"staged,omitempty"`
	// Undecoded says why Parameters or Reply could not be read in full. The call was forwarded all the same.
	Undecoded string `json:"undecoded,omitempty"`
	// Hidden is set if Parameters or Reply has a secret. Use Public for whatever is written or printed.
	Hidden *Hidden `json:"-"`
}

// maxUndecodedChars is how much the journal keeps of a reply that it cannot decode.
const maxUndecodedChars = 64 << 10

// IsWrite reports whether the call asked AWS to change something.
func (c *Call) IsWrite() bool { return !cloud.IsRead(c.Action) }

// Code returns the error's code, or "" for a call that succeeded.
func (c *Call) Code() string {
	code, _, _ := strings.Cut(c.Error, ":")
	return code
}

// Message returns what follows the error's code.
func (c *Call) Message() string {
	_, message, _ := strings.Cut(c.Error, ": ")
	return message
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
	return g.heardFrom[caller]
}

func newCall(caller Caller, request *wire.Request) *Call {
	call := &Call{Caller: caller, Action: request.Action, Parameters: request.Input}
	if request.Err != nil {
		call.Undecoded = request.Err.Error()
	}
	return call
}

func (g *Gateway) readReply(call *Call, request *wire.Request, reply wire.Reply) {
	call.Status = reply.Status
	output, err := request.DecodeReply(reply)
	switch {
	case reply.Failed():
		call.Error = err.Error()
	case err != nil:
		call.Undecoded = cmp.Or(call.Undecoded, err.Error())
		call.Reply = document.Object{"Body": undecodedBody(request.Operation(), reply.Body)}
	default:
		call.Reply = output
	}
	g.hideIn(call, request.Operation())
}

// record journals a call that has been answered. Subject may be nil.
func (g *Gateway) record(call *Call, subject *Subject) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sequence++
	call.Sequence = g.sequence
	g.remember(call, subject)
	line, err := json.Marshal(call.Public())
	if err == nil {
		_, err = g.opts.Journal.Write(append(g.opts.Redactor.Bytes(line), '\n'))
	}
	if err != nil {
		g.journalErr = cmp.Or(g.journalErr, fmt.Errorf("writing the journal: %w", err))
	}
}

// remember keeps in memory what will be asked about the call. It needs g.mu.
func (g *Gateway) remember(call *Call, subject *Subject) {
	g.heardFrom[call.Caller] = true
	if account, isText := call.Reply["Account"].(string); isText && call.Action == "GetCallerIdentity" {
		g.account = account
	}
	if call.Code() == cloud.NotImplemented {
		g.gaps = appendFirst(g.gaps, call)
	}
	if subject != nil {
		call.Resource, call.Spec = subject.resource, subject.spec
		subject.keep(call)
	} else if call.Caller == Controller && call.IsWrite() {
		g.strays = appendFirst(g.strays, call)
	}
}

// appendFirst adds call, unless there is one with its action on its stand-in already.
func appendFirst(calls []*Call, call *Call) []*Call {
	if slices.ContainsFunc(calls, func(other *Call) bool { return other.Action == call.Action && other.StandIn == call.StandIn }) {
		return calls
	}
	return append(calls, call)
}
