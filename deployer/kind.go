package deployer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ackdrift/ackdrift/internal/kindcluster"
)

// engineFile, in a run's folder, names the engine in which that run has a kind cluster.
const engineFile = "kind-engine"

// ownKind is a kind cluster that the run creates and deletes.
type ownKind struct {
	kindcluster.Cluster
	nodeImage, dir string
}

func clusterName(runID string) string { return "ackdrift-" + runID }

func (c *Cluster) chooseKind(ctx context.Context, engine kindcluster.Engine) {
	if runDir := os.Getenv("KUBETEST2_RUN_DIR"); runDir != "" {
		if config, err := loadKubeconfig(); err == nil {
			if cluster := kindOf(ctx, engine, config); cluster != nil && newerThan(ctx, cluster, runDir) {
				c.kind, c.borrowed, c.provider = cluster, true, existing{config}
				c.Why = "adopting kubetest2's cluster " + cluster.Name
				return
			}
		}
	}
	own := &ownKind{kindcluster.Cluster{Engine: engine, Name: clusterName(c.opts.RunID)}, c.opts.NodeImage, c.opts.Dir}
	c.kind, c.provider = &own.Cluster, own
	c.Why = fmt.Sprintf("creating %s, as %s answers", own.Name, engine)
}

// newerThan tells a cluster that this kubetest2 run brought up from a person's own.
func newerThan(ctx context.Context, cluster *kindcluster.Cluster, runDir string) bool {
	began, err := madeAt(runDir)
	if err != nil {
		return false
	}
	created, err := cluster.Created(ctx)
	return err == nil && created.After(began)
}

func (k *ownKind) up(ctx context.Context, kubeconfig string, progress func(string)) error {
	// First, so that a sweep finds the cluster however early the run dies.
	if err := os.WriteFile(filepath.Join(k.dir, engineFile), []byte(k.Engine), 0o600); err != nil {
		return err
	}
	progress("creating kind cluster " + k.Name)
	return k.Create(ctx, k.nodeImage, kindcluster.Throwaway, kubeconfig)
}

func (k *ownKind) logs() []string { return nil }

func (k *ownKind) down(ctx context.Context) error { return k.Delete(ctx) }

// Sweep deletes the kind cluster of the dead run whose folder is dir, and returns its name if it had one.
func Sweep(ctx context.Context, runID, dir string, dryRun bool) (string, error) {
	engine, err := os.ReadFile(filepath.Join(dir, engineFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(engine) == 0 {
		return "", nil
	} else if err != nil {
		return "", err
	}
	cluster := kindcluster.Cluster{Engine: kindcluster.Engine(engine), Name: clusterName(runID)}
	if dryRun {
		return cluster.Name, nil
	}
	return cluster.Name, cluster.Delete(ctx)
}
