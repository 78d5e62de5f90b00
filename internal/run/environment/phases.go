package environment

import (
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
