package kindcluster

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodes"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"

	"github.com/ackdrift/ackdrift/internal/host/proc"
)

// Cluster names a kind cluster, which need not exist.
type Cluster struct {
	Engine Engine
	Name   string
}

// nodes lists the containers that carry kind's label for this cluster.
func (c Cluster) nodes(ctx context.Context) ([]string, error) {
	out, err := c.Engine.output(ctx, "ps", "--all", "--format={{.Names}}", "--filter=label=io.x-k8s.kind.cluster="+c.Name)
	return strings.Fields(out), err
}

// Delete removes the cluster's nodes, if there are any. It edits no kubeconfig.
func (c Cluster) Delete(ctx context.Context) error {
	// The engine lists a container that it is still creating, but only pretends to remove it.
	for {
		names, err := c.nodes(ctx)
		if err == nil && len(names) == 0 {
			return nil
		}
		if err == nil {
			_, err = c.Engine.output(ctx, slices.Concat([]string{"rm", "--force", "--volumes"}, names)...)
		}
		if err != nil {
			return fmt.Errorf("deleting kind cluster %s: %w", c.Name, err)
		}
	}
}

// Created returns when the cluster's oldest node was made, or the zero time if it has none.
func (c Cluster) Created(ctx context.Context) (time.Time, error) {
	names, err := c.nodes(ctx)
	if err != nil || len(names) == 0 {
		return time.Time{}, err
	}
	out, err := c.Engine.output(ctx, slices.Concat([]string{"inspect", "--format={{json .Created}}"}, names)...)
	if err != nil {
		return time.Time{}, err
	}
	times := make([]time.Time, len(strings.Fields(out)))
	for i, field := range strings.Fields(out) {
		if err := times[i].UnmarshalJSON([]byte(field)); err != nil {
			return time.Time{}, fmt.Errorf("reading the age of kind cluster %s: %w", c.Name, err)
		}
	}
	return slices.MinFunc(times, time.Time.Compare), nil
}

// Kubeconfig returns the cluster's admin credentials, as the engine knows them.
func (c Cluster) Kubeconfig(ctx context.Context) ([]byte, error) {
	config, err := c.inChild(ctx, nil, "kubeconfig")
	return []byte(config), err
}

// SaveImage writes an image that the engine already holds to archive, and reports whether it does.
func (e Engine) SaveImage(ctx context.Context, ref, archive string) (held bool, err error) {
	err = proc.Run(ctx, exec.Command(string(e), "image", "inspect", "--", ref))
	if err != nil {
		return false, context.Cause(ctx)
	}
	_, err = e.output(ctx, "save", "--output="+archive, "--", ref)
	if err != nil {
		return true, fmt.Errorf("%s has the image %s, but cannot save it; pull it with --platform=linux/%s, or remove it so that the nodes pull it: %w",
			e, ref, runtime.GOARCH, err)
	}
	return true, nil
}

// LoadArchive imports an image archive, as an engine's `save` writes it, into every node.
func (c Cluster) LoadArchive(ctx context.Context, archive string) error {
	if _, err := c.inChild(ctx, nil, "load", archive); err != nil {
		return fmt.Errorf("loading an image into kind cluster %s: %w", c.Name, err)
	}
	return nil
}

// load runs in the child.
func load(provider *cluster.Provider, name, archive string) error {
	all, err := provider.ListInternalNodes(name)
	if err != nil {
		return err
	}
	var loads errgroup.Group
	for _, node := range all {
		loads.Go(func() error { return loadInto(node, archive) })
	}
	return loads.Wait()
}

func loadInto(node nodes.Node, archive string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	r, w := io.Pipe()
	defer r.Close()
	go func() { w.CloseWithError(copyWithoutOCILayout(w, file)) }()
	if err := nodeutils.LoadImageArchive(node, r); err != nil {
		return fmt.Errorf("node %s: %w", node, err)
	}
	return nil
}

// copyWithoutOCILayout leaves out the file that marks an archive as an OCI layout. With Docker's
// containerd image store, the layout's index names every platform of an image although only one was
// pulled, and kind's import fails for want of the others. Without the mark, containerd reads the
// archive's manifest.json, which names only what is there.
func copyWithoutOCILayout(w io.Writer, archive io.Reader) error {
	in, out := tar.NewReader(archive), tar.NewWriter(w)
	for {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			return out.Close()
		}
		if err != nil {
			return err
		}
		if path.Clean(header.Name) == "oci-layout" {
			continue
		}
		if err := out.WriteHeader(header); err != nil {
			return err
		}
		if _, err := io.Copy(out, in); err != nil {
			return err
		}
	}
}
