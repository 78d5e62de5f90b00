package environment

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Step is the work of a phase. It returns a few words for the phase's status line.
type Step func(progress func(string)) (detail string, err error)

// Phase does one step of set-up. An error ends the run.
func (e *Environment) Phase(name string, do Step) {
	start := time.Now()
	detail, err := do(func(text string) { e.out.Progress(name, text) })
	e.Record(name, start, detail, e.Explain(err))
}

// Explain returns the cause of err: itself, unless the run had ended already and it is only an echo.
func (e *Environment) Explain(err error) error {
	if err == nil {
		return nil
	}
	if e.ctx.Err() == nil {
		e.Fail(err)
	}
	e.NoteEnding()
	return context.Cause(e.ctx)
}

// failUnlessEnded is Fail for an error that the ending of the run can itself cause.
func (e *Environment) failUnlessEnded(err error) { _ = e.Explain(err) }

// Record gives a phase its status line and its JUnit case.
func (e *Environment) Record(name string, start time.Time, detail string, err error) {
	phase := report.Phase{Name: name, Started: start, Seconds: report.Seconds(time.Since(start)), Detail: detail}
	if err != nil {
		phase.Error = err.Error()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.phases = append(e.phases, phase)
	e.out.Phase(phase)
}

// Fail takes note of a failure of the environment, from any goroutine, and ends the run.
func (e *Environment) Fail(err error) {
	diagnosis := &report.Diagnosis{Summary: err.Error()}
	errors.As(err, &diagnosis)
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.ContainsFunc(e.diagnoses, func(d report.Diagnosis) bool { return d.Summary == diagnosis.Summary }) {
		noted := *diagnosis
		noted.Quotes = slices.Clone(noted.Quotes)
		e.diagnoses = append(e.diagnoses, noted)
		e.out.Diagnosis(diagnosis)
	}
	e.end(diagnosis)
}

// diagnose is Fail for a watcher that has a diagnosis ready.
func (e *Environment) diagnose(diagnosis *report.Diagnosis) { e.Fail(diagnosis) }

// Notice adds to the report what the user should know although the run goes on.
func (e *Environment) Notice(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.notices = append(e.notices, text)
}

// NoteEnding makes a diagnosis of a signal or the time-out.
func (e *Environment) NoteEnding() {
	if e.ctx.Err() != nil {
		e.Fail(context.Cause(e.ctx))
	}
}
