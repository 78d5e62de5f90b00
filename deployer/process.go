package deployer

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/cluster/daemon"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/report"
)

// process does for the Deployment what a kubelet would, on this machine and with no restarts.
type process struct {
	cluster *Cluster
	plan    Plan
	logbook *health.Logbook
	onExit  func(*report.Diagnosis)

	// These are set by start and awaitReady.
	ready  health.Probe
	daemon *daemon.Daemon
	name   string
}

func (p *process) prepare(_ context.Context, d *appsv1.Deployment, _ *corev1.Secret) error {
	// Left alone, it would listen on every address, at ports that two runs cannot share.
	c := controller.ContainerOf(d)
	c.Args = append(c.Args, "--metrics-addr=0", "--healthz-addr="+daemon.AnyPort)
	return nil
}

func (p *process) start(ctx context.Context, d *appsv1.Deployment, secret *corev1.Secret) error {
	args, env, err := controller.Invocation(d, secret)
	if err != nil {
		return err
	}
	kubeconfig, err := p.serviceAccountKubeconfig(ctx, d)
	if err != nil {
		return err
	}
	cmd := exec.Command(p.plan.Binary, args...)
	cmd.Dir = p.cluster.opts.Dir
	// HOME keeps the SDK from the user's own AWS files.
	cmd.Env = slices.Concat(env, []string{"KUBECONFIG=" + kubeconfig, "HOME=" + p.cluster.opts.Dir})
	p.name = d.Name
	p.daemon, err = daemon.Start(cmd, daemon.Config{
		Name:      "the controller crashed: its process",
		Artifacts: p.plan.Artifacts, Log: path.Join(health.LogDir, d.Name, controller.Container+".0.log"),
		Redactor: p.plan.Redactor, Logbook: p.logbook, OnExit: p.onExit,
	})
	if err != nil {
		return fmt.Errorf("starting the controller: %w", err)
	}
	return nil
}

// serviceAccountKubeconfig gives the process the RBAC of its manifests, and no more.
func (p *process) serviceAccountKubeconfig(ctx context.Context, d *appsv1.Deployment) (string, error) {
	api, account := p.cluster.API, d.Spec.Template.Spec.ServiceAccountName
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(30 * 24 * 3600))}}
	token, err := api.CoreV1().ServiceAccounts(d.Namespace).CreateToken(ctx, account, request, metav1.CreateOptions{})
	if err != nil {
		return "", fmt.Errorf("getting a token for the controller's service account %q: %w", account, err)
	}
	p.plan.Redactor.Add(token.Status.Token)
	file := filepath.Join(p.cluster.opts.Dir, "controller.kubeconfig")
	cluster := cmp.Or(p.plan.APIServer, &clientcmdapi.Cluster{Server: api.Config.Host, CertificateAuthorityData: api.Config.CAData})
	return file, clientcmd.WriteToFile(kubeconfigOf(d, cluster, &clientcmdapi.AuthInfo{Token: token.Status.Token}), file)
}

// awaitReady probes, as a kubelet would.
func (p *process) awaitReady(ctx context.Context) error {
	const readyPath = "/readyz"
	return wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		url, err := p.daemon.FindURL(ctx, readyPath)
		p.ready = health.HTTPProbe(url + readyPath)
		return err == nil, nil
	})
}

func (p *process) probe(context.Context) (health.Probe, error) { return p.ready, nil }

func (p *process) instances() []report.Instance {
	if p.daemon == nil {
		return nil
	}
	instance := p.daemon.Instance()
	instance.Pod, instance.Container = p.name, controller.Container
	return []report.Instance{instance}
}

func (p *process) stop() error {
	if p.daemon == nil {
		return nil
	}
	return p.daemon.Stop()
}
