package test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/cluster/controlplane"
	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/host/gobuild"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

const withIAM = "--controller=github.com/aws-controllers-k8s/iam-controller@v1.12.0"

// What all tests share.
var (
	testerPath   string
	controlPlane string
	released     controller.Source
)

func TestMain(m *testing.M) {
	klog.SetLogger(logr.Discard())
	// Under nohup the tester would inherit an ignored SIGHUP, and rightly go on ignoring it.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	dir, err := cache.Dir("test-bin")
	if err == nil {
		err = prepare(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "preparing the end-to-end tests:", err)
		os.Exit(1)
	}
	code := m.Run()
	if !shared.close() {
		code = 1
	}
	_ = os.RemoveAll(filepath.Dir(testerPath))
	os.Exit(code)
}

func prepare(parent string) error {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return err
	}
	testerPath = filepath.Join(dir, options.Program)
	name, flags := "tester", gobuild.Flags()
	if os.Getenv("ACKDRIFT_TEST_RACE") != "" {
		name, flags = "raced-tester", append(flags, "-race")
	}
	err = buildInCache(name, testerPath, func(binary string) error {
		return execute("go", append([]string{"test", "-c", "-vet=off", "-o", binary, "../" + options.Program}, flags...)...)
	})
	if err != nil {
		return err
	}
	// Some tests build other modules offline. Those need the go.mod of every dependency, which this fetches and a build does not.
	if err := errors.Join(execute("go", "mod", "graph"), execute(testerPath, "--prepare", "--cluster=local")); err != nil {
		return err
	}
	if controlPlane, err = controlplane.Binaries(context.Background(), func(string) {}); err != nil {
		return err
	}
	if released, err = controller.Parse(options.DefaultController); err != nil {
		return err
	}
	return released.Fetch(context.Background())
}

func execute(program string, args ...string) error {
	cmd := exec.Command(program, args...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

// buildInCache puts a binary at path. It is built over that of the last run, which the go command does not link again if nothing has changed.
func buildInCache(name, path string, build func(binary string) error) error {
	dir, err := cache.Dir("test-bin", name)
	if err != nil {
		return err
	}
	unlock, err := cache.Lock(context.Background(), dir, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	binary := filepath.Join(dir, name)
	if !cache.Intact(binary) {
		_ = os.Remove(binary)
	}
	if err := build(binary); err != nil {
		return err
	}
	return errors.Join(cache.Seal(binary), os.Link(binary, path))
}

// cleanEnv is the user's environment without what would lead a run to their AWS account or cluster.
func cleanEnv() []string {
	env := []string{"AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"KUBECONFIG=" + os.DevNull, "KUBEBUILDER_ASSETS=" + controlPlane, "GORACE=atexit_sleep_ms=0"}
next:
	for _, variable := range os.Environ() {
		for _, prefix := range []string{"AWS_", "KUBE", "PROW_", "JOB_SPEC=", "FEATURE_GATES=", "ARTIFACTS="} {
			if strings.HasPrefix(variable, prefix) {
				continue next
			}
		}
		env = append(env, variable)
	}
	return env
}
