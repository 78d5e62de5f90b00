// Package controlplane runs a real kube-apiserver and etcd as child processes.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/ackdrift/ackdrift/internal/proc"
)

const startTimeout = 2 * time.Minute

// Plane is a running control plane.
type Plane struct {
	// Kubeconfig holds an administrator's credentials.
	Kubeconfig []byte

	plane envtest.ControlPlane
	open  []io.Closer
}

// Start runs the programs in binaries, with all their files under dir.
func Start(ctx context.Context, binaries, dir string) (_ *Plane, err error) {
	p := &Plane{}
	defer func() {
		if err != nil {
			p.Stop()
		}
	}()
	log, err := os.Create(filepath.Join(dir, "control-plane.log"))
	if err != nil {
		return nil, err
	}
	p.open = append(p.open, log)
	for _, name := range []string{"etcd", "kube-apiserver"} {
		// Both live for seconds, and are short of CPU rather than memory.
		tether, err := proc.Tether(filepath.Join(dir, name), filepath.Join(binaries, name), "GOGC=400", "GOMEMLIMIT=1GiB")
		if err != nil {
			return nil, err
		}
		p.open = append(p.open, tether)
		if err := os.Mkdir(filepath.Join(dir, name+".data"), 0o700); err != nil {
			return nil, err
		}
	}
	// ControlPlane, unlike Environment, takes no orders from the environment.
	etcd, apiserver := filepath.Join(dir, "etcd"), filepath.Join(dir, "kube-apiserver")
	p.plane.Etcd = &envtest.Etcd{Path: etcd, DataDir: etcd + ".data", Out: log, Err: log, StartTimeout: startTimeout}
	p.plane.APIServer = &envtest.APIServer{Path: apiserver, CertDir: apiserver + ".data", Out: log, Err: log, StartTimeout: startTimeout}
	p.plane.Etcd.Configure().Set("unsafe-no-fsync", "true") // etcd 3.4 hides it from envtest
	p.plane.APIServer.Configure().
		Set("advertise-address", "127.0.0.1"). // else it needs a default route
		Set("endpoint-reconciler-type", "none").
		Set("enable-priority-and-fairness", "false")

	// Start takes no context, but returns when its children die.
	defer context.AfterFunc(ctx, p.cut)()
	if err := p.plane.Start(); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, fmt.Errorf("starting the control plane in %s: %w\n%s", binaries, err, lastLines(log.Name()))
	}
	admin, err := p.plane.AddUser(envtest.User{Name: "ackdrift", Groups: []string{"system:masters"}}, nil)
	if err == nil {
		p.Kubeconfig, err = admin.KubeConfig()
	}
	if err = errors.Join(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	return p, nil
}

// Stop kills both programs, since nothing in them is worth a graceful end, and waits for them.
func (p *Plane) Stop() {
	p.cut()
	_ = p.plane.Stop() // it fails only to signal what is dead already
}

func (p *Plane) cut() {
	for _, c := range p.open {
		_ = c.Close()
	}
}

func lastLines(path string) string {
	text, _ := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-5):], "\n")
}
