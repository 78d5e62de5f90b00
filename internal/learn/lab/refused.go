package lab

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// IsItsOwnFault reports whether a manifest is shown to be why it was refused, by AWS or by the controller, which then says why.
//
// AWS must have refused a write that is true to the spec. If the kind comes to rest otherwise, the writes must also lack none
// of the spec, unless it has a made-up value, which is then the likelier cause. If it does not, both must hold.
func (l *Lab) IsItsOwnFault(s *Sample) bool {
	if !verdict.FailsAs(s.Err, verdict.NotSynced, verdict.Refused, verdict.Terminal) {
		return false
	}
	isAsWritten := func(base *Sample) bool { return !base.isRepair }
	canRest := slices.ContainsFunc(l.Bases(s.Kind), isAsWritten) || l.after != nil && slices.ContainsFunc(l.after.Bases(s.Kind), isAsWritten)
	wasRefused := len(verdict.RefusedWrites(l.Kinds[s.Kind], s.calls)) > 0
	switch {
	case s.Manifests[0].LostField && canRest:
		return true
	case s.Manifests[0].IsMadeUp:
		return wasRefused || s.wasDeclined || s.hasMadeUpValue()
	case s.wasDeclined && !wasRefused:
		return canRest || s.hasMadeUpValue() || len(proposal.FixturesIn(document.JSON(s.Spec))) > 0
	case canRest:
		return l.IsRefusedAsDeclared(s) && (s.hasMadeUpValue() || WasSent(s.sent, s.calls))
	default:
		return l.IsRefusedAsDeclared(s) && s.hasMadeUpValue() && WasSent(s.sent, s.calls)
	}
}

func (s *Sample) hasMadeUpValue() bool {
	written := document.LowerTexts(s.Manifests[0].Spec)
	return slices.ContainsFunc(document.LowerTexts(s.Spec), func(text string) bool { return !strings.Contains(text, "${") && !slices.Contains(written, text) })
}

// IsRefusedAsDeclared reports whether AWS refused a write in which each value is the spec's, and is in a member of a like name.
// What the controller also sends for a manifest that comes to rest does not count.
func (l *Lab) IsRefusedAsDeclared(s *Sample) bool {
	declared := leavesOf(s.sent)
	var harmless []document.Leaf
	for _, base := range l.Bases(s.Kind) {
		harmless = append(harmless, writtenIn(base.calls)...)
	}
	isAstray := func(sent document.Leaf) bool {
		if slices.Contains(harmless, sent) {
			return false
		}
		same, _ := xslices.Partition(declared, func(value document.Leaf) bool { return strings.EqualFold(value.Text, sent.Text) })
		if len(same) == 0 {
			// A controller adds the ids that references stand for, the keys of maps, and tokens and types of its own.
			return sent.Text != emptyObject && !model.EndsInWord(sent.Key(), "id", "ids", "arn", "arns", "key", "name", "token", "type")
		}
		return !slices.ContainsFunc(same, func(value document.Leaf) bool {
			return value.Path == ".name" || model.SharedWords(value.Path, sent.Path) > 0
		})
	}
	return slices.ContainsFunc(s.calls, func(call *gateway.Call) bool {
		parameters, _ := ack.WithoutOwnTags(call.Parameters).(document.Object)
		return call.IsWrite() && call.Error != "" && !slices.ContainsFunc(leavesOf(parameters), isAstray)
	})
}
