package kindcluster

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/proc"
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
	config, err := c.inChild(ctx, "kubeconfig")
	return []byte(config), err
}

// LoadArchive imports an image archive into every node.
func (c Cluster) LoadArchive(ctx context.Context, archive string) error {
	if _, err := c.inChild(ctx, "load", archive); err != nil {
		return fmt.Errorf("loading an image into kind cluster %s: %w", c.Name, err)
	}
	return nil
}

// Config is the text of a kind configuration.
type Config string

const (
	// Plain is what `kind create cluster` makes.
	Plain Config = "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster"
	// Throwaway lives for a minute, so it needs neither durability nor fair queues.
	// Its patch has no apiVersion, so that kind fits it to the node's kubeadm.
	Throwaway = Plain + `
kubeadmConfigPatches:
- |
  kind: ClusterConfiguration
  etcd: {local: {extraArgs: {unsafe-no-fsync: "true"}}}
  apiServer: {extraArgs: {enable-priority-and-fairness: "false"}}`
)

// Create brings the cluster up and writes its credentials to kubeconfig, and to no other file.
// An empty nodeImage means kind's own. Call Delete even if Create fails.
func (c Cluster) Create(ctx context.Context, nodeImage string, config Config, kubeconfig string) error {
	if _, err := c.inChild(ctx, "create", nodeImage, string(config), kubeconfig); err != nil {
		return fmt.Errorf("creating kind cluster %s: %w", c.Name, err)
	}
	return nil
}

// SaveImage writes an image that the engine already holds to archive, and reports whether it does.
func (e Engine) SaveImage(ctx context.Context, ref, archive string) (bool, error) {
	if held := proc.Run(ctx, exec.Command(string(e), "image", "inspect", "--", ref)) == nil; !held {
		return false, context.Cause(ctx)
	}
	_, err := e.output(ctx, "save", "--output="+archive, "--", ref)
	return err == nil, err
}
