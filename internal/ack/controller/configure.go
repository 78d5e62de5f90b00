package controller

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
)

// SecretName names the Secret that holds the controller's keys to the gateway.
const SecretName = "ackdrift-gateway-keys"

// Settings is all that a run changes in the controller's Deployment, before the first apply.
type Settings struct {
	Gates            gates.Gates
	Region, Endpoint string
	Keys             aws.Credentials
	// WatchNamespace lists namespaces with commas between, and is empty for all.
	WatchNamespace string
	// Workers is how many resources of a kind it reconciles at once.
	Workers int
	// Resync, if set, replaces the default resync period, and any that one of Kinds has of its own.
	Resync time.Duration
	Kinds  []string
	// Tag, if set, is a KEY=VALUE that the controller must leave on its AWS resources.
	Tag string
	// LogLevel is debug unless it is set.
	LogLevel string
	Args     []string
}

// Configure returns the Deployment with s in it, and the Secret that it refers to.
func (m *Manifests) Configure(s Settings) (*appsv1.Deployment, *corev1.Secret) {
	deployment := m.Deployment.DeepCopy()
	c := ContainerOf(deployment)

	SetEnv(c, "FEATURE_GATES", s.Gates.String())
	SetEnv(c, "AWS_REGION", s.Region)
	SetEnv(c, "AWS_ENDPOINT_URL", s.Endpoint)
	SetEnv(c, "AWS_EC2_METADATA_DISABLED", "true")
	SetEnv(c, "ACK_LOG_LEVEL", cmp.Or(s.LogLevel, "debug"))
	SetEnv(c, "ACK_WATCH_NAMESPACE", s.WatchNamespace)
	SetEnv(c, "RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS", strconv.Itoa(s.Workers))
	if s.Gates[gates.IAMRoleSelector] {
		SetEnv(c, "ENABLE_CARM", "false") // the controller refuses to start with both
	}
	if s.Tag != "" {
		tags := env(c, "ACK_RESOURCE_TAGS")
		tags.Value = strings.TrimPrefix(tags.Value+","+s.Tag, ",")
	}

	c.Args = append(c.Args, "--allow-unsafe-aws-endpoint-urls") // the gateway speaks plain HTTP
	if seconds := strconv.Itoa(int(s.Resync.Seconds())); s.Resync > 0 {
		c.Args = append(c.Args, "--reconcile-default-resync-seconds="+seconds)
		for _, kind := range s.Kinds {
			c.Args = append(c.Args, "--reconcile-resource-resync-seconds="+kind+"="+seconds)
		}
	}
	for _, arg := range s.Args {
		c.Args = append(c.Args, literal(arg))
	}

	// With the manifest's tenth of a CPU and slow probe, the rollout alone takes 13 seconds.
	delete(c.Resources.Limits, corev1.ResourceCPU)
	if probe := c.ReadinessProbe; probe != nil {
		probe.InitialDelaySeconds, probe.PeriodSeconds = 0, 1
	}

	// A run is short of CPU rather than memory, and the API server is close by.
	SetEnv(c, "GOGC", "400")
	SetEnv(c, "DISABLE_HTTP2", "true")

	secret := &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: deployment.Namespace, Name: SecretName},
		StringData: map[string]string{"AWS_ACCESS_KEY_ID": s.Keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY": s.Keys.SecretAccessKey},
	}
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		*env(c, name) = corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: SecretName}, Key: name},
		}}
	}
	return deployment, secret
}

// SetEnv sets a variable of the container.
func SetEnv(c *corev1.Container, name, value string) {
	*env(c, name) = corev1.EnvVar{Name: name, Value: literal(value)}
}

func env(c *corev1.Container, name string) *corev1.EnvVar {
	i := slices.IndexFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == name })
	if i < 0 {
		i, c.Env = len(c.Env), append(c.Env, corev1.EnvVar{Name: name})
	}
	return &c.Env[i]
}

// literal keeps the kubelet from expanding $(NAME) in text.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// Invocation returns the arguments and the whole environment that a kubelet would give the controller.
func Invocation(d *appsv1.Deployment, secret *corev1.Secret) (args, env []string, err error) {
	values := map[string]string{}
	expand := func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(match string) string {
			if match == "$$" {
				return "$"
			}
			if value, defined := values[match[2:len(match)-1]]; defined {
				return value
			}
			return match
		})
	}
	c := ContainerOf(d)
	if len(c.EnvFrom) > 0 {
		return nil, nil, errors.New("the controller's container has envFrom, which only a kubelet can fill in; use --cluster=kind")
	}
	for _, v := range c.Env {
		switch from := v.ValueFrom; {
		case from == nil:
			values[v.Name] = expand(v.Value)
		case from.SecretKeyRef != nil && from.SecretKeyRef.Name == secret.Name:
			values[v.Name] = secret.StringData[from.SecretKeyRef.Key]
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
			values[v.Name] = d.Namespace
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.name":
			values[v.Name] = d.Name
		default:
			return nil, nil, fmt.Errorf("the controller's variable %s takes its value from a source that only a kubelet has; use --cluster=kind", v.Name)
		}
		env = append(env, v.Name+"="+values[v.Name])
	}
	for _, arg := range slices.Concat(c.Command[min(1, len(c.Command)):], c.Args) {
		args = append(args, expand(arg))
	}
	return args, env, nil
}
