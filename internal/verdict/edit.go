package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Edit is what was seen of an edit of one field. It goes by the controller's own calls, so it needs no query.
type Edit struct {
	Kind *ack.Kind
	// Field is a dotted path, as in spec.port.
	Field    string
	From, To document.Value
	// Aliases has the texts that AWS knows in place of some in the spec, such as the ids for a reference's name.
	Aliases map[string][]string
	// Before has the calls up to the edit, and Since those after it.
	Before, Since gateway.Calls
	// RoundBefore is the last round before the edit, and RoundAfter the last of all.
	RoundBefore, RoundAfter gateway.Calls
	// Readable names the members that the replies in RoundBefore could have had.
	Readable []string
	// Seen is the custom resource after that round.
	Seen      ack.Object
	OnStandIn bool
	// HasNoUpdate means that the service has no operation that changes a resource of the kind.
	HasNoUpdate bool
}

// Effect is what became of an edit that did not fail.
type Effect string

// The effects.
const (
	// ShownByAWS means that the controller's reads show the new value.
	ShownByAWS Effect = "AWS shows the edit"
	// Sent is all that can be seen of a write-only member.
	Sent Effect = "the controller sent the edit, which AWS never shows"
	// Rejected means that the controller went Terminal, and said why, over what AWS cannot change or show.
	Rejected Effect = "AWS cannot follow the edit, and the controller says so"
	// Needless means that AWS had the value already.
	Needless Effect = "AWS had the value already, so the edit needs no write"
)

func (e Edit) change() change { return changeOf(e.Field, e.From.Data(), e.To.Data(), e.Aliases) }

// isAll reports whether a topic has each member that the edit touches.
func (e Edit) isAll(topic ack.Topic) bool {
	field := strings.TrimPrefix(e.Field, "spec.")
	touched := Differing(e.From.Data(), e.To.Data())
	return e.Kind.Is(topic, field) || len(touched) > 0 && !slices.ContainsFunc(touched, func(leaf document.Leaf) bool { return !e.Kind.Is(topic, field+leaf.Path) })
}

// onlyReorders reports whether the edit does no more than move the items of a list that has no order in AWS.
func (e Edit) onlyReorders() bool {
	isList := slices.Contains(e.Kind.Values(ack.Unordered), strings.TrimPrefix(e.Field, "spec."))
	return isList && document.Equal(document.Unordered(e.From.Data()), document.Unordered(e.To.Data()))
}

// Judge returns the edit's effect, or else its failure. It returns neither if a refusal or a Terminal condition
// says more than the effects do, which is for History.Failure to report.
func (e Edit) Judge() (Effect, *Failure) {
	fixed := e.isAll(ack.CreateOnly) || e.isAll(ack.WriteOnly)
	switch {
	case LeftFirstBehind(e.Kind, slices.Concat(e.Before, e.Since)):
		return "", e.failure(NotDeleted, "%s was edited, and the controller made a second %s and left the first in AWS: it called %s", e.Field, e.Kind, e.called())
	// AWS can change a write-only member, so its refusal of that is the controller's fault.
	case fixed && e.Seen.Terminal() && e.Seen.Problem() != "" && (e.isAll(ack.CreateOnly) || Refusal(e.Kind, e.Since) == nil):
		return Rejected, nil
	case e.HasNoUpdate && e.Seen.Terminal() && e.Seen.Problem() != "" && !e.Since.Wrote():
		return Rejected, nil
	case e.Seen.Terminal() || len(RefusedWrites(e.Kind, e.Since)) > 0:
		return "", nil
	case e.Since.Wrote():
		return e.judgeWrites()
	case e.Seen.Synced() && (e.onlyReorders() || !e.isAll(ack.WriteOnly) && e.change().wasAlreadyIn(e.RoundBefore, e.Readable)):
		return Needless, nil
	}
	failure := e.failure(EditNotPushed, "%s was edited from %s to %s, and the controller made no write; %s", e.Field, e.From, e.To, e.Seen)
	failure.RestsOnNoReply = e.Seen.Synced()
	if failure.cause.CreateOnly = fixed; fixed && e.mayOnlySteerTheRequest() {
		failure = failure.Doubted("no read has the field, so it may only steer the request, as dryRun does")
	}
	return "", failure
}

// mayOnlySteerTheRequest reports whether nothing says that AWS keeps the field. It keeps a secret, although it never shows one.
func (e Edit) mayOnlySteerTheRequest() bool {
	members := slices.Clone(e.Readable)
	for _, leaf := range e.RoundBefore.Replies() {
		members = append(members, leaf.Key())
	}
	field := strings.Split(e.Field, ".")[1]
	field = cmp.Or(e.Kind.Target(field), field)
	return !e.isAll(ack.Secret) && !e.Kind.IsID(field) && !slices.ContainsFunc(members, func(member string) bool { return e.Kind.IsNamedAs(member, field) })
}

func (e Edit) judgeWrites() (Effect, *Failure) {
	failed := func(fails Fails, format string) (Effect, *Failure) {
		return "", e.failure(fails, "%s was edited from %s to %s, and the controller "+format, e.Field, e.From, e.To, e.called())
	}
	change := e.change()
	sent := change.isSentIn(e.Since)
	readsChanged := !ShownIn(e.RoundBefore.Reads()).Equal(ShownIn(e.RoundAfter.Reads()))
	atRest := e.Seen.Synced() && !e.RoundAfter.Wrote()
	switch {
	case sent && change.isShownIn(e.RoundBefore, e.RoundAfter):
		return ShownByAWS, nil
	case sent && e.isAll(ack.WriteOnly):
		return Sent, nil
	case sent && e.OnStandIn && change.isStillOldIn(e.RoundAfter):
		return "", e.failure(NotEmulated, "the stand-in for AWS accepted %s with the value %s, and goes on showing %s", e.called(), e.To, e.From)
	case readsChanged && !sent:
		return failed(EditNotPushed, "called %s without that value")
	case readsChanged && atRest:
		return failed(NeverRead, "called %s, but nothing that it reads shows the edit")
	case readsChanged:
		return failed(EditNotPushed, "calls %s again and again, but nothing that it reads shows the edit")
	case atRest:
		return failed(NeverRead, "called %s, but nothing that it reads has changed")
	default:
		return failed(EditNotPushed, "calls %s again and again, but nothing that it reads changes")
	}
}

func (e Edit) failure(fails Fails, format string, args ...any) *Failure {
	return Failf(fails, format, args...).Calling(e.Since.Writes().Actions()...).About(e.Field)
}

// called names each write once, since the controller may repeat itself.
func (e Edit) called() string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(e.Since.Writes().Actions()))), ", ")
}
