package kindcluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

const header = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n"

const userConfig = header + `networking: {podSubnet: 10.1.0.0/16}
kubeadmConfigPatches:
- |
  kind: KubeletConfiguration
  failCgroupV1: true
nodes:
- role: control-plane
- role: worker
  extraMounts: [{hostPath: /a, containerPath: /b, propagation: HostToContainer}]
  extraPortMappings: [{containerPort: 80, protocol: tcp}]
`

func decode(t *testing.T, text string) Config {
	t.Helper()
	config, err := decodeConfig(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return config
}

func TestConfigAsPeopleSaveIt(t *testing.T) {
	want := decode(t, userConfig)
	forKind, err := yaml.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"from Windows":           "\ufeff" + strings.ReplaceAll(userConfig, "\n", "\r\n"),
		"with a document marker": "# mine\n---\n" + userConfig,
		"as kind gets it":        string(forKind),
	} {
		if diff := cmp.Diff(want, decode(t, text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestBadConfig(t *testing.T) {
	for text, want := range map[string]string{
		"": "this is not kind's configuration",
		"apiVersion: v1\nkind: Config\nusers: []": "this is not kind's configuration",
		"nodes: []":                                      "this is not kind's configuration",
		header + "node: []":                              "line 3: field node not found",
		header + "nodes:\n\t- role: worker":              "line 4",
		header + "nodes: [{}, {role: wroker}]":           `node 2 has the role "wroker"`,
		header + "networking: {disableDefaultCNI: true}": "use --cluster=existing",
	} {
		_, err := decodeConfig(strings.NewReader(text))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v; want %s", text, err, want)
		}
	}
}

// kind applies patches in order, so the last one wins.
func TestTheUsersPatchesComeLast(t *testing.T) {
	user := decode(t, userConfig)
	got := strings.Join(Throwaway(user).KubeadmConfigPatches, "\n")
	if !strings.Contains(got, "failCgroupV1: false") || !strings.HasSuffix(got, user.KubeadmConfigPatches[0]) {
		t.Errorf("got the patches\n%s", got)
	}
}

func TestTheEngineChoosesTheAPIServersPortUnlessTheUserHas(t *testing.T) {
	for text, want := range map[string]int32{header: -1, header + "networking: {apiServerPort: 6443}": 6443} {
		if got := Throwaway(decode(t, text)).Networking.APIServerPort; got != want {
			t.Errorf("%q gives the port %d; want %d", text, got, want)
		}
	}
}
