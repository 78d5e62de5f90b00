package test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/host/cache"
)

// No wait in these tests is a measure of speed.
const patience = 3 * time.Minute

// sandbox gives a test folders of its own, so that all that a run leaves behind can be found.
type sandbox struct {
	*WithT
	t                     testing.TB
	root                  string
	work, temp, artifacts string
	env                   []string
}

func newSandbox(t testing.TB) *sandbox {
	s := &sandbox{WithT: NewWithT(t), t: t}
	s.SetDefaultEventuallyTimeout(patience)
	s.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	// Beside the real cache, whose built controller the sandbox's cache links to.
	controllers, err := cache.Dir("controllers")
	s.must(err)
	s.root, err = os.MkdirTemp(filepath.Dir(testerPath), "")
	s.must(err)
	s.work, s.temp = filepath.Join(s.root, "work"), filepath.Join(s.root, "temp")
	s.artifacts = filepath.Join(s.work, "_artifacts")
	for _, dir := range []string{s.work, s.temp, s.path("cache")} {
		s.must(os.Mkdir(dir, 0o755))
	}
	s.must(os.Symlink(controllers, s.path("cache", "controllers")))
	s.env = append(cleanEnv(), "TMPDIR="+s.temp, "ACKDRIFT_CACHE="+s.path("cache"))
	t.Cleanup(func() { _ = os.RemoveAll(s.root) })
	return s
}

func (s *sandbox) must(err error) {
	s.t.Helper()
	s.Expect(err).NotTo(HaveOccurred())
}

func (s *sandbox) path(elem ...string) string { return filepath.Join(s.root, filepath.Join(elem...)) }

func (s *sandbox) setenv(variables ...string) { s.env = append(s.env, variables...) }

// write makes a file in the working folder, and returns its path.
func (s *sandbox) write(name, content string) string { return s.writeIn(s.work, name, content) }

func (s *sandbox) writeIn(dir, name, content string) string {
	path := filepath.Join(dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o644))
	return path
}

func (s *sandbox) read(path string) string {
	s.t.Helper()
	content, err := os.ReadFile(path)
	s.must(err)
	return string(content)
}

func (s *sandbox) glob(elem ...string) []string {
	paths, err := filepath.Glob(filepath.Join(elem...))
	s.must(err)
	return paths
}

// checkout copies the released controller, as a maintainer's working copy.
func (s *sandbox) checkout() string {
	dir := filepath.Join(s.work, "elbv2-controller")
	s.must(os.CopyFS(dir, os.DirFS(released.Dir)))
	s.must(os.Remove(s.path("cache", "controllers"))) // its build is of no use to anybody else
	return dir
}

// snapshot commits the working tree to a new repository, and returns its folder.
func (s *sandbox) snapshot(tag string) string {
	root, err := filepath.Abs("..")
	s.must(err)
	repo := s.path("repo")
	s.command("/bin/sh", "-ec", `git init -q "$1"; cd "$0"; export GIT_DIR="$1/.git"
		git --work-tree=. add -A; git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false --work-tree=. commit -qm snapshot
		cd "$1"; git tag "$2"; git checkout -q .`, root, repo, tag).exits(0)
	return repo
}

// processes maps the live processes that stem from this sandbox to their command lines. It needs Linux.
func (s *sandbox) processes() map[int]string {
	found := map[int]string{}
	for _, dir := range s.glob("/proc/[0-9]*") {
		environ, _ := os.ReadFile(filepath.Join(dir, "environ"))
		if bytes.Contains(environ, []byte(s.root+"/")) {
			command, _ := os.ReadFile(filepath.Join(dir, "cmdline"))
			pid, _ := strconv.Atoi(filepath.Base(dir))
			found[pid] = strings.ReplaceAll(string(command), "\x00", " ")
		}
	}
	return found
}

// child finds the one process that this sandbox's run started from the program named name.
func (s *sandbox) child(name string) int {
	s.t.Helper()
	for pid, command := range s.processes() {
		if program, _, _ := strings.Cut(command, " "); strings.HasPrefix(filepath.Base(program), name) {
			return pid
		}
	}
	s.t.Fatalf("no %s among %v", name, s.processes())
	return 0
}

func (s *sandbox) signalChild(name string, signal syscall.Signal) {
	s.t.Helper()
	s.must(syscall.Kill(s.child(name), signal))
}

func (s *sandbox) runFolders() []string { return s.glob(s.path("cache", "runs", "????????")) }

func (s *sandbox) expectNothingLeft() {
	s.t.Helper()
	s.Eventually(s.processes).WithTimeout(20 * time.Second).Should(BeEmpty())
	s.Expect(s.glob(s.temp, "*")).To(BeEmpty())
	s.Expect(s.runFolders()).To(BeEmpty())
}
