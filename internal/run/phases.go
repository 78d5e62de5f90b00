package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// step is the work of a phase. It returns a few words for the phase's status line.
type step func(progress func(string)) (detail string, err error)

// phase does one step of set-up. An error ends the run.
func (r *run) phase(name string, do step) {
	start := time.Now()
	detail, err := do(func(text string) { r.out.Progress(name, text) })
	r.record(name, start, detail, r.explain(err))
}

// explain returns the cause of err: itself, unless the run had ended already and it is only an echo.
func (r *run) explain(err error) error {
	if err == nil {
		return nil
	}
	if r.ctx.Err() == nil {
		r.fail(err)
	}
	r.noteEnding()
	return context.Cause(r.ctx)
}

// record gives a phase its status line and its JUnit case.
func (r *run) record(name string, start time.Time, detail string, err error) {
	phase := report.Phase{Name: name, Started: start, Seconds: report.Seconds(time.Since(start)), Detail: detail}
	if err != nil {
		phase.Error = err.Error()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.phases = append(r.phases, phase)
	r.out.Phase(phase)
}

// fail takes note of a failure of the environment, from any goroutine, and ends the run.
func (r *run) fail(err error) {
	diagnosis := &report.Diagnosis{Summary: err.Error()}
	errors.As(err, &diagnosis)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.diagnoses, func(d report.Diagnosis) bool { return d.Summary == diagnosis.Summary }) {
		noted := *diagnosis
		noted.Quotes = slices.Clone(noted.Quotes)
		r.diagnoses = append(r.diagnoses, noted)
		r.out.Diagnosis(diagnosis)
	}
	r.end(diagnosis)
}

// diagnose is fail for a watcher that has a diagnosis ready.
func (r *run) diagnose(diagnosis *report.Diagnosis) { r.fail(diagnosis) }

// notice adds to the report what the user should know although the run goes on.
func (r *run) notice(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notices = append(r.notices, text)
}

// noteEnding makes a diagnosis of a signal or the time-out.
func (r *run) noteEnding() {
	if r.ctx.Err() != nil {
		r.fail(context.Cause(r.ctx))
	}
}
