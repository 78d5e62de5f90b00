package deployer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"

	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
)

// engineFile, in a run's folder, names the engine in which that run has a kind cluster.
const engineFile = "kind-engine"

// ErrKindConfig marks a fault in the file Options.KindConfig.
var ErrKindConfig = errors.New("--kind-config")

// ownKind is a kind cluster that the run creates and deletes.
type ownKind struct {
	kindcluster.Cluster
	config kindcluster.Config
	opts   Options
}

func clusterName(runID string) string { return "ackdrift-" + runID }

func readKindConfig(opts Options) (kindcluster.Config, error) {
	if opts.KindConfig == "" {
		return kindcluster.Config{}, nil
	}
	config, err := kindcluster.ReadConfig(opts.KindConfig)
	if err != nil {
		return config, fmt.Errorf("%w: %w", ErrKindConfig, err)
	}
	if config.Networking.IPFamily == v1alpha4.IPv6Family && opts.GatewayAddress == "" {
		return config, fmt.Errorf("%w: %s: with ipFamily ipv6, give an IPv6 address of this machine with --gateway-address, or use dual", ErrKindConfig, opts.KindConfig)
	}
	return config, nil
}

// usableEngine returns an engine whose pods can reach the gateway. An error comes with its remedy.
func usableEngine(ctx context.Context, opts Options) (engine kindcluster.Engine, remedy string, err error) {
	engine, err = kindcluster.FindEngine(ctx)
	if err != nil {
		return "", "kind needs a container engine; start one, or pass --cluster=local", err
	}
	if opts.GatewayAddress == "" {
		err = engine.CheckReachesHost(ctx)
	}
	if err != nil {
		return "", "pass --cluster=local, use an engine that runs as root, or give an address of this machine that its containers reach with --gateway-address", err
	}
	return engine, "", nil
}

func (c *Cluster) chooseKind(ctx context.Context, engine kindcluster.Engine, config kindcluster.Config) {
	cluster, kubeconfig := kubetest2Cluster(ctx, engine)
	if cluster != nil {
		c.kind, c.preexisting, c.provider = cluster, true, existing{kubeconfig}
		c.Why = "adopting kubetest2's cluster " + cluster.Name
		if c.opts.KindConfig != "" || c.opts.NodeImage != "" {
			c.opts.Notice("--kind-config and --node-image do nothing to the cluster that kubetest2 brought up; give it --config and --image-name instead")
		}
		return
	}
	own := &ownKind{Cluster: kindcluster.Cluster{Engine: engine, Name: clusterName(c.opts.RunID)}, config: config, opts: c.opts}
	c.kind, c.provider = &own.Cluster, own
	c.Why = fmt.Sprintf("creating %s, as %s answers", own.Name, engine)
}

// kubetest2Cluster returns the kind cluster that the tester's parent has brought up, if there is one.
func kubetest2Cluster(ctx context.Context, engine kindcluster.Engine) (*kindcluster.Cluster, *clientcmdapi.Config) {
	runDir := os.Getenv("KUBETEST2_RUN_DIR")
	if runDir == "" {
		return nil, nil
	}
	kubeconfig, err := loadKubeconfig()
	if err != nil {
		return nil, nil
	}
	cluster := kindOf(ctx, engine, kubeconfig)
	if cluster == nil || !isNewerThan(ctx, cluster, runDir) {
		return nil, nil
	}
	return cluster, kubeconfig
}

// isNewerThan tells a cluster that this kubetest2 run brought up from a person's own.
func isNewerThan(ctx context.Context, cluster *kindcluster.Cluster, runDir string) bool {
	began, err := birthTime(runDir)
	if err != nil {
		return false
	}
	created, err := cluster.Created(ctx)
	return err == nil && created.After(began)
}

func (k *ownKind) up(ctx context.Context, kubeconfig string, progress func(string)) error {
	// This comes first, so that a sweep finds the cluster however early the run dies.
	if err := os.WriteFile(filepath.Join(k.opts.Dir, engineFile), []byte(k.Engine), 0o600); err != nil {
		return err
	}
	progress("creating kind cluster " + k.Name)
	warnings, err := k.Create(ctx, kindcluster.CreateOptions{
		Config: kindcluster.Throwaway(k.config), NodeImage: k.opts.NodeImage, Kubeconfig: kubeconfig, Artifacts: k.opts.Artifacts,
	})
	for _, warning := range warnings {
		k.opts.Notice("kind warns: " + warning)
	}
	return err
}

func (k *ownKind) logs() []string { return []string{kindcluster.CreateLog} }

func (k *ownKind) down(ctx context.Context) error { return k.Delete(ctx) }

// Sweep deletes the kind cluster of the dead run whose folder is dir, and returns its name if it had one.
func Sweep(ctx context.Context, runID, dir string, dryRun bool) (string, error) {
	engine, err := os.ReadFile(filepath.Join(dir, engineFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(engine) == 0 {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	cluster := kindcluster.Cluster{Engine: kindcluster.Engine(engine), Name: clusterName(runID)}
	if dryRun {
		return cluster.Name, nil
	}
	return cluster.Name, cluster.Delete(ctx)
}
