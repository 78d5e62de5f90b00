package kindcluster

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// onlyOnPath makes these shell scripts the only programs that can be found.
func onlyOnPath(t *testing.T, scripts map[string]string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFindEngine(t *testing.T) {
	const (
		docker  = `echo "Docker version 29.1.3"`
		stopped = `[ "$1" = -v ] && echo "Docker version 29.1.3" || { echo "no daemon" >&2; exit 1; }`
		podman  = `echo "podman version 5.4.2"`
		shim    = `echo "Emulate Docker CLI using podman." >&2; exec podman "$@"`
		// Under the name of a link, Podman gives that name as its own.
		link = `echo "docker version 5.4.2"`
	)
	for _, tc := range []struct {
		name         string
		programs     map[string]string
		chosen, want string
	}{
		{"both", map[string]string{"docker": docker, "podman": podman}, "", "docker<nil>"},
		{"Docker is stopped", map[string]string{"docker": stopped}, "", "no daemon"},
		{"the shim", map[string]string{"docker": shim, "podman": podman}, "", "podman<nil>"},
		{"a link", map[string]string{"docker": link, "podman": podman}, "", "podman<nil>"},
		{"the shim, by choice", map[string]string{"docker": shim, "podman": podman}, "docker", `not Docker, but "podman version 5.4.2"; set KIND_`},
		{"none", nil, "", "is on PATH"},
	} {
		onlyOnPath(t, tc.programs)
		t.Setenv("KIND_EXPERIMENTAL_PROVIDER", tc.chosen)
		engine, err := FindEngine(t.Context())
		if got := fmt.Sprintf("%s%v", engine, err); !strings.Contains(got, tc.want) {
			t.Errorf("%s: got %s; want %s", tc.name, got, tc.want)
		}
	}
}

func TestWhichEnginesHideTheHost(t *testing.T) {
	for _, tc := range []struct {
		name, goos, info string
		want             bool
	}{
		{"Docker", "linux", `{"SecurityOptions": ["name=seccomp,profile=builtin"]}`, false},
		{"rootless Docker", "linux", `{"SecurityOptions": ["name=seccomp,profile=builtin", "name=rootless"]}`, true},
		{"rootless nerdctl in Lima", "darwin", `{"SecurityOptions": ["name=rootless"]}`, false},
		{"Podman", "linux", `{"host": {"security": {"rootless": false}}}`, false},
		{"rootless Podman", "linux", `{"host": {"serviceIsRemote": false, "security": {"rootless": true}}}`, true},
		{"a Podman machine", "linux", `{"host": {"serviceIsRemote": true, "security": {"rootless": true}}}`, false},
	} {
		var info engineInfo
		if err := json.Unmarshal([]byte(tc.info), &info); err != nil {
			t.Fatal(err)
		}
		if got := info.hidesHost(tc.goos); got != tc.want {
			t.Errorf("%s: got %t", tc.name, got)
		}
	}
}

func TestAnImageThatCannotBeSaved(t *testing.T) {
	onlyOnPath(t, map[string]string{"docker": `[ "$1" != save ] || { echo "no suitable export target found" >&2; exit 1; }`})
	_, err := Engine("docker").SaveImage(t.Context(), "example.invalid/controller", "unused.tar")
	if got := fmt.Sprint(err); !strings.Contains(got, "pull it with --platform=linux/") || !strings.Contains(got, "no suitable export target") {
		t.Errorf("got %s", got)
	}
}
