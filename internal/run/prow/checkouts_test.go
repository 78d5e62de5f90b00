package prow_test

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/run/prow"
)

func TestRebaseFindsClonesWhereProwPutsThem(t *testing.T) {
	t.Setenv("GOPATH", "/home/prow/go")
	clones := checkouts(t, jobSpec{
		Refs: &refs{Org: "org", Repo: "plain"},
		ExtraRefs: []refs{
			{Org: "org", Repo: "linked", RepoLink: "https://git.example.test/team/linked"},
			{Org: "org", Repo: "aliased", RepoLink: "https://github.com/org/aliased", PathAlias: "example.test/alias"},
			{Org: "fork", Repo: "plain"},
		},
	})
	const src = "/home/prow/go/src/"
	for path, want := range map[string]string{
		src + "github.com/org/plain":             "./plain",
		src + "github.com/org/plain/test/a.yaml": "./plain/test/a.yaml",
		src + "git.example.test/team/linked":     "./linked",
		src + "example.test/alias":               "./aliased",
		src + "github.com/fork/plain":            "./fork-plain",
		src + "github.com/org/aliased":           src + "github.com/org/aliased",
		src + "github.com/org/plainer":           src + "github.com/org/plainer",
	} {
		if got := clones.Rebase(path); got != want {
			t.Errorf("Rebase(%s) = %s, want %s", path, got, want)
		}
	}
}

func TestWithoutClonesNothingChanges(t *testing.T) {
	for _, spec := range []string{"", "not JSON", `{"type":"periodic","job":"nightly"}`} {
		t.Setenv("JOB_SPEC", spec)
		clones := prow.Checkouts()
		if path, command := clones.Rebase("/src/c"), clones.Before("/src/c", "tester"); path != "/src/c" || command != "tester" {
			t.Errorf("with JOB_SPEC=%s, the path is %q and the command %q", spec, path, command)
		}
	}
}
