package kindcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"sigs.k8s.io/kind/pkg/cluster"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/ackdrift/ackdrift/internal/proc"
)

// kind's Create takes no context and starts engine commands that nothing could stop.
// So it runs in a copy of this program, under this name, in a process group that we can kill.
const creatorName = "ackdrift-kind-create"

func init() {
	if len(os.Args) != 5 || os.Args[0] != creatorName {
		return
	}
	engine, name, nodeImage, kubeconfig := Engine(os.Args[1]), os.Args[2], os.Args[3], os.Args[4]
	err := engine.provider().Create(name,
		cluster.CreateWithNodeImage(nodeImage), cluster.CreateWithKubeconfigPath(kubeconfig))
	if err != nil {
		fmt.Fprintln(os.Stderr, withOutput(err))
		os.Exit(1)
	}
	os.Exit(0)
}

// Create brings the cluster up and writes its credentials to kubeconfig, and to no other file.
// An empty nodeImage means kind's own. Call Delete even if Create fails.
func (c Cluster) Create(ctx context.Context, nodeImage, kubeconfig string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := &exec.Cmd{Path: self, Args: []string{creatorName, string(c.Engine), c.Name, nodeImage, kubeconfig}}
	if _, err := proc.Output(ctx, cmd); err != nil {
		return fmt.Errorf("creating kind cluster %s: %w", c.Name, err)
	}
	return nil
}

// withOutput adds what a failed engine command printed, which kind's errors leave out.
func withOutput(err error) error {
	var failed *kindexec.RunError
	if errors.As(err, &failed) {
		return fmt.Errorf("%w\n%s", err, failed.Output)
	}
	return err
}
