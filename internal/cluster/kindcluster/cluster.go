package kindcluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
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
