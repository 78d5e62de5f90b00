package kindcluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/ackdrift/ackdrift/internal/host/proc"
)

// kind's calls take no context, and start engine commands that nothing could stop.
// So they run in a copy of this program, under this name, in a process group that we can kill.
const childName = "ackdrift-kind"

func (c Cluster) inChild(ctx context.Context, stdin io.Reader, verb string, args ...string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return proc.Output(ctx, &exec.Cmd{Path: self, Args: append([]string{childName, string(c.Engine), c.Name, verb}, args...), Stdin: stdin})
}

func init() {
	if len(os.Args) < 4 || os.Args[0] != childName {
		return
	}
	err := child(Engine(os.Args[1]), os.Args[2], os.Args[3], os.Args[4:])
	if err != nil {
		fmt.Fprintln(os.Stderr, describe(err))
		os.Exit(1)
	}
	os.Exit(0)
}

func child(engine Engine, name, verb string, args []string) error {
	switch verb {
	case "create":
		config, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		return create(engine, name, config, args[0], args[1], args[2])
	case "export-logs":
		return engine.provider().CollectLogs(name, args[0])
	case "load":
		return load(engine.provider(), name, args[0])
	case "kubeconfig":
		config, err := engine.provider().KubeConfig(name, false)
		fmt.Print(config)
		return err
	}
	return fmt.Errorf("unknown verb %q", verb)
}

// describe adds what a failed engine command printed, which kind's errors leave out.
func describe(err error) string {
	if failed, ok := errors.AsType[*kindexec.RunError](err); ok {
		return fmt.Sprintf("%v\n%s", err, failed.Output)
	}
	return err.Error()
}
