package mototest

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/proc"
)

const startTimeout = 2 * time.Minute

var listening = regexp.MustCompile(`Running on (http://127\.0\.0\.1:\d+)\s`)

// startProcess returns the URL of a new moto_server.
func startProcess(t testing.TB) string {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("MOTO_SERVER"), "moto_server"))
	if err != nil {
		t.Fatalf("this test needs moto: put moto_server on PATH or name it in MOTO_SERVER: %v", err)
	}
	group, err := proc.NewGroup()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(group.Kill)

	output := &banner{url: make(chan string, 1)}
	cmd := exec.Command(path, "--host", "127.0.0.1", "--port", "0")
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"AWS_EC2_METADATA_DISABLED=true",
		"MOTO_EC2_LOAD_DEFAULT_AMIS=false", // they take seconds to load
	}
	cmd.Stdout, cmd.Stderr = output, output
	if err := group.Start(cmd); err != nil {
		t.Fatalf("starting %s: %v", path, err)
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case url := <-output.url:
		return url
	case err := <-exited:
		t.Fatalf("%s ended before it listened: %v\n%s", path, err, output)
	case <-time.After(startTimeout):
		t.Fatalf("%s did not listen within %v:\n%s", path, startTimeout, output)
	}
	return ""
}

// banner keeps moto's output up to the line that gives its port.
type banner struct {
	url chan string

	mu    sync.Mutex
	text  bytes.Buffer
	found bool
}

func (b *banner) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.found {
		return len(p), nil
	}
	b.text.Write(p)
	if match := listening.FindSubmatch(b.text.Bytes()); match != nil {
		b.found = true
		b.url <- string(match[1])
	}
	return len(p), nil
}

func (b *banner) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
