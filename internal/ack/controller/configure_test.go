package controller

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
)

func TestConfigure(t *testing.T) {
	m := toyManifests(t)
	before := m.Deployment.DeepCopy()
	d, secret := m.Configure(Settings{
		Gates: gates.Gates{"IAMRoleSelector": true, "A": false}, Region: "xx-test-1", Endpoint: "http://127.0.0.1:1",
		Keys:           aws.Credentials{AccessKeyID: "the-key-id", SecretAccessKey: "the-$$-key"},
		WatchNamespace: "run", Workers: 3, Resync: 9 * time.Second, Kinds: []string{"Rule"}, Tag: "run=1", Args: []string{"--last=a,b"},
	})
	args, env, err := Invocation(d, secret)
	must(t, err)
	if diff := cmp.Diff([]string{
		"--first", "--feature-gates", "A=false,IAMRoleSelector=true", "--endpoint=http://127.0.0.1:1",
		"--allow-unsafe-aws-endpoint-urls", "--reconcile-default-resync-seconds=9", "--reconcile-resource-resync-seconds=Rule=9", "--last=a,b",
	}, args); diff != "" {
		t.Errorf("arguments (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]string{
		"ACK_LOG_LEVEL=debug", "ACK_RESOURCE_TAGS=own=1,run=1", "ACK_SYSTEM_NAMESPACE=ack", "ACK_WATCH_NAMESPACE=run",
		"AWS_ACCESS_KEY_ID=the-key-id", "AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=http://127.0.0.1:1", "AWS_REGION=xx-test-1",
		"AWS_SECRET_ACCESS_KEY=the-$$-key", "DISABLE_HTTP2=true", "ENABLE_CARM=false", "FEATURE_GATES=A=false,IAMRoleSelector=true", "GOGC=400", "RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS=3",
	}, slices.Sorted(slices.Values(env))); diff != "" {
		t.Errorf("environment (-want +got):\n%s", diff)
	}
	if text := d.String(); strings.Contains(text, "the-") || secret.Namespace != "ack" {
		t.Errorf("the keys belong in a Secret beside the Deployment; it is in %q, and the Deployment is %s", secret.Namespace, text)
	}
	c := ContainerOf(d)
	if limits, probe := c.Resources.Limits, c.ReadinessProbe; !limits.Cpu().IsZero() || limits.Memory().String() != "300Mi" || probe.InitialDelaySeconds != 0 || probe.PeriodSeconds != 1 {
		t.Errorf("the limits are %v, and the probe is %v", limits, probe)
	}
	if diff := cmp.Diff(before, m.Deployment); diff != "" {
		t.Errorf("the manifests changed:\n%s", diff)
	}
}

func TestConfigureLeavesWhatIsNotAskedFor(t *testing.T) {
	args, env, err := Invocation(toyManifests(t).Configure(Settings{}))
	if err != nil || strings.Contains(fmt.Sprint(args), "resync") || !slices.Contains(env, "ENABLE_CARM=true") || !slices.Contains(env, "ACK_RESOURCE_TAGS=own=1") {
		t.Errorf("got %q, %q, %v", args, env, err)
	}
}

func TestDollarsReachTheControllerAsTheyWereGiven(t *testing.T) {
	m := toyManifests(t)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"$", "(", ")", "$(ACK_LOG_LEVEL)", "ACK_LOG_LEVEL", "\n"})).Draw(t, "parts"), "")
		args, env, err := Invocation(m.Configure(Settings{Endpoint: text, Args: []string{text}}))
		if err != nil || args[len(args)-1] != text || !slices.Contains(args, "--endpoint="+text) || !slices.Contains(env, "AWS_ENDPOINT_URL="+text) {
			t.Fatalf("%q gives %q, %q, %v", text, args, env, err)
		}
	})
}

func TestInvocationExpandsAsAKubeletDoes(t *testing.T) {
	d := toyManifests(t).Deployment
	for text, want := range map[string]string{
		"$(POD)-$(POD)": "toy-toy", "$$(POD)": "$(POD)", "$$$(POD)": "$toy", "$POD $": "$POD $", "$(POD": "$(POD", "$()": "$()",
		"$(NONE)": "$(NONE)", "$(EARLY)": "$(POD)",
	} {
		*ContainerOf(d) = corev1.Container{Name: Container, Args: []string{text}, Env: []corev1.EnvVar{
			{Name: "EARLY", Value: "$(POD)"},
			{Name: "POD", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
		}}
		if args, _, err := Invocation(d, &corev1.Secret{}); !slices.Equal(args, []string{want}) {
			t.Errorf("%s gives %q, %v; want %s", text, args, err, want)
		}
	}
}

func TestInvocationRefusesWhatOnlyAKubeletHas(t *testing.T) {
	d, secret := toyManifests(t).Configure(Settings{})
	from := func(source corev1.EnvVarSource) []corev1.EnvVar {
		return []corev1.EnvVar{{Name: "X", ValueFrom: &source}}
	}
	for name, c := range map[string]corev1.Container{
		"the pod's address": {Env: from(corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}})},
		"another Secret":    {Env: from(corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{Key: "AWS_ACCESS_KEY_ID"}})},
		"a whole ConfigMap": {EnvFrom: []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{}}}},
	} {
		c.Name = Container
		*ContainerOf(d) = c
		if _, _, err := Invocation(d, secret); !strings.HasSuffix(fmt.Sprint(err), "use --cluster=kind") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
