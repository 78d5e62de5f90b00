// Package prow reads what Prow tells a job, so that a person can check out the same code elsewhere.
package prow

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ref is one repository in $JOB_SPEC.
type ref struct {
	Org, Repo      string
	RepoLink       string `json:"repo_link"`
	BaseRef        string `json:"base_ref"`
	BaseSHA        string `json:"base_sha"`
	CloneURI       string `json:"clone_uri"`
	PathAlias      string `json:"path_alias"`
	SkipSubmodules bool   `json:"skip_submodules"`
	Pulls          []pull
}

type pull struct {
	Number   int
	SHA, Ref string
}

func (r ref) link() string { return cmp.Or(r.RepoLink, "https://github.com/"+r.Org+"/"+r.Repo) }

// path is where Prow puts the repository, under $GOPATH/src.
func (r ref) path() string {
	parts := strings.Split(r.link(), "://")
	return cmp.Or(r.PathAlias, parts[len(parts)-1])
}

// Checkout is a repository that Prow cloned for the job.
type Checkout struct {
	ref
	// dir is Prow's clone, and folder the name of the one that Before makes.
	dir, folder string
}

// Clones are a job's checkouts. Outside Prow there are none, and its methods change nothing.
type Clones []Checkout

// Checkouts reads $JOB_SPEC. Prow sets $GOPATH to the volume that holds its clones.
func Checkouts() Clones {
	var spec struct {
		Refs      *ref
		ExtraRefs []ref `json:"extra_refs"`
	}
	if json.Unmarshal([]byte(os.Getenv("JOB_SPEC")), &spec) != nil {
		return nil
	}
	if spec.Refs != nil {
		spec.ExtraRefs = slices.Insert(spec.ExtraRefs, 0, *spec.Refs)
	}
	var clones Clones
	for _, r := range spec.ExtraRefs {
		folder := r.Repo
		for slices.ContainsFunc(clones, func(c Checkout) bool { return c.folder == folder }) {
			folder = r.Org + "-" + folder
		}
		clones = append(clones, Checkout{r, filepath.Join(os.Getenv("GOPATH"), "src", r.path()), folder})
	}
	return clones
}

// Rebase turns a path inside a checkout into one that holds after Before's commands.
func (c Clones) Rebase(path string) string {
	moved, ok := c.locate(path)
	if !ok {
		return path
	}
	relative, _ := filepath.Rel(c.workdir(), moved) // both are local, so it cannot fail
	if relative == "." || !filepath.IsLocal(relative) {
		return relative
	}
	return "./" + relative
}

// locate returns where path lies in the folder that Before makes, if it is inside a checkout.
func (c Clones) locate(path string) (moved string, ok bool) {
	for _, checkout := range c {
		if rest, err := filepath.Rel(checkout.dir, path); err == nil && filepath.IsLocal(rest) {
			return filepath.Join(checkout.folder, rest), true
		}
	}
	return "", false
}

// workdir is the job's working folder in the one that Before makes. An --exec command depends on it.
func (c Clones) workdir() string {
	dir, _ := os.Getwd()
	moved, _ := c.locate(dir)
	return cmp.Or(moved, ".")
}
