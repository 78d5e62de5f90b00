package controlplane

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/host/gobuild"
)

// The release that is built when no binaries are given.
const (
	minor = "37"
	patch = "2"
)

// Kubernetes's go.mod points these at folders that its module zip leaves out.
var staging = strings.Fields(`api apiextensions-apiserver apimachinery apiserver cli-runtime client-go
	cloud-provider cluster-bootstrap code-generator component-base component-helpers controller-manager
	cri-api cri-client cri-streaming csi-translation-lib dynamic-resource-allocation endpointslice externaljwt kms
	kube-aggregator kube-controller-manager kube-proxy kube-scheduler kubectl kubelet metrics mount-utils
	pod-security-admission sample-apiserver streaming`)

// Kubernetes requires the etcd server itself, so it picks that version too.
var programs = []struct{ name, pkg string }{
	{"kube-apiserver", "k8s.io/kubernetes/cmd/kube-apiserver"},
	{"etcd", "go.etcd.io/etcd/server/v3"},
}

// Binaries returns a folder with kube-apiserver and etcd: $KUBEBUILDER_ASSETS, or else one in the
// cache, which it fills from Go modules the first time, and again if one has been damaged.
func Binaries(ctx context.Context, progress func(string)) (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		dir, err := filepath.Abs(dir)
		for _, program := range programs {
			if err == nil {
				_, err = exec.LookPath(filepath.Join(dir, program.name))
			}
		}
		if err != nil {
			return "", fmt.Errorf("$KUBEBUILDER_ASSETS must hold kube-apiserver and etcd, or be unset: %w", err)
		}
		return dir, nil
	}

	name := fmt.Sprintf("control-plane-v1.%s.%s-%s-%s", minor, patch, runtime.GOOS, runtime.GOARCH)
	dir, unlock, err := cache.LockDir(ctx, func() { progress("waiting for another run's build") }, name)
	if err != nil {
		return "", err
	}
	defer unlock()
	bin := filepath.Join(dir, "bin")
	for _, program := range programs {
		path := filepath.Join(bin, program.name)
		if cache.Intact(path) {
			continue
		}
		err := build(ctx, dir, program.pkg, path, func(text string) { progress("building " + program.name + ", once: " + text) })
		if err != nil {
			return "", fmt.Errorf("building %s, for want of $KUBEBUILDER_ASSETS: %w", program.name, err)
		}
	}
	return bin, nil
}

func build(ctx context.Context, dir, pkg, path string, progress func(string)) error {
	goMod := fmt.Appendf(nil, "module controlplane\n\ngo 1.26.0\n\nrequire k8s.io/kubernetes v1.%s.%s\n\n", minor, patch)
	for _, name := range staging {
		goMod = fmt.Appendf(goMod, "replace k8s.io/%s => k8s.io/%[1]s v0.%s.%s\n", name, minor, patch)
	}
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o644); err != nil {
		return err
	}
	ldflags := fmt.Sprintf("-ldflags=-s -w -X %[1]s.gitVersion=v1.%[2]s.%[3]s -X %[1]s.gitMajor=1 -X %[1]s.gitMinor=%[2]s",
		"k8s.io/component-base/version", minor, patch)
	env := []string{"GOWORK=off", "GOFLAGS=-mod=mod -buildvcs=false", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
	// The go command takes a truncated binary for up to date, since it reads only its build id.
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	if err := gobuild.Build(ctx, dir, env, progress, ldflags, "-o", path, pkg); err != nil {
		return err
	}
	return cache.Seal(path)
}
