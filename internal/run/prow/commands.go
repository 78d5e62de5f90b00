package prow

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/mod/modfile"
)

// Before puts in front of command the commands that check out the same revisions in a new folder.
// If the controller was built in a Go workspace, they make that too.
func (c Clones) Before(controllerDir, command string) string {
	if len(c) == 0 {
		return command
	}
	var commands [][]string
	for _, checkout := range c {
		commands = append(commands, checkout.commands()...)
	}
	// A workspace has no say in the build of a released module.
	if _, ok := c.locate(controllerDir); ok {
		if modules := c.workspace(); len(modules) > 0 {
			commands = append(commands, append([]string{"go", "work", "init"}, modules...))
		}
	}
	if dir := c.workdir(); dir != "." {
		commands = append(commands, []string{"cd", "./" + dir})
	}
	steps := []string{`cd "$(mktemp -d)"`}
	for _, words := range commands {
		steps = append(steps, shellescape.QuoteCommand(words))
	}
	return strings.Join(append(steps, command), " && ")
}

// commands give the tree that Prow's clonerefs gave.
func (c Checkout) commands() [][]string {
	commands := [][]string{{"git", "clone", "-q", "--", cmp.Or(c.CloneURI, c.link()), c.folder}}
	git := func(args ...string) {
		commands = append(commands, slices.Concat([]string{"git", "-C", c.folder}, args))
	}
	// By commit where there is one, since a force-push may have left it on no branch.
	fetch := func(revision string) { git("fetch", "-q", "--", "origin", revision) }

	fetch(c.base())
	git("checkout", "-q", "FETCH_HEAD")
	for _, p := range c.Pulls {
		fetch(cmp.Or(p.SHA, p.Ref, fmt.Sprintf("pull/%d/head", p.Number)))
		git("-c", "user.name=ackdrift", "-c", "user.email=ackdrift@localhost", "merge", "-q", "--no-ff", "--no-edit", "--no-gpg-sign", "FETCH_HEAD")
	}
	if _, err := os.Stat(filepath.Join(c.dir, ".gitmodules")); err == nil && !c.SkipSubmodules {
		git("submodule", "-q", "update", "--init", "--recursive")
	}
	return commands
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

// workspace returns the modules that $GOWORK takes from the checkouts. Not every checkout is one of them.
func (c Clones) workspace() []string {
	path := os.Getenv("GOWORK")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	work, err := modfile.ParseWork(path, text, nil)
	if err != nil {
		return nil
	}
	var modules []string
	for _, use := range work.Use {
		dir := use.Path
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(path), dir)
		}
		if moved, ok := c.locate(dir); ok {
			modules = append(modules, "./"+moved)
		}
	}
	return modules
}
