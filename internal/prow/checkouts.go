// Package prow reads what Prow tells a job, so that a person can check out the same code elsewhere.
package prow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// ref is one repository in $JOB_SPEC.
type ref struct {
	Org, Repo string
	BaseRef   string `json:"base_ref"`
	BaseSHA   string `json:"base_sha"`
	CloneURI  string `json:"clone_uri"`
	PathAlias string `json:"path_alias"`
	Pulls     []struct {
		Number int
		SHA    string
	}
}

// Checkout is a repository that Prow cloned for the job.
type Checkout struct {
	ref
	dir string
}

// Clones are a job's checkouts. Outside Prow there are none, and its methods change nothing.
type Clones []Checkout

// Checkouts reads $JOB_SPEC. Prow clones each repository to $GOPATH/src.
func Checkouts() Clones {
	var spec struct {
		Refs      *ref
		ExtraRefs []ref `json:"extra_refs"`
	}
	if json.Unmarshal([]byte(os.Getenv("JOB_SPEC")), &spec) != nil {
		return nil
	}
	if spec.Refs != nil {
		spec.ExtraRefs = append(spec.ExtraRefs, *spec.Refs)
	}
	var clones Clones
	for _, r := range spec.ExtraRefs {
		clones = append(clones, Checkout{r, filepath.Join(os.Getenv("GOPATH"), "src", cmp.Or(r.PathAlias, "github.com/"+r.Org+"/"+r.Repo))})
	}
	return clones
}

// Rebase turns a path inside a checkout into one that holds after Before's commands.
func (c Clones) Rebase(path string) string {
	for _, checkout := range c {
		if rest, err := filepath.Rel(checkout.dir, path); err == nil && filepath.IsLocal(rest) {
			return "./" + filepath.Join(checkout.Repo, rest)
		}
	}
	return path
}

// Before puts in front of command the commands that check out the same revisions in a new folder.
// If the controller was built in a Go workspace, they make that too.
func (c Clones) Before(controllerDir, command string) string {
	if controllerDir == "" || c.Rebase(controllerDir) == controllerDir {
		return command
	}
	steps := []string{`cd "$(mktemp -d)"`}
	git := func(repo string, args ...string) {
		steps = append(steps, shellescape.QuoteCommand(slices.Concat([]string{"git", "-C", repo}, args)))
	}
	var modules []string
	for _, checkout := range c {
		steps = append(steps, shellescape.QuoteCommand([]string{"git", "clone", "-q", "--",
			cmp.Or(checkout.CloneURI, "https://github.com/"+checkout.Org+"/"+checkout.Repo), checkout.Repo}))
		git(checkout.Repo, "checkout", "-q", checkout.base())
		for _, pull := range checkout.Pulls {
			git(checkout.Repo, "fetch", "-q", "origin", fmt.Sprintf("pull/%d/head", pull.Number), pull.SHA)
			git(checkout.Repo, "-c", "user.name=ackdrift", "-c", "user.email=ackdrift@localhost", "merge", "-q", "--no-edit", pull.SHA)
		}
		modules = append(modules, "./"+checkout.Repo)
	}
	if workspace := os.Getenv("GOWORK"); workspace != "" && workspace != "off" {
		steps = append(steps, "go work init "+shellescape.QuoteCommand(modules))
	}
	return strings.Join(append(steps, command), " && ")
}

// base is the commit under the pull requests. A job's extra repositories name only a branch, which moves.
func (c Checkout) base() string {
	if c.BaseSHA == "" && len(c.Pulls) == 0 {
		return cmp.Or(head(c.dir), c.BaseRef)
	}
	return cmp.Or(c.BaseSHA, c.BaseRef)
}

func head(dir string) string {
	out, _ := exec.Command("git", "-C", dir, "rev-parse", "--verify", "--quiet", "HEAD").Output()
	return strings.TrimSpace(string(out))
}
