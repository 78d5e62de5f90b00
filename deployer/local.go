package deployer

import (
	"context"
	"os"

	"github.com/ackdrift/ackdrift/internal/controlplane"
)

// local is a control plane with no nodes.
type local struct {
	dir   string
	plane *controlplane.Plane
}

func (l *local) up(ctx context.Context, kubeconfig string, progress func(string)) error {
	binaries, err := controlplane.Binaries(ctx, progress)
	if err != nil {
		return err
	}
	progress("starting etcd and kube-apiserver")
	if l.plane, err = controlplane.Start(ctx, binaries, l.dir); err != nil {
		return err
	}
	return os.WriteFile(kubeconfig, l.plane.Kubeconfig, 0o600)
}

func (l *local) down(context.Context) error {
	if l.plane != nil {
		l.plane.Stop()
	}
	return nil
}
