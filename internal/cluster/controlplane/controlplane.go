// Package controlplane runs a real kube-apiserver and etcd as child processes.
//
// controller-runtime's envtest does the same, but takes no context, and tells nobody when or why a child ends.
package controlplane

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/ackdrift/ackdrift/internal/cluster/daemon"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

const startTimeout = 2 * time.Minute

// The programs' logs, inside the artifacts folder.
const (
	EtcdLog      = "cluster/etcd.log"
	APIServerLog = "cluster/kube-apiserver.log"
)

// Config says where a control plane's files are.
type Config struct {
	// Binaries holds the programs, Dir gets their data, and Artifacts their logs.
	Binaries, Dir, Artifacts string
	Redactor                 *redact.Redactor
	// OnExit, if set, is called if a program that was ready ends before Stop.
	OnExit func(*report.Diagnosis)
}

// Plane is a running control plane.
type Plane struct {
	// Kubeconfig holds an administrator's credentials.
	Kubeconfig []byte
	// EtcdHealth asks etcd itself. Unlike the API server's check, it also fails once etcd is out of space.
	EtcdHealth health.Probe

	config  Config
	daemons []*daemon.Daemon
}

// Start returns once the API server is ready.
func Start(ctx context.Context, config Config) (*Plane, error) {
	p := &Plane{config: config}
	etcd, err := p.startEtcd(ctx)
	if err == nil {
		err = p.startAPIServer(ctx, etcd)
	}
	if err != nil {
		_ = p.Stop() // The first error says more.
		return nil, err
	}
	return p, nil
}

func (p *Plane) startEtcd(ctx context.Context) (url string, err error) {
	const healthPath = "/health"
	ready := func(ctx context.Context, etcd *daemon.Daemon) (err error) {
		url, err = etcd.FindURL(ctx, healthPath)
		return err
	}
	err = p.run(ctx, "etcd", EtcdLog, ready,
		"--data-dir=etcd.data",
		"--listen-client-urls=http://"+daemon.AnyPort,
		"--advertise-client-urls=http://"+daemon.AnyPort,
		"--listen-peer-urls=http://"+daemon.AnyPort,
		"--enable-grpc-gateway=false", // It would dial port 0 without end.
		"--unsafe-no-fsync",
		"--logger=zap",
		"--log-level=warn", // At info, etcd 3.4 logs every probe.
	)
	p.EtcdHealth = health.HTTPProbe(url + healthPath)
	return url, err
}

// maxLostPorts only keeps a program that always says so from being started for ever.
const maxLostPorts = 20

// startAPIServer starts it again if its port is taken before it listens there, since it can neither choose
// a port nor inherit one. A stranger at the port lacks its certificate, and so is never taken for it.
func (p *Plane) startAPIServer(ctx context.Context, etcd string) error {
	for lost := 0; ; lost++ {
		listener, err := net.Listen("tcp", daemon.AnyPort)
		if err != nil {
			return fmt.Errorf("finding a port for kube-apiserver: %w", err)
		}
		_ = listener.Close()
		err = p.startAPIServerAt(ctx, listener.Addr().String(), etcd)
		if !lostItsPort(err) || lost == maxLostPorts || ctx.Err() != nil {
			return err
		}
	}
}

func lostItsPort(err error) bool {
	diagnosis, ended := errors.AsType[*report.Diagnosis](err)
	return ended && slices.ContainsFunc(diagnosis.Quotes, func(line string) bool { return strings.Contains(line, syscall.EADDRINUSE.Error()) })
}

func (p *Plane) startAPIServerAt(ctx context.Context, address, etcd string) (err error) {
	host, port, _ := net.SplitHostPort(address)
	p.Kubeconfig, err = writeCredentials(p.config.Dir, host, "https://"+address)
	if err != nil {
		return fmt.Errorf("making the control plane's credentials: %w", err)
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(p.Kubeconfig)
	if err != nil {
		return err
	}
	config.QPS = -1
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	ready := func(ctx context.Context, _ *daemon.Daemon) error {
		request := client.RESTClient().Get().AbsPath("/readyz").SetHeader("Connection", "close")
		return request.MaxRetries(0).Timeout(5 * time.Second).Do(ctx).Error()
	}
	return p.run(ctx, "kube-apiserver", APIServerLog, ready,
		"--etcd-servers="+etcd,
		"--bind-address="+host,
		"--secure-port="+port,
		"--advertise-address="+host, // Without it, it needs a default route.
		"--endpoint-reconciler-type=none",
		"--tls-cert-file="+servingCertFile,
		"--tls-private-key-file="+servingKeyFile,
		"--token-auth-file="+tokensFile,
		"--authorization-mode=RBAC",
		"--service-account-issuer=https://"+address,
		"--service-account-key-file="+signingKeyFile,
		"--service-account-signing-key-file="+signingKeyFile,
		"--service-cluster-ip-range=10.0.0.0/24",
		"--allow-privileged",
		"--disable-admission-plugins=ServiceAccount", // No controller makes a namespace's default account.
		"--enable-priority-and-fairness=false",
	)
}

// run starts one of the programs, and returns once it is ready.
func (p *Plane) run(ctx context.Context, name, log string, ready daemon.Readiness, args ...string) error {
	cmd := exec.Command(filepath.Join(p.config.Binaries, name), args...)
	cmd.Dir = p.config.Dir
	// Both live for seconds, and are short of CPU rather than memory. The user's own ETCD_ variables
	// would override or clash with the flags.
	cmd.Env = []string{"GOGC=400", "GOMEMLIMIT=1GiB", "HOME=" + p.config.Dir, "PATH=" + os.Getenv("PATH")}
	config := daemon.Config{Name: name, Artifacts: p.config.Artifacts, Log: log, Redactor: p.config.Redactor, OnExit: p.config.OnExit}
	d, err := daemon.StartReady(ctx, cmd, config, ready, startTimeout)
	if err == nil {
		p.daemons = append(p.daemons, d)
		return nil
	}
	// Once ctx has ended, the diagnosis is its cause, and is about something else.
	if diagnosis, ok := errors.AsType[*report.Diagnosis](err); ok && ctx.Err() == nil {
		diagnosis.Summary = fmt.Sprintf("the control plane in %s did not start: %s", p.config.Binaries, diagnosis.Summary)
	}
	return err
}

// Stop kills both programs, since nothing in them is worth a graceful end. The error is from saving their logs.
func (p *Plane) Stop() error {
	var errs []error
	for _, d := range slices.Backward(p.daemons) {
		errs = append(errs, d.Stop())
	}
	return errors.Join(errs...)
}

// The API server's files, in its working folder.
const (
	servingCertFile = "serving.crt"
	servingKeyFile  = "serving.key"
	signingKeyFile  = "service-accounts.key"
	tokensFile      = "tokens.csv"
)

// writeCredentials puts the API server's files in dir, and returns an administrator's kubeconfig.
func writeCredentials(dir, host, url string) ([]byte, error) {
	servingCert, servingKey, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	if err != nil {
		return nil, err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return nil, err
	}
	token := rand.Text()
	for name, content := range map[string][]byte{
		servingCertFile: servingCert,
		servingKeyFile:  servingKey,
		signingKeyFile:  signingKey,
		tokensFile:      []byte(token + ",ackdrift,ackdrift,system:masters\n"),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return nil, err
		}
	}
	return clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: url, CertificateAuthorityData: servingCert}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"ackdrift": {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"local": {Cluster: "local", AuthInfo: "ackdrift"}},
		CurrentContext: "local",
	})
}
