package kindcluster

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
)

// Config is kind's own configuration of a cluster. The zero value is what `kind create cluster` makes.
type Config = v1alpha4.Cluster

var configType = v1alpha4.TypeMeta{APIVersion: "kind.x-k8s.io/v1alpha4", Kind: "Cluster"}

// These patches have no apiVersion, so that kind fits them to the node's kubeadm.
var throwawayPatches = []string{
	// A cluster that lives for minutes needs neither durability nor fair queues.
	`kind: ClusterConfiguration
etcd: {local: {extraArgs: {unsafe-no-fsync: "true"}}}
apiServer: {extraArgs: {enable-priority-and-fairness: "false"}}`,
	// Since Kubernetes 1.35 the kubelet refuses a host with cgroup v1 unless it is told otherwise.
	// A kubeadm older than 1.31 does not know the field, and drops it with a warning.
	`kind: KubeletConfiguration
failCgroupV1: false`,
}

// enginesOwnPort has the container engine choose the API server's port as it binds it. One that kind chose could be taken by then.
const enginesOwnPort = -1

// Throwaway returns config with the tester's own settings. Those that config has win.
func Throwaway(config Config) Config {
	config.KubeadmConfigPatches = slices.Concat(throwawayPatches, config.KubeadmConfigPatches)
	config.Networking.APIServerPort = cmp.Or(config.Networking.APIServerPort, enginesOwnPort)
	return config
}

// ReadConfig reads a file as strictly as kind does.
func ReadConfig(path string) (Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return Config{}, err
	}
	defer file.Close()
	config, err := decodeConfig(file)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

func decodeConfig(r io.Reader) (Config, error) {
	var config Config
	decoder := yaml.NewDecoder(r)
	decoder.KnownFields(true)
	err := decoder.Decode(&config)
	// Another kind of file has only unknown fields, which says less than its type does.
	parsed := err == nil || errors.Is(err, io.EOF) || errors.As(err, new(*yaml.TypeError))
	if parsed && config.TypeMeta != configType {
		return config, fmt.Errorf("this is not kind's configuration, which has \"apiVersion: %s\" and \"kind: %s\"", configType.APIVersion, configType.Kind)
	}
	if err != nil {
		return config, err
	}
	return config, checkConfig(config)
}

// checkConfig refuses at once what would otherwise fail only when a cluster has been made.
func checkConfig(config Config) error {
	if config.Networking.DisableDefaultCNI {
		return errors.New("with disableDefaultCNI no node becomes ready; create the cluster and install its network yourself, then use --cluster=existing")
	}
	for i, node := range config.Nodes {
		if !slices.Contains([]v1alpha4.NodeRole{"", v1alpha4.ControlPlaneRole, v1alpha4.WorkerRole}, node.Role) {
			return fmt.Errorf("node %d has the role %q; want control-plane or worker", i+1, node.Role)
		}
	}
	return nil
}
