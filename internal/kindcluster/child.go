package kindcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/ackdrift/ackdrift/internal/proc"
)

// kind's calls take no context, and start engine commands that nothing could stop.
// So they run in a copy of this program, under this name, in a process group that we can kill.
const childName = "ackdrift-kind"

func (c Cluster) inChild(ctx context.Context, verb string, args ...string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return proc.Output(ctx, &exec.Cmd{Path: self, Args: append([]string{childName, string(c.Engine), c.Name, verb}, args...)})
}

func init() {
	if len(os.Args) < 4 || os.Args[0] != childName {
		return
	}
	err := child(Engine(os.Args[1]).provider(), os.Args[2], os.Args[3], os.Args[4:])
	if err == nil {
		os.Exit(0)
	}
	fmt.Fprintln(os.Stderr, err)
	// kind's errors leave out what a failed engine command printed.
	if failed, ok := errors.AsType[*kindexec.RunError](err); ok {
		fmt.Fprintf(os.Stderr, "%s\n", failed.Output)
	}
	os.Exit(1)
}

func child(provider *cluster.Provider, name, verb string, args []string) error {
	switch verb {
	case "create":
		return provider.Create(name, cluster.CreateWithNodeImage(args[0]), cluster.CreateWithRawConfig([]byte(args[1])),
			cluster.CreateWithKubeconfigPath(args[2]))
	case "load":
		return load(provider, name, args[0])
	default:
		config, err := provider.KubeConfig(name, false)
		fmt.Print(config)
		return err
	}
}

func load(provider *cluster.Provider, name, archive string) error {
	nodes, err := provider.ListInternalNodes(name)
	if err != nil {
		return err
	}
	for _, node := range nodes {
		file, err := os.Open(archive)
		if err == nil {
			err = errors.Join(nodeutils.LoadImageArchive(node, file), file.Close())
		}
		if err != nil {
			return fmt.Errorf("node %s: %w", node, err)
		}
	}
	return nil
}
