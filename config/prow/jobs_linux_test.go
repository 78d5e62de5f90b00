package prow

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/run/options"
)

const (
	// The entrypoint's deadlines for Docker and SSM, and a little for the rest.
	setUp = 3 * time.Minute
	// The sum of the deadlines in the tester's teardown.go, and the entrypoint's for stopping Docker.
	tearDown = 17 * time.Minute
	// ACK's own kind jobs use this image.
	ackNodeImage = "kindest/node:v1.30.0"
)

// played is what a job asked of the tester.
type played struct {
	*pod
	// sweep is nil if there was none.
	sweep, run *options.Options
}

// play runs a job's own command among clones that lie where Prow puts them, and parses what reaches the tester.
func play(t *testing.T, j *job, repository string) played {
	p, container := newPod(t), j.Spec.Containers[0]
	refs := j.ExtraRefs
	if org, repo, ok := strings.Cut(repository, "/"); ok {
		refs = slices.Insert(slices.Clone(refs), 0, ref{Org: org, Repo: repo, PathAlias: j.PathAlias})
	}
	for i, r := range refs {
		dir := "src/" + cmp.Or(r.PathAlias, "github.com/"+r.Org+"/"+r.Repo)
		p.write(dir+"/go.mod", "module "+r.Repo+"\n\ngo 1.21\n")
		if i == max(0, slices.IndexFunc(refs, func(r ref) bool { return r.WorkDir })) {
			p.workdir = filepath.Join(p.dir, dir)
		}
	}
	p.env = append(p.env, podIdentity)
	t.Setenv("FEATURE_GATES", "")
	for _, env := range container.Env {
		p.env = append(p.env, env.Name+"="+env.Value)
		t.Setenv(env.Name, env.Value)
	}
	p.fake(tester, `
		IFS=$'\t'; event "tester $*"
		for arg; do [[ $arg != --controller=* ]] || event "modules $(go -C "${arg#*=}" list -m | sort | xargs)"; done`)
	if !slices.Equal(container.Command, []string{"ackdrift-entrypoint"}) {
		t.Fatalf("the command is %q", container.Command)
	}
	p.start(container.Args...)
	p.end(options.ExitPassed)

	result := played{pod: p}
	for _, line := range p.lines {
		if args, ok := strings.CutPrefix(line, "tester "); ok {
			opts, err := options.Parse(strings.Split(args, "\t"))
			if err != nil {
				t.Fatalf("the tester refuses %q: %v", args, err)
			}
			result.sweep, result.run = result.run, opts
		}
	}
	if result.run == nil || result.run.Sweep || result.sweep != nil && !result.sweep.Sweep {
		t.Fatalf("want a run, after a sweep if any:\n%s", p)
	}
	return result
}

func TestJobsRunWhatTheyAreFor(t *testing.T) {
	want := map[string]struct {
		repository, modules string
		account             bool
	}{
		"elbv2-drift":          {controllerRepo, "elbv2-controller", false},
		"elbv2-drift-account":  {controllerRepo, "elbv2-controller", true},
		"iam-drift":            {"aws-controllers-k8s/iam-controller", "iam-controller", false},
		"runtime-elbv2-drift":  {runtimeRepo, "elbv2-controller", false},
		"runtime-iam-drift":    {runtimeRepo, "iam-controller", false},
		"elbv2-drift-periodic": {"", "elbv2-controller", false},
	}
	c := load[config](t, "jobs.yaml")
	if len(c.jobs()) != len(want) {
		t.Fatalf("there are %d jobs, want %d", len(c.jobs()), len(want))
	}
	repositories := map[string]string{}
	for repository, presubmits := range c.Presubmits {
		for _, p := range presubmits {
			repositories[p.Name] = repository
			if byItself := p.AlwaysRun || p.RunIfChanged != ""; byItself == want[p.Name].account || p.Optional == byItself {
				t.Errorf("%s: a job on the account must be optional and on request, and any other neither", p.Name)
			}
		}
	}
	for _, j := range c.jobs() {
		t.Run(j.Name, func(t *testing.T) {
			want := want[j.Name]
			if repositories[j.Name] != want.repository {
				t.Fatalf("it is a job of %q, want %q", repositories[j.Name], want.repository)
			}
			got := play(t, j, want.repository)
			if got.run.Cluster != "kind" || got.run.Account() != want.account {
				t.Errorf("it runs on %s with the %s", got.run.Cluster, got.run.AWS)
			}
			if !strings.Contains(read(t, "Dockerfile"), "\nCOPY config/prow/kind.yaml "+got.run.KindConfig+"\n") || got.run.NodeImage != ackNodeImage {
				t.Errorf("its cluster is made from %q and %q", got.run.KindConfig, got.run.NodeImage)
			}
			if dir := filepath.Join(got.workdir, got.run.Controller); filepath.Base(dir) != want.modules {
				t.Errorf("the controller is %s", dir)
			}
			if (got.run.Runtime == ".") != (want.repository == runtimeRepo) {
				t.Errorf("its --runtime is %q", got.run.Runtime)
			}
			if modules := got.await("modules "); modules != want.modules {
				t.Errorf("the controller is built from the checkouts of %q, want %q", modules, want.modules)
			}
			if swept, asked := got.sweep != nil, got.index("aws ") >= 0; swept != want.account || asked != want.account {
				t.Errorf("swept: %t, asked for a role: %t, want both %t", swept, asked, want.account)
			}
			if want.account && os.Getenv("AWS_REGION") != "us-west-2" {
				t.Errorf("the region is %q", os.Getenv("AWS_REGION"))
			}
			checkBudget(t, j, got)
		})
	}
}

func checkBudget(t *testing.T, j *job, got played) {
	timeout, grace := j.Decoration.Timeout.Duration, j.Decoration.GracePeriod.Duration
	needed := setUp + got.run.Timeout + tearDown
	if got.sweep != nil {
		needed += got.sweep.Timeout
		if age := got.sweep.SweepMinAge; age <= timeout+grace {
			t.Errorf("the sweep takes from runs %s old, and this job can live for %s", age, timeout+grace)
		}
	}
	if timeout < needed {
		t.Errorf("Prow's timeout is %s, and the job can take %s", timeout, needed)
	}
	if grace < tearDown {
		t.Errorf("the grace period is %s, and teardown can take %s", grace, tearDown)
	}
}

func TestImageInstallsTheEntrypointAndWarmsItsCache(t *testing.T) {
	dockerfile := read(t, "Dockerfile")
	info, err := os.Stat("entrypoint")
	if err != nil || info.Mode()&0o100 == 0 || !strings.Contains(dockerfile, "\nCOPY config/prow/entrypoint /usr/local/bin/ackdrift-entrypoint\n") {
		t.Errorf("the image has no ackdrift-entrypoint that can be run (%v)", err)
	}
	_, rest, _ := strings.Cut(dockerfile, "\nRUN "+tester)
	args, _, _ := strings.Cut(rest, "\n")
	if opts, err := options.Parse(strings.Fields(args)); err != nil || !opts.Prepare || opts.Cluster != "kind" {
		t.Errorf("the image runs the tester with %q (%v), want it prepared for kind", args, err)
	}
}
