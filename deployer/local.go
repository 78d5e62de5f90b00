package deployer

import (
	"context"
	"os"

	"github.com/ackdrift/ackdrift/internal/cluster/controlplane"
	"github.com/ackdrift/ackdrift/internal/report"
)

// local is a control plane with no nodes.
type local struct {
	cluster *Cluster
	plane   *controlplane.Plane
}

func (l *local) up(ctx context.Context, kubeconfig string, progress func(string)) error {
	binaries, err := controlplane.Binaries(ctx, progress)
	if err != nil {
		return err
	}
	progress("starting etcd and kube-apiserver")
	opts := l.cluster.opts
	l.plane, err = controlplane.Start(ctx, controlplane.Config{
		Binaries: binaries, Dir: opts.Dir, Artifacts: opts.Artifacts, Redactor: opts.Redactor,
		OnExit: func(diagnosis *report.Diagnosis) {
			diagnosis.Summary = "the cluster has vanished: its " + diagnosis.Summary
			l.cluster.fail(diagnosis)
		},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(kubeconfig, l.plane.Kubeconfig, 0o600)
}

func (l *local) logs() []string { return []string{controlplane.EtcdLog, controlplane.APIServerLog} }

func (l *local) down(context.Context) error {
	if l.plane == nil {
		return nil
	}
	return l.plane.Stop()
}
