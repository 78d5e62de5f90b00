package mototest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/report"
)

// startProcess returns the URL of a new moto.
func startProcess(t testing.TB) string {
	t.Helper()
	server, err := moto.Start(t.Context(), moto.Config{Artifacts: t.TempDir(), Fail: func(d *report.Diagnosis) { t.Error(d) }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Stop() })
	return server.URL
}

// readCorrections goes by path, since package suites imports packages whose tests import this one.
func readCorrections(t testing.TB) moto.Corrections {
	t.Helper()
	const path = "suites/elbv2/moto-corrections.yaml"
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	var corrections moto.Corrections
	if err := corrections.Read(os.DirFS(filepath.Dir(strings.TrimSpace(string(goMod)))), path, path); err != nil {
		t.Fatal(err)
	}
	return corrections
}
