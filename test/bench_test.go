package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// figures holds a benchmark's samples by unit.
type figures map[string][]float64

func (f figures) add(unit string, value float64) { f[unit] = append(f[unit], value) }

func (f figures) median(unit string) float64 {
	return slices.Sorted(slices.Values(f[unit]))[len(f[unit])/2]
}

// measure reports the median of each figure.
func measure(b *testing.B, once func(*sandbox, figures)) {
	f := figures{}
	for b.Loop() {
		once(newSandbox(b), f)
	}
	b.ReportMetric(0, "ns/op")
	for unit := range f {
		b.ReportMetric(f.median(unit), unit)
	}
}

func seconds(do func()) float64 {
	start := time.Now()
	do()
	return time.Since(start).Seconds()
}

// startBuilt starts the binary that users get, from `make build`.
func (s *sandbox) startBuilt(args ...string) *process {
	binary, err := filepath.Abs("../bin/" + options.Program)
	s.must(err)
	return s.command(binary, args...)
}

func phaseSeconds(r *report.Report, name string) float64 {
	return r.Phases[slices.IndexFunc(r.Phases, func(p report.Phase) bool { return p.Name == name })].Seconds
}

// peakMiB follows the process to its end. The kernel's own total would count its children too.
func (p *process) peakMiB() float64 {
	var peakKiB float64
	p.Eventually(func() <-chan struct{} {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
		if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
			_, _ = fmt.Sscan(rest, &peakKiB)
		}
		return p.ended
	}).Should(BeClosed())
	return peakKiB / 1024
}

func BenchmarkSelected(b *testing.B) {
	for _, name := range []string{"listener/weights", "traffic"} {
		b.Run(name, func(b *testing.B) {
			measure(b, func(s *sandbox, f figures) {
				s.startBuilt("--cluster=local", "--focus-regex=^"+name+"/").exits(0)
				f.add("specs-s", phaseSeconds(s.report(), "specs"))
			})
		})
	}
}

// releasedSpecs selects the 300 specs of the first release, so that the figures of all releases can be compared.
func (s *sandbox) releasedSpecs() string {
	return "--focus-regex=^(" + strings.Join(s.releasedIDs(firstRelease), "|") + ")$"
}

func BenchmarkLocal(b *testing.B) {
	run := func(name string, selection func(*sandbox) string) {
		b.Run(name, func(b *testing.B) {
			measure(b, func(s *sandbox, f figures) {
				bare := seconds(func() { s.startBuilt("--cluster=local", "--exec=true").exits(0) })
				s.measureWhole(f, bare, "--cluster=local", selection(s))
			})
		})
	}
	run("released", (*sandbox).releasedSpecs)
	run("default", func(*sandbox) string { return "--focus-regex=" })
}

func (s *sandbox) measureWhole(f figures, bare float64, args ...string) {
	whole := seconds(func() {
		p := s.startBuilt(args...)
		f.add("peak-MiB", p.peakMiB())
		p.exits(0)
	})
	f.add("run-s", whole)
	f.add("specs-s", phaseSeconds(s.report(), "specs"))
	f.add("bare-s", bare)
	f.add("run/bare", whole/bare)
	resources := map[string]bool{}
	for _, call := range s.journal() {
		resources[call.Resource] = true
	}
	delete(resources, "")
	f.add("resources", float64(len(resources)))
}

// BenchmarkMemory runs ten copies of each of the first release's scenarios.
func BenchmarkMemory(b *testing.B) {
	measure(b, func(s *sandbox, f figures) {
		for i, file := range s.glob(s.released(firstRelease, "scenarios"), "*", "*.yaml") {
			for n := range 10 {
				s.write(fmt.Sprintf("many/%d-%d.yaml", i, n), strings.Replace(s.read(file), "\nname: ", fmt.Sprintf("\nname: copy-%d/", n), 1))
			}
		}
		p := s.startBuilt("--cluster=local", "--scenarios=many")
		p.SetDefaultEventuallyTimeout(5 * patience)
		f.add("peak-MiB", p.peakMiB())
		p.exits(1) // The known defects do not name the copies.
		s.Expect(s.report().Diagnoses).To(BeEmpty())
		f.add("specs", float64(len(s.report().Specs)))
	})
}

func BenchmarkCrash(b *testing.B) {
	measure(b, func(s *sandbox, f figures) { s.measureCrash(f, "--cluster=local") })
}

// measureCrash counts from the time in the controller's last line.
func (s *sandbox) measureCrash(f figures, args ...string) {
	p := s.startBuilt(append(args, "--feature-gates=NoSuchGate=true")...)
	p.await("the diagnosis", func() bool { return strings.Contains(p.output(), "error: the controller crashed") })
	diagnosed := time.Now()
	p.exits(3)
	exited := time.Now()
	var line struct{ TS time.Time }
	s.must(json.Unmarshal([]byte(s.report().Diagnoses[0].Quotes[0]), &line))
	f.add("diagnosis-s", diagnosed.Sub(line.TS).Seconds())
	f.add("exit-s", exited.Sub(line.TS).Seconds())
}

func BenchmarkTenTimesTheScenarios(b *testing.B) {
	r := newRig(b, gates.Gates{gates.IgnoreFieldDrift: true})
	scenario := r.read("../suites/elbv2/listener/weights.yaml")
	copies := func(n int) float64 {
		for i := range n {
			r.write(fmt.Sprintf("%d/%d.yaml", n, i), strings.Replace(scenario, "listener/weights", fmt.Sprint("copy/", i), 1))
		}
		return seconds(func() {
			r.Expect(r.run(nil, "^copy/", filepath.Join(r.work, fmt.Sprint(n)))).To(HaveEach(HaveField("Outcome", report.Passed)))
		})
	}
	watches := func() (n float64) {
		for _, count := range r.watches() {
			n += float64(count)
		}
		return n
	}
	copies(1) // the first requests for a kind are slow
	measure(b, func(_ *sandbox, f figures) {
		few, before := copies(4), watches()
		many := copies(40)
		f.add("4-s", few)
		f.add("40-s", many)
		f.add("40/4", many/few)
		f.add("more-watches", watches()-before)
	})
}

func BenchmarkGibibyteOfLogs(b *testing.B) {
	measure(b, func(s *sandbox, f figures) {
		p := s.startBuilt("--cluster=local", "--exec=touch started; until [ -e go-on ]; do sleep 0.05; done")
		p.await("its command", func() bool { _, err := os.Stat(filepath.Join(s.work, "started")); return err == nil })
		// Straight into the controller's own standard output.
		out, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", s.child("controller")), os.O_WRONLY, 0)
		s.must(err)
		defer out.Close()
		for written, n := 0, 0; written < 1<<30; n++ {
			line := fmt.Appendf(nil, `{"level":"info","kind":"Listener","name":"n%d","msg":"%s"}`+"\n", n, bytes.Repeat([]byte("x"), 1000))
			if _, err := out.Write(line); err != nil {
				b.Fatal(err)
			}
			written += len(line)
		}
		s.write("go-on", "")
		f.add("peak-MiB", p.peakMiB())
		p.exits(0)
		info, err := os.Stat(filepath.Join(s.artifacts, localLog))
		s.must(err)
		f.add("log-MiB", float64(info.Size())/(1<<20))
		s.must(os.Remove(filepath.Join(s.artifacts, localLog)))
	})
}

// BenchmarkFirstRun empties every cache, so it needs the network, and runs once whatever -benchtime says.
func BenchmarkFirstRun(b *testing.B) {
	var once sync.Once
	measure(b, func(s *sandbox, f figures) {
		once.Do(func() {
			repo := s.snapshot("v0.0.0")
			s.setenv("KUBEBUILDER_ASSETS=", "ACKDRIFT_CACHE="+s.path("empty"), "GOCACHE="+s.path("go-build"), "GOMODCACHE="+s.path("modules"),
				"GOFLAGS=-modcacherw", "MAMBA_ROOT_PREFIX="+s.path("mamba"), "CONDA_PKGS_DIRS="+s.path("mamba", "pkgs"))
			p := s.command("make", "-C", repo, "run")
			f.add("make-run-s", seconds(func() { p.exits(0) }))
			b.Log(p.output())
		})
	})
}
