package environment

import (
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Fail keeps a failure of the environment as a diagnosis, and ends the run. Any goroutine may call it.
func (e *Environment) Fail(err error) {
	diagnosis, isDiagnosis := errors.AsType[*report.Diagnosis](err)
	if !isDiagnosis {
		diagnosis = &report.Diagnosis{Summary: err.Error()}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	isRepeat := slices.ContainsFunc(e.diagnoses, func(d report.Diagnosis) bool { return d.Summary == diagnosis.Summary })
	if !isRepeat {
		kept := *diagnosis
		kept.Quotes = slices.Clone(kept.Quotes)
		e.diagnoses = append(e.diagnoses, kept)
		e.out.Diagnosis(diagnosis)
	}
	e.cancel(diagnosis)
}

// failWith is Fail for a callback that takes a diagnosis.
func (e *Environment) failWith(diagnosis *report.Diagnosis) { e.Fail(diagnosis) }

// failUnlessEnded is Fail for an error of work that uses Context. Once the run has ended, all such work
// fails, and its errors would only hide the reason for the ending.
func (e *Environment) failUnlessEnded(err error) {
	if e.ctx.Err() == nil {
		e.Fail(err)
	}
	e.NoteEnding()
}

// Explain ends the run with err, unless that is nil, and returns why the run has ended. That is an
// earlier failure, a signal or the time-out, if one of them came first.
func (e *Environment) Explain(err error) error {
	if err == nil {
		return nil
	}
	e.failUnlessEnded(err)
	return context.Cause(e.ctx)
}

// NoteEnding makes a diagnosis of a signal or the time-out, which end Context without a call of Fail.
func (e *Environment) NoteEnding() {
	if e.ctx.Err() != nil {
		e.Fail(context.Cause(e.ctx))
	}
}
