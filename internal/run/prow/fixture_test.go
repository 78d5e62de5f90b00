package prow_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/run/prow"
)

// jobSpec, refs and pull spell $JOB_SPEC as Prow does, apart from the code that reads it.
type jobSpec struct {
	Refs      *refs  `json:"refs,omitempty"`
	ExtraRefs []refs `json:"extra_refs,omitempty"`
}

type refs struct {
	Org       string `json:"org"`
	Repo      string `json:"repo"`
	RepoLink  string `json:"repo_link,omitempty"`
	BaseRef   string `json:"base_ref,omitempty"`
	BaseSHA   string `json:"base_sha,omitempty"`
	PathAlias string `json:"path_alias,omitempty"`
	CloneURI  string `json:"clone_uri,omitempty"`
	Pulls     []pull `json:"pulls,omitempty"`
}

type pull struct {
	Number int    `json:"number"`
	SHA    string `json:"sha"`
}

// world is a forge and a job's pod, both in temporary folders.
type world struct {
	t             *testing.T
	forge, gopath string
}

func newWorld(t *testing.T) world {
	w := world{t, t.TempDir(), t.TempDir()}
	config := filepath.Join(t.TempDir(), "gitconfig")
	// Like a person's own settings, these would stop a plain merge.
	write(t, config, "[url \"file://"+w.forge+"/\"]\ninsteadOf = https://github.com/\n"+
		"[merge]\nff = only\n[commit]\ngpgSign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n")
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": config, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file",
		"GOPATH": w.gopath, "GOWORK": "", "GOFLAGS": "", "GOPROXY": "off", "GOTOOLCHAIN": "local", "TMPDIR": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	return w
}

func (w world) run(dir string, command ...string) string {
	w.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%q: %v\n%s", command, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (w world) git(dir string, args ...string) string {
	w.t.Helper()
	return w.run(dir, append([]string{"git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false"}, args...)...)
}

// repository makes ORG/REPO on the forge, with a Go module in it.
func (w world) repository(name string) string {
	dir := filepath.Join(w.forge, name)
	w.git(w.forge, "init", "-q", "-b", "main", dir)
	w.commit(dir, "go.mod", "module example.test/"+strings.Map(letters, filepath.Base(name))+"\n\ngo 1.21\n")
	return dir
}

func letters(r rune) rune {
	if r < 'a' || r > 'z' {
		return -1
	}
	return r
}

func (w world) commit(repository, file, text string) string {
	write(w.t, filepath.Join(repository, file), text)
	w.git(repository, "add", "--all")
	w.git(repository, "commit", "-q", "-m", "change")
	return w.git(repository, "rev-parse", "HEAD")
}

// propose makes a commit that is on no branch, as that of a pull request is once it has been pushed over.
func (w world) propose(repository, file, text string) string {
	w.git(repository, "checkout", "-q", "--detach")
	defer w.git(repository, "checkout", "-q", "main")
	return w.commit(repository, file, text)
}

// clone does as Prow's clonerefs, and returns the folder.
func (w world) clone(repository, path, base string, pulls ...pull) string {
	dir := filepath.Join(w.gopath, "src", path)
	w.git(w.gopath, "init", "-q", dir)
	w.git(dir, "fetch", "-q", repository, base)
	w.git(dir, "checkout", "-q", "FETCH_HEAD")
	for _, p := range pulls {
		w.git(dir, "fetch", "-q", repository, p.SHA)
		w.git(dir, "merge", "-q", "--no-ff", "--no-edit", p.SHA)
	}
	return dir
}

func (w world) tree(dir string) string { return w.git(dir, "rev-parse", "HEAD^{tree}") }

// repeat runs a printed command as a person would, in a shell that has none of the job's settings.
func (w world) repeat(command string) string {
	w.t.Helper()
	return w.run(w.t.TempDir(), "env", "-u", "GOWORK", "-u", "JOB_SPEC", "sh", "-c", command)
}

func checkouts(t *testing.T, spec jobSpec) prow.Clones {
	text, err := json.Marshal(spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("JOB_SPEC", string(text))
	return prow.Checkouts()
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
