//go:build moto

package test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/host/gobuild"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// expectInstalled runs both built-in services from an empty folder, far from this repository's files, with only Go and git on the PATH.
func (s *sandbox) expectInstalled(binary, version string) {
	s.t.Helper()
	s.Expect(s.glob(s.work, "*")).To(BeEmpty())
	s.must(os.Mkdir(s.path("path"), 0o755))
	for _, program := range []string{"go", "git"} {
		found, err := exec.LookPath(program)
		s.must(err)
		s.must(os.Symlink(found, s.path("path", program)))
	}
	s.setenv("MOTO_SERVER=", "PATH="+s.path("path"))
	s.Expect(s.command(binary, "--version").exits(0)).To(Equal(options.Program + " " + version + "\n"))
	s.command(binary, "--cluster=local", weights).exits(0)
	s.expectWeightsProven(s.report())
	s.Expect(s.metadata()).To(HaveKeyWithValue("tester-version", version))

	s.command(binary, "--cluster=local", unhurried, withIAM, "--focus-regex=^role/policies/(applied|reverted)$").exits(0)
	s.Expect(verdicts(s.report())).To(Equal(map[string]report.Outcome{"role/policies/applied": report.KnownDefect, "role/policies/reverted": report.Passed}))
	s.Expect(s.report().Settings.AWS).To(Equal("store"))
}

func TestInstalledFromAGitURL(t *testing.T) {
	s := newSandbox(t)
	modules, err := exec.Command("go", "env", "GOMODCACHE").Output()
	s.must(err)
	// The module comes from the snapshot, and its dependencies from this machine's module cache.
	s.command("env", "CGO_ENABLED=0", "GOBIN="+s.path("bin"), "GOMODCACHE="+s.path("modules"), "GOFLAGS=-modcacherw "+strings.Join(gobuild.Flags(), " "),
		"GOPROXY=file://"+strings.TrimSpace(string(modules))+"/cache/download", "GOSUMDB=off", "GONOPROXY=github.com/ackdrift", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+s.snapshot("v0.1.2")+".insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/ackdrift/ackdrift",
		"go", "install", "github.com/ackdrift/ackdrift/"+options.Program+"@v0.1.2").exits(0)
	s.expectInstalled(s.path("bin", options.Program), "v0.1.2")
}

func TestInstalledFromAnArchive(t *testing.T) {
	s := newSandbox(t)
	s.command("env", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH, "make", "-C", s.snapshot("v0.3.4"), "dist").exits(0)
	name := fmt.Sprintf("%s_v0.3.4_%s_%s.tar.gz", options.Program, runtime.GOOS, runtime.GOARCH)
	archive := s.path("repo", "dist", name)
	s.Expect(s.read(s.path("repo", "dist", "SHA256SUMS"))).To(Equal(fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(s.read(archive))), name)))
	s.must(os.Mkdir(s.path("unpacked"), 0o755))
	s.command("tar", "-xzf", archive, "-C", s.path("unpacked")).exits(0)
	s.expectInstalled(s.path("unpacked", options.Program), "v0.3.4")
}
