package verdict

import (
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Opinion is what became of a script on a second stand-in. The zero value means that none was asked.
type Opinion struct {
	StandIn  string
	Failures []*Failure
}

// IsVerdict reports whether the stand-in could serve the script, so that it passed or showed a fault of the controller's.
func (o Opinion) IsVerdict() bool {
	return o.StandIn != "" && !slices.ContainsFunc(o.Failures, func(f *Failure) bool { return !f.Fails.IsVerdict() })
}

// Doubted says why a new failure is unconfirmed, whatever another stand-in shows.
func (f *Failure) Doubted(why string) *Failure {
	f.confidence, f.secondOpinion = report.Unconfirmed, why
	return f
}

// NeedsOpinion reports whether another stand-in could settle the failure's confidence.
func (f *Failure) NeedsOpinion() bool { return !f.RestsOnNoReply && f.confidence == "" }

// Beside returns a failure of the controller's with the confidence that an opinion gives it, and any other as it is.
func (f *Failure) Beside(o Opinion) *Failure {
	if !f.Fails.IsVerdict() || f.confidence != "" {
		return f
	}
	// Two stand-ins may refuse a call with different codes.
	isSame := func(other *Failure) bool {
		return other.Fails == f.Fails && other.cause.Fault == f.cause.Fault && slices.Equal(other.refused.Actions(), f.refused.Actions())
	}
	confidence, why := report.Unconfirmed, ""
	switch {
	case f.RestsOnNoReply:
		confidence, why = report.Confirmed, "it rests on no reply of the stand-in's"
	case slices.ContainsFunc(o.Failures, isSame):
		confidence, why = report.Confirmed, fmt.Sprintf("it happens on %s too", o.StandIn)
	case o.StandIn == "":
		why = "no other stand-in was asked"
	case len(o.Failures) == 0:
		why = fmt.Sprintf("it passes on %s", o.StandIn)
	case o.IsVerdict():
		why = fmt.Sprintf("on %s it fails in another way, as %s", o.StandIn, o.Failures[0].Fails)
	default:
		why = fmt.Sprintf("it gets no verdict on %s", o.StandIn)
	}
	return f.with(func(f *Failure) { f.confidence, f.secondOpinion = confidence, why })
}
