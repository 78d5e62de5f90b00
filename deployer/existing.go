package deployer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ackdrift/ackdrift/internal/cluster/kindcluster"
)

// existing is a cluster that somebody else brought up. The run works from a private copy of its context.
type existing struct{ config *clientcmdapi.Config }

func (e existing) up(_ context.Context, kubeconfig string, _ func(string)) error {
	text, err := clientcmd.Write(*e.config)
	if err != nil {
		return err
	}
	return os.WriteFile(kubeconfig, text, 0o600)
}

func (existing) logs() []string { return nil }

func (existing) down(context.Context) error { return nil }

func (c *Cluster) chooseExisting(ctx context.Context) error {
	config, err := loadKubeconfig()
	if err != nil {
		return fmt.Errorf("--cluster=existing needs a kubeconfig with a current context; set KUBECONFIG: %w", err)
	}
	c.provider, c.preexisting, c.Why = existing{config}, true, "context "+config.CurrentContext
	if strings.HasPrefix(config.CurrentContext, "kind-") {
		if engine, err := kindcluster.FindEngine(ctx); err == nil {
			c.kind = kindOf(ctx, engine, config)
		}
	}
	if c.opts.GatewayAddress != "" {
		return nil
	}
	if c.kind == nil {
		return fmt.Errorf("context %s is not a kind cluster, so say with --gateway-address where its pods reach this machine", config.CurrentContext)
	}
	if err := c.kind.Engine.CheckReachesHost(ctx); err != nil {
		return fmt.Errorf("say with --gateway-address where pods reach this machine: %w", err)
	}
	return nil
}

// NeedsImage reports whether the run has no way to put an image of its own on the nodes.
func (c *Cluster) NeedsImage() bool { return c.Mode == "existing" && c.kind == nil }

// loadKubeconfig returns the user's current context alone, and changes no file.
func loadKubeconfig() (*clientcmdapi.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.MigrationRules = nil
	config, err := rules.Load()
	if err != nil {
		return nil, err
	}
	if config.CurrentContext == "" {
		return nil, errors.New("none in " + strings.Join(rules.GetLoadingPrecedence(), ", "))
	}
	if err := clientcmdapi.MinifyConfig(config); err != nil {
		return nil, err
	}
	return config, clientcmdapi.FlattenConfig(config)
}

// kindOf returns the kind cluster that config leads to, or nil. Any context can be named kind-NAME,
// so the engine must know a cluster of that name with the same address and authority.
func kindOf(ctx context.Context, engine kindcluster.Engine, config *clientcmdapi.Config) *kindcluster.Cluster {
	name, named := strings.CutPrefix(config.CurrentContext, "kind-")
	if !named {
		return nil
	}
	cluster := &kindcluster.Cluster{Engine: engine, Name: name}
	text, err := cluster.Kubeconfig(ctx)
	if err != nil {
		return nil
	}
	genuine, err := clientcmd.Load(text)
	if err != nil {
		return nil
	}
	want, got := genuine.Clusters[config.CurrentContext], config.Clusters[config.Contexts[config.CurrentContext].Cluster]
	if want == nil || got == nil || want.Server != got.Server || !bytes.Equal(want.CertificateAuthorityData, got.CertificateAuthorityData) {
		return nil
	}
	return cluster
}
