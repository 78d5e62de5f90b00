package run

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/cache"
	"github.com/ackdrift/ackdrift/internal/console"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/redact"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/suites"
)

// run is one run, from validation to the last report.
type run struct {
	opts     *options.Options
	out      *console.Console
	redactor *redact.Redactor
	version  string
	id       string
	started  time.Time
	// ctx ends with the first failure of the environment, so that nothing waits out its deadline.
	ctx context.Context
	end context.CancelCauseFunc
	// outside is the part of ctx that signals and the time-out end.
	outside context.Context

	// Set-up fills these in, and teardown undoes those that are set.
	inputs
	folder     *artifacts.Folder
	home       *cache.Run
	cluster    *deployer.Cluster
	backend    *backend
	gateway    *gateway.Gateway
	endpoint   string
	journal    *os.File
	controller *deployer.Controller

	results *suites.Results
	// failure is why the specs or the command failed, if they did.
	failure string

	mu        sync.Mutex
	phases    []report.Phase
	diagnoses []report.Diagnosis
	notices   []string
}

func newRun(ctx context.Context, opts *options.Options, out *console.Console, redactor *redact.Redactor) *run {
	r := &run{opts: opts, out: out, redactor: redactor, id: newID(), started: time.Now(), outside: ctx}
	r.ctx, r.end = context.WithCancelCause(ctx)
	return r
}

func newID() string {
	var id [4]byte
	_, _ = rand.Read(id[:]) // it never fails
	return hex.EncodeToString(id[:])
}

// do returns the exit code. Teardown goes on until grace ends.
func (r *run) do(grace context.Context) int {
	defer r.end(nil)
	if err := r.validate(); err != nil {
		return exit(err)
	}
	defer r.folder.Close()

	for _, step := range []func(){r.setUp, r.deploy, r.test} {
		if r.ctx.Err() == nil {
			step()
		}
	}
	r.noteEnding()

	// First, because whoever ended the run may not wait for the teardown.
	r.dumpCluster(grace)
	r.out.Results(r.writeReports())

	r.tearDown(grace)
	final := r.writeReports()
	r.out.Verdict(final, r.opts.Artifacts)
	return final.ExitCode
}

// validate returns only a usage error. Any other is part of the run, and gets its reports.
func (r *run) validate() error {
	start := time.Now()
	r.out.Progress("validate", "fetching "+r.opts.Controller)
	err := r.load(r.ctx, r.opts)
	if err == nil {
		err = r.chooseCluster()
	}
	if !errors.As(err, new(usageError)) {
		deployment := "ack"
		if r.manifests != nil {
			deployment = r.manifests.Deployment.Name
		}
		var unusable error
		if r.folder, unusable = artifacts.Open(r.opts.Artifacts, deployment, r.redactor); unusable != nil {
			err = usageError{unusable}
		}
	}
	if errors.As(err, new(usageError)) {
		r.out.Clear()
		if r.home != nil {
			_ = r.home.Remove()
		}
		return err
	}
	r.record("validate", start, r.describe(), r.explain(err))
	return nil
}

func (r *run) chooseCluster() (err error) {
	if r.home, err = cache.NewRun(r.ctx, r.id); err != nil {
		return err
	}
	r.cluster, err = deployer.Choose(r.ctx, deployer.Options{
		Mode: r.opts.Cluster, NodeImage: r.opts.NodeImage, KindConfig: r.opts.KindConfig, GatewayAddress: r.opts.GatewayAddress,
		RunID: r.id, Dir: r.home.Dir, Artifacts: r.opts.Artifacts, Redactor: r.redactor, Fail: r.fail, Notice: r.notice,
		ReleaseTimeout: r.deletionTimeout(),
	})
	switch {
	case err != nil && r.opts.Cluster == "existing", errors.Is(err, deployer.ErrKindConfig):
		return usageError{err}
	case err == nil && r.cluster.NeedsImage() && r.opts.ControllerImage == "":
		return usageError{errors.New("the tester can load an image only into kind; give one that this cluster can pull with --controller-image")}
	}
	return err
}
