package run

import (
	"context"
	"io"
	"io/fs"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

func TestWhatARunDoesToEarlierScenarios(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	t.Setenv("ACKDRIFT_CACHE", t.TempDir())
	run := func(service string, do func(saved *savedScenarios, end func())) []string {
		opts, err := options.Parse([]string{"--cluster=local", "--artifacts=" + dir})
		g.Expect(err).NotTo(HaveOccurred())
		ctx, end := context.WithCancel(t.Context())
		defer end()
		redactor := environment.NewRedactor()
		env := environment.New(ctx, opts, console.New(io.Discard, false, redactor.String), redactor)
		defer env.Close()
		env.Target.Service.Name = service
		g.Expect(env.Open(func(context.Context) (string, error) { return "", nil })).To(Succeed())
		do(&savedScenarios{env: env}, end)
		files, _ := fs.Glob(os.DirFS(dir+"/scenarios"), "*/*")
		return files
	}
	learned := func(name string) learn.Field { return learn.Field{Scenario: name, File: []byte(name)} }
	run("iam", func(saved *savedScenarios, _ func()) {
		for _, name := range []string{"role/at-rest", "role/path", "role/tags", "user/tags"} {
			saved.add(learned(name))
		}
	})

	g.Expect(run("iam", func(saved *savedScenarios, end func()) {
		saved.add(learned("role/early"))
		saved.add(learn.Field{Scenario: "role/path"})
		end()
		saved.add(learned("role/late"))
		saved.add(learn.Field{Scenario: "role/tags"})
	})).To(ConsistOf("role/at-rest.yaml", "role/early.yaml", "role/tags.yaml", "user/tags.yaml"), "after a signal")

	g.Expect(run("iam", func(saved *savedScenarios, _ func()) {
		saved.add(learned("role/tags"))
		g.Expect(saved.finish([]string{"role"})).To(HaveLen(1))
	})).To(ConsistOf("role/tags.yaml", "user/tags.yaml"), "after a filtered run")

	g.Expect(run("sqs", func(saved *savedScenarios, _ func()) {
		saved.add(learned("queue/tags"))
		g.Expect(saved.finish([]string{"queue"})).To(HaveLen(1))
	})).To(ConsistOf("queue/tags.yaml"), "after a run of another service")
}
