package verdict

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/migrate"
)

// Entry is one line of a known-defect list: the way in which one spec fails.
type Entry struct {
	ID    string
	Fails Fails
	// Cause, if set, must be that of the failure.
	Cause *report.Cause
	// Match, if set, must be part of the failure's message.
	Match string
	// OnlyInSequence means that the spec passes on a fresh resource, so a run with --isolate says nothing of the entry.
	OnlyInSequence bool
	// StandIn, if set, is the only one that shows the defect, so a pass on another says nothing of the entry.
	StandIn string
	// Since is the edition of the built-in list that first had the entry.
	Since    int
	BuiltIn  bool
	Position string

	// quoted and calls are the refusals and the operations that an entry with no Cause, or its defect, has in words.
	quoted []report.Refusal
	calls  []string
}

// fits reports whether the entry excuses a failure.
func (s Entry) fits(f *Failure) bool {
	if s.Fails != f.Fails || !strings.Contains(f.Error(), s.Match) {
		return false
	}
	if s.Cause != nil {
		return s.Cause.Covers(f.Cause())
	}
	if s.lacksCall(f.cause.Calls) {
		return false
	}
	// Such an entry can only be about a refusal, though it does not say which.
	if s.Fails == Refused && len(s.quoted) == 0 && len(f.refused) == 1 {
		return true
	}
	return !slices.ContainsFunc(f.refused, func(call *gateway.Call) bool { return !s.names(call) })
}

// lacksCall reports whether an entry with no Cause says which calls were made, and a failure blames another.
func (s Entry) lacksCall(blamed []string) bool {
	isNamed := func(action string) bool { return slices.Contains(s.calls, action) }
	// A match of one word may be an error's code, and then says nothing of the calls.
	saysWhich := s.calls != nil && (s.Match == "" || slices.ContainsFunc(blamed, isNamed))
	return saysWhich && slices.ContainsFunc(blamed, func(action string) bool { return !isNamed(action) })
}

// names reports whether an entry with no Cause speaks of a refusal. The name of the operation alone does not.
func (s Entry) names(refused *gateway.Call) bool {
	inQuote := strings.Contains(quoteRefusal(refused), s.Match) && !strings.Contains(refused.Action, s.Match)
	return inQuote || slices.Contains(s.quoted, refusalOf(refused))
}

// readEntry takes the explanation of the entry's defect.
func readEntry(r *yamltree.Reader, n *yamltree.Node, explanation string) Entry {
	r.Keys(n, "id", "fails", "cause", "match", "onlyInSequence", "standIn", "since")
	fails := r.Need(n, "fails")
	s := Entry{ID: r.Text(r.Need(n, "id")), Fails: Fails(r.Text(fails)), Match: r.Text(n.Get("match")), Position: n.Position()}
	s.Since = readEdition(r, n.Get("since"))
	s.StandIn = r.Text(n.Get("standIn"))
	s.OnlyInSequence = r.Flag(n.Get("onlyInSequence"))
	if fails != nil && !s.Fails.IsVerdict() {
		r.Fail(fails.Errorf("%q is not a way to fail that can be listed; want one of %v", fails.Text, Listable))
	}
	if cause := n.Get("cause"); cause != nil {
		s.Cause = readCause(r, cause, s.Fails)
	} else {
		s.quoted = migrate.Refusals(s.Match + "\n" + explanation)
		s.calls = migrate.Calls(s.ID, s.Match, explanation)
	}
	return s
}

func readCause(r *yamltree.Reader, n *yamltree.Node, fails Fails) *report.Cause {
	r.Keys(n, "annotated", "notInCreation", "fault", "calls", "refusals", "leaves")
	cause := &report.Cause{Fails: string(fails), Annotated: r.Flag(n.Get("annotated")), Calls: readSet(r, n.Get("calls")), Leaves: readSet(r, n.Get("leaves"))}
	cause.NotInCreation = r.Flag(n.Get("notInCreation"))
	if fault := n.Get("fault"); fault != nil {
		cause.Fault = readFault(r, fault)
	}
	for _, refusal := range n.Get("refusals").OneOrMany() {
		r.Keys(refusal, "action", "code")
		cause.Refusals = append(cause.Refusals, report.Refusal{Action: r.Text(r.Need(refusal, "action")), Code: r.Text(r.Need(refusal, "code"))})
	}
	slices.SortFunc(cause.Refusals, compareRefusals)
	return cause
}

func readFault(r *yamltree.Reader, n *yamltree.Node) report.Fault {
	r.Keys(n, "kind", "action", "skip")
	kind := r.Need(n, "kind")
	fault := report.Fault{Kind: report.FaultKind(r.Text(kind)), Action: r.Text(r.Need(n, "action"))}
	if kinds := []string{string(report.CallRefused), string(report.ReplyLost)}; kind != nil && !slices.Contains(kinds, kind.Text) {
		r.Fail(kind.Unknown("kind of fault", kinds))
	}
	if skip := n.Get("skip"); skip != nil {
		var err error
		if fault.Skip, err = strconv.Atoi(r.Text(skip)); err != nil {
			r.Fail(skip.Errorf("want a number of calls, found %q", skip.Text))
		}
	}
	return fault
}

func readSet(r *yamltree.Reader, n *yamltree.Node) []string {
	var texts []string
	for _, item := range n.OneOrMany() {
		texts = append(texts, r.Text(item))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
