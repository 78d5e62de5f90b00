package environment

import (
	"context"
	"path/filepath"
	"time"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/cluster/controlplane"
	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// Prepare fills the caches, and starts nothing.
func Prepare(ctx context.Context, opts *options.Options, target Target, out *console.Console) error {
	defer out.Clear()
	// No cluster can be chosen while an image is being built. The run that uses the image will have one with nodes.
	mode := "kind"
	cluster, err := deployer.Choose(ctx, deployer.Options{Mode: opts.Cluster})
	if err == nil {
		mode = cluster.Mode
	}
	runDir, err := cache.NewRun(ctx, newID())
	if err != nil {
		return err
	}
	defer func() { _ = runDir.Remove() }()

	phase := func(name string, do Step) error {
		start := time.Now()
		detail, err := do(func(text string) { out.Progress(name, text) })
		if err == nil {
			out.Phase(report.Phase{Name: name, Seconds: report.Seconds(time.Since(start)), Detail: detail})
		}
		return err
	}
	if opts.ControllerImage == "" {
		err = phase("build", func(progress func(string)) (string, error) {
			return compile(ctx, target.Source, deployer.Platform(mode), filepath.Join(runDir.Dir, "controller"), progress)
		})
	}
	if err == nil && mode == "local" {
		err = phase("cluster", func(progress func(string)) (string, error) { return controlplane.Binaries(ctx, progress) })
	}
	return err
}
