package prow_test

import (
	"os"
	"path/filepath"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/ackdrift/ackdrift/internal/run/prow"
)

// showTree stands in for the tester: it prints the tree that a rebased path leads to.
func showTree(clones prow.Clones, dir string) string {
	return shellescape.QuoteCommand([]string{"git", "-C", clones.Rebase(dir), "rev-parse", "HEAD^{tree}"})
}

func TestCommandsGiveTheTreeThatProwTested(t *testing.T) {
	w := newWorld(t)
	upstream := w.repository("org/controller")
	pulls := []pull{{7, w.propose(upstream, "seven", "7")}, {8, w.propose(upstream, "eight", "8")}}
	base := w.commit(upstream, "base", "after the pull requests branched")
	dir := w.clone(upstream, "github.com/org/controller", base, pulls...)
	t.Chdir(dir)
	clones := checkouts(t, jobSpec{Refs: &refs{
		Org: "org", Repo: "controller", RepoLink: "https://github.com/org/controller", BaseRef: "main", BaseSHA: base, Pulls: pulls,
	}})
	command := clones.Before(dir, showTree(clones, dir))
	want := w.tree(dir)

	// By the time somebody looks, the branch has been rewritten and the job's pod is gone.
	w.git(upstream, "reset", "-q", "--hard", "HEAD~")
	w.commit(upstream, "later", "not tested")
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if got := w.repeat(command); got != want {
		t.Errorf("the tree is %s, want %s, from\n%s", got, want, command)
	}
}

func TestPullWithoutACommitIsFetchedByNumber(t *testing.T) {
	w := newWorld(t)
	upstream := w.repository("org/controller")
	w.git(upstream, "update-ref", "refs/pull/7/head", w.propose(upstream, "seven", "proposed"))
	clones := checkouts(t, jobSpec{ExtraRefs: []refs{{Org: "org", Repo: "controller", BaseRef: "main", Pulls: []pull{{Number: 7}}}}})
	if got := w.repeat(clones.Before("", "cat controller/seven")); got != "proposed" {
		t.Errorf("the pull request's file holds %q", got)
	}
}

func TestCommandsMakeTheJobsWorkspace(t *testing.T) {
	w := newWorld(t)
	runtime, controller, tools := w.repository("org/runtime"), w.repository("org/controller"), w.repository("org/tools")
	base := w.commit(runtime, "word.go", "package runtime\n\nconst Word = \"released\"\n")
	change := pull{3, w.propose(runtime, "word.go", "package runtime\n\nconst Word = \"changed\"\n")}
	program := func(word string) string {
		return "package main\n\nimport (\n\t\"os\"\n\n\t\"example.test/runtime\"\n)\n\nfunc main() { os.Stdout.WriteString(\"" + word + " \" + runtime.Word) }\n"
	}
	w.commit(controller, "main.go", program("tested"))
	w.commit(tools, "go.mod", "no module, so no part of a workspace")

	runtimeDir := w.clone(runtime, "github.com/org/runtime", base, change)
	controllerDir := w.clone(controller, "github.com/org/controller", "main")
	w.clone(tools, "github.com/org/tools", "main")
	w.commit(controller, "main.go", program("later"))
	t.Setenv("GOWORK", filepath.Join(w.gopath, "go.work"))
	w.run(w.gopath, "go", "work", "init", "./src/github.com/org/runtime", controllerDir)
	t.Chdir(runtimeDir)

	clones := checkouts(t, jobSpec{
		Refs:      &refs{Org: "org", Repo: "runtime", BaseRef: "main", BaseSHA: base, Pulls: []pull{change}},
		ExtraRefs: []refs{{Org: "org", Repo: "controller", BaseRef: "main"}, {Org: "org", Repo: "tools", BaseRef: "main"}},
	})
	command := clones.Before(controllerDir, "go -C "+clones.Rebase(controllerDir)+" run -trimpath .")
	if got := w.repeat(command); got != "tested changed" {
		t.Errorf("the controller says %q, want that of the job with the changed runtime, from\n%s", got, command)
	}
	if got := w.repeat(clones.Before("/modules/controller@v1.0.0", "go env GOWORK")); got != "" {
		t.Errorf("a released controller got the workspace %s", got)
	}
}

func TestCommandRunsInTheJobsFolder(t *testing.T) {
	w := newWorld(t)
	upstream := w.repository("org/scenarios")
	w.commit(upstream, "test/a.yaml", "scenario")
	dir := w.clone(upstream, "github.com/org/scenarios", "main")
	t.Chdir(dir)
	clones := checkouts(t, jobSpec{ExtraRefs: []refs{{Org: "org", Repo: "scenarios", BaseRef: "main"}}})
	// The controller is a released one, but --scenarios and --exec still need the checkout.
	command := clones.Before("/modules/controller@v1.0.0", "cat test/a.yaml "+clones.Rebase(filepath.Join(dir, "test/a.yaml")))
	if got := w.repeat(command); got != "scenarioscenario" {
		t.Errorf("read %q, from\n%s", got, command)
	}
}

func TestSubmodulesAreCheckedOut(t *testing.T) {
	w := newWorld(t)
	library, upstream := w.repository("org/library"), w.repository("org/controller")
	w.commit(library, "file", "from the submodule")
	w.git(upstream, "submodule", "-q", "add", library, "library")
	dir := w.clone(upstream, "github.com/org/controller", w.commit(upstream, "file", ""))
	clones := checkouts(t, jobSpec{ExtraRefs: []refs{{Org: "org", Repo: "controller", BaseRef: "main"}}})
	if got := w.repeat(clones.Before(dir, "cat controller/library/file")); got != "from the submodule" {
		t.Errorf("read %q", got)
	}
}

func TestOddCharactersStayText(t *testing.T) {
	w := newWorld(t)
	const name, branch = "-it's a $(echo repo); `echo and` \"more\" *", "fix/$(echo);'&#"
	upstream := w.repository("org/" + name)
	w.git(upstream, "branch", branch, w.propose(upstream, "file", "on the branch"))
	change := pull{1, w.propose(upstream, "other", "proposed")}
	dir := w.clone(upstream, "example.test/"+name, branch, change)
	t.Setenv("GOWORK", filepath.Join(w.gopath, "go.work"))
	w.run(w.gopath, "go", "work", "init", dir)
	t.Chdir(dir)
	clones := checkouts(t, jobSpec{Refs: &refs{
		Org: "org", Repo: name, CloneURI: "file://" + upstream, PathAlias: "example.test/" + name, BaseRef: branch, Pulls: []pull{change},
	}})
	command := clones.Before(dir, "test -f ../go.work && "+showTree(clones, dir))
	if got, want := w.repeat(command), w.tree(dir); got != want {
		t.Errorf("the tree is %s, want %s, from\n%s", got, want, command)
	}
}
