package deployer

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/health"
	"github.com/ackdrift/ackdrift/internal/proc"
	"github.com/ackdrift/ackdrift/internal/report"
)

// process does for the Deployment what a kubelet would, on this machine and with no restarts.
type process struct {
	cluster *Cluster
	plan    Plan
	book    *health.Logbook

	healthz string
	group   *proc.Group
	log     *processLog
	running sync.WaitGroup

	mu       sync.Mutex
	instance *report.Instance
	stopping bool
}

func (p *process) prepare(_ context.Context, d *appsv1.Deployment) error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	p.healthz = free.Addr().String()
	// Left alone, it would listen on every address, at ports that two runs cannot share.
	c := controller.ContainerOf(d)
	c.Args = append(c.Args, "--metrics-addr=0", "--healthz-addr="+p.healthz)
	return free.Close()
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
	logPath := path.Join(health.LogDir, d.Name, controller.Container+".0.log")
	p.log, err = newProcessLog(filepath.Join(p.plan.Artifacts, logPath), p.plan.Redactor, func(line []byte) { p.book.Line(logPath, line) })
	if err != nil {
		return err
	}
	cmd := exec.Command(p.plan.Binary, args...)
	// HOME keeps the SDK from the user's own AWS files.
	env = append(env, "KUBECONFIG="+kubeconfig, "HOME="+p.cluster.opts.Dir)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr = env, p.cluster.opts.Dir, p.log, p.log
	if p.group, err = proc.NewGroup(); err != nil {
		return err
	}
	if err := p.group.Start(cmd); err != nil {
		return fmt.Errorf("starting the controller: %w", err)
	}
	p.instance = &report.Instance{Pod: d.Name, Container: controller.Container, Path: logPath, Started: time.Now()}
	p.running.Go(func() {
		_ = cmd.Wait() // any end is a failure, unless it is ours
		p.log.flush()
		p.mu.Lock()
		p.instance.Ended = time.Now()
		stopping := p.stopping
		p.mu.Unlock()
		if !stopping {
			p.plan.Fail(&report.Diagnosis{Summary: "the controller crashed: its process " + ending(cmd.ProcessState), Quotes: p.book.LastWords(logPath), Log: logPath})
		}
	})
	return nil
}

func ending(state *os.ProcessState) string {
	if state.Exited() {
		return fmt.Sprintf("ended with exit code %d", state.ExitCode())
	}
	return "was ended by " + state.String()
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
	return file, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: api.Config.Host, CertificateAuthorityData: api.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{account: {Token: token.Status.Token}},
		Contexts:       map[string]*clientcmdapi.Context{"local": {Cluster: "local", AuthInfo: account, Namespace: d.Namespace}},
		CurrentContext: "local",
	}, file)
}

// awaitReady probes, as a kubelet would.
func (p *process) awaitReady(ctx context.Context) error {
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.healthz+"/readyz", nil)
		if err != nil {
			return false, err
		}
		response, err := client.Do(request)
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK, nil
	})
}

func (p *process) instances() []report.Instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.instance == nil {
		return nil
	}
	p.instance.Lines = p.log.lines.Load()
	return []report.Instance{*p.instance}
}

func (p *process) stop() error {
	p.mu.Lock()
	p.stopping = true
	p.mu.Unlock()
	if p.group != nil {
		p.group.Kill()
	}
	p.running.Wait()
	if p.log == nil {
		return nil
	}
	return p.log.close()
}
