// Package environment brings up all that specs need, and takes it down again: a cluster, a back end for AWS,
// the gateway, and the controller. The tester and the harness library share it.
//
// A run calls New, Open and Up, then runs its specs with EngineConfig or its command with Exec, and then
// calls Down, Report and Close.
//
// Up and Down return no error, because a part can fail at any time and in any goroutine. Each failure
// goes to Fail, which keeps it as a diagnosis for the report and ends Context, so that nothing waits out
// its own deadline. Down then undoes as much as Up did.
package environment

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/barrier"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// Environment is the surroundings of one run.
type Environment struct {
	ID string
	// Target must be loaded before Open.
	Target Target
	// Uses is what the run does with files beyond what its flags show. It must be complete when Open has loaded the Target.
	Uses artifacts.Uses

	opts     *options.Options
	out      *console.Console
	redactor *redact.Redactor
	started  time.Time
	// parent ends with a signal or the run's time-out. ctx also ends with the first failure.
	parent, ctx context.Context
	cancel      context.CancelCauseFunc

	// Open and Up fill these in, and Down undoes those that are set.
	folder   *artifacts.Folder
	runDir   *cache.Run
	cluster  *deployer.Cluster
	gates    gates.Choice
	versions report.Versions
	// runtimeVersion is empty for a checkout of the runtime, and for a prebuilt image.
	runtimeVersion string
	backends       []*backend
	gateway        *gateway.Gateway
	// gatewayURL is the address that the controller is given, which from a pod need not be gateway.URL.
	gatewayURL string
	journal    *os.File
	controller *deployer.Controller

	testsResync bool
	proxy       *barrier.Proxy
	panics      engine.Panics

	mu        sync.Mutex
	phases    []report.Phase
	diagnoses []report.Diagnosis
	notices   []string
}

// UsageError is a fault in what the user gave, found before anything was created.
type UsageError struct{ Err error }

func (u UsageError) Error() string { return u.Err.Error() }
func (u UsageError) Unwrap() error { return u.Err }

// NewRedactor returns a redactor that hides the user's own AWS keys.
func NewRedactor() *redact.Redactor {
	redactor := &redact.Redactor{}
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		redactor.Add(os.Getenv(name))
	}
	return redactor
}

// New returns an environment that has created nothing yet. It lasts until ctx ends, or until Close.
func New(ctx context.Context, opts *options.Options, out *console.Console, redactor *redact.Redactor) *Environment {
	e := &Environment{ID: newID(), opts: opts, out: out, redactor: redactor, started: time.Now(), parent: ctx}
	// A run that fails before its build reports these gates. Up chooses again, once it knows the runtime.
	e.gates = gates.Choose(opts.UserGates, nil, false)
	e.ctx, e.cancel = context.WithCancelCause(ctx)
	return e
}

func newID() string {
	var id [4]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// Context ends with the first failure of the environment, which is then its cause.
func (e *Environment) Context() context.Context { return e.ctx }

// Folder returns the artifacts folder, once Open has succeeded.
func (e *Environment) Folder() *artifacts.Folder { return e.folder }

// Open is the phase "validate". It calls load, which must load the Target and may check more, chooses the
// cluster, and opens the artifacts folder. It returns only a UsageError, and has then left nothing behind.
// Any other error is a failure of the environment, and so gets its reports.
func (e *Environment) Open(load func(context.Context) (detail string, err error)) error {
	start := time.Now()
	e.out.Progress("validate", "fetching "+e.opts.Controller)
	detail, err := load(e.ctx)
	// This comes even after a failure, whose reports would replace files too.
	if conflict := e.CheckInputs(e.opts.Artifacts); conflict != nil {
		err = UsageError{conflict}
	}
	if err == nil {
		err = e.chooseCluster()
	}
	if usage, isUsage := errors.AsType[UsageError](err); isUsage {
		e.undoOpen()
		return usage
	}
	if err := e.openFolder(); err != nil {
		e.undoOpen()
		return UsageError{err}
	}
	e.Record("validate", start, "run "+e.ID+detail, e.Explain(err))
	return nil
}

func (e *Environment) undoOpen() {
	e.out.Clear()
	if e.runDir != nil {
		_ = e.runDir.Remove() // The usage error says more, and --sweep removes what is left.
	}
}

func (e *Environment) openFolder() (err error) {
	deployment := "ack"
	if e.Target.Manifests != nil {
		deployment = e.Target.Manifests.Deployment.Name
	}
	e.folder, err = artifacts.Open(e.opts.Artifacts, deployment, e.redactor)
	return err
}

func (e *Environment) chooseCluster() (err error) {
	e.runDir, err = cache.NewRun(e.ctx, e.ID)
	if err != nil {
		return err
	}
	e.cluster, err = deployer.Choose(e.ctx, deployer.Options{
		Mode: e.opts.Cluster, NodeImage: e.opts.NodeImage, KindConfig: e.opts.KindConfig, GatewayAddress: e.opts.GatewayAddress,
		RunID: e.ID, Dir: e.runDir.Dir, Artifacts: e.opts.Artifacts, Redactor: e.redactor, Fail: e.Fail, Notice: e.Notice,
		ReleaseTimeout: e.deletionTimeout(),
	})
	switch {
	case errors.Is(err, deployer.ErrKindConfig):
		return UsageError{err}
	case err != nil && e.opts.Cluster == "existing": // The kubeconfig is the user's input too.
		return UsageError{err}
	case err != nil:
		return err
	case e.cluster.NeedsImage() && e.opts.ControllerImage == "":
		return UsageError{errors.New("the tester can load an image only into kind; give one that this cluster can pull with --controller-image")}
	}
	return nil
}

// Close comes after Down and the last report, and lets another run use the artifacts folder.
func (e *Environment) Close() {
	e.cancel(nil)
	if e.folder != nil {
		e.folder.Close()
	}
}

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
