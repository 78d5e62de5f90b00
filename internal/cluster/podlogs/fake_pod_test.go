package podlogs

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// testingT is what testing and rapid have in common.
type testingT interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

func must(t testingT, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func readLines(t testingT, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	var lines []string
	for l := range strings.Lines(string(data)) {
		lines = append(lines, strings.TrimSuffix(l, "\n"))
	}
	return lines
}

// fakePod plays the life of container "c" in pod "p" to a Collector, in a synctest bubble.
type fakePod struct {
	fakeKubelet
	t       testingT
	c       *Collector
	version int
	current *fakeLog
	deaf    bool // the Collector is not told of changes, as when its informer lags
}

func newFakePod(t testingT, opts Options) *fakePod {
	p := &fakePod{t: t, fakeKubelet: fakeKubelet{changed: make(chan struct{}), logs: map[string]*fakeLog{}}}
	p.create()
	p.c = newCollector(t, p, opts)
	return p
}

func newCollector(t testingT, transport http.RoundTripper, opts Options) *Collector {
	dir, err := os.MkdirTemp("", "podlogs")
	must(t, err)
	if opts.Dir == "" {
		opts.Dir = dir
	}
	client, err := corev1client.NewForConfig(&rest.Config{Host: "http://cluster.invalid", Transport: transport, QPS: -1})
	must(t, err)
	c := New(client, opts)
	t.Cleanup(func() {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		_ = c.Close(ctx)
		must(t, os.RemoveAll(dir))
	})
	return c
}

func podWith(status corev1.ContainerStatus) *corev1.Pod {
	status.Name = "c"
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "p"},
		Status:     corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{status}},
	}
}

func (p *fakePod) create() {
	p.change(func() {
		p.pod = podWith(corev1.ContainerStatus{})
		p.pod.UID = types.UID(fmt.Sprint("uid-", p.version))
	})
}

func (p *fakePod) report(edit func(*corev1.ContainerStatus)) {
	p.change(func() {
		p.version++
		p.pod = p.pod.DeepCopy()
		p.pod.ResourceVersion = fmt.Sprint(p.version)
		edit(&p.pod.Status.ContainerStatuses[0])
	})
	if !p.deaf {
		p.c.Observe(p.pod)
	}
}

func statusTime() metav1.Time { return metav1.NewTime(time.Now().Truncate(time.Second)) }

// start runs a new instance, which has written lines by the time that it is reported.
func (p *fakePod) start(lines ...string) {
	p.current = &fakeLog{files: [][]chunk{nil}}
	p.print(lines...)
	p.report(func(s *corev1.ContainerStatus) {
		if s.State.Terminated != nil {
			s.LastTerminationState = s.State
		}
		if s.ContainerID != "" {
			s.RestartCount++
		}
		s.ContainerID = fmt.Sprint("containerd://", p.version)
		s.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: statusTime()}}
		p.logs[s.ContainerID] = p.current
	})
}

func (p *fakePod) exit() {
	p.report(func(s *corev1.ContainerStatus) {
		p.current.exited = true
		if last := s.LastTerminationState.Terminated; last != nil {
			delete(p.logs, last.ContainerID)
		}
		s.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			ContainerID: s.ContainerID, StartedAt: s.State.Running.StartedAt, FinishedAt: statusTime(),
		}}
	})
}

func (p *fakePod) backOff() {
	p.report(func(s *corev1.ContainerStatus) { s.State, s.LastTerminationState = waiting, s.State })
}

func (p *fakePod) remove() {
	last := p.pod
	p.change(func() { p.pod = nil })
	p.c.Gone(last)
}

func (p *fakePod) write(chunks ...chunk) {
	p.change(func() {
		file := &p.current.files[len(p.current.files)-1]
		*file = append(*file, chunks...)
	})
}

// print stamps each line later than the one before, without moving the clock.
func (p *fakePod) print(lines ...string) {
	for _, l := range lines {
		p.write(chunk{time.Now().Add(time.Duration(len(slices.Concat(p.current.files...)))), l + "\n"})
	}
}

func (p *fakePod) rotate() { p.change(func() { p.current.files = append(p.current.files, nil) }) }

// interrupt afflicts the follows that are open, once they have sent what there is.
func (p *fakePod) interrupt(kind faultKind) {
	synctest.Wait()
	p.change(func() {
		for _, r := range p.follows {
			r.fault = fault{kind: kind}
		}
	})
}

// afflict gives the next requests these faults, in order.
func (p *fakePod) afflict(faults ...fault) {
	p.change(func() { p.faultFor = func(bool) fault { return pop(&faults) } })
}

func (p *fakePod) outage() {
	p.change(func() { p.faultFor = func(bool) fault { return fault{kind: refused} } })
}

func pop(faults *[]fault) (first fault) {
	if len(*faults) > 0 {
		first, *faults = (*faults)[0], (*faults)[1:]
	}
	return first
}

// elapse moves the bubble's clock, and lets the Collector do all that is due.
func elapse(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (p *fakePod) close() {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	must(p.t, p.c.Close(ctx))
}

// gap stands for any marker in what saved returns.
const gap = "<gap>"

// saved waits for an instance's file, and checks that Lines and Gaps agree with it.
func (p *fakePod) saved(restart int32) []string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	defer cancel()
	in, err := p.c.Await(ctx, "p", "c", restart)
	must(p.t, err)
	lines := readLines(p.t, in.Path)
	var gaps []string
	for i, l := range lines {
		if reason, ok := strings.CutPrefix(l, "[ackdrift] "); ok {
			lines[i], gaps = gap, append(gaps, fmt.Sprintf("after line %d: %s", i-len(gaps), reason))
		}
	}
	if !slices.Equal(in.Gaps, gaps) || int(in.Lines) != len(lines)-len(gaps) {
		p.t.Fatalf("got %+v for a file of %d lines with the gaps %q", in, len(lines)-len(gaps), gaps)
	}
	return lines
}

func (p *fakePod) want(restart int32, lines ...string) {
	p.t.Helper()
	if diff := cmp.Diff(lines, p.saved(restart)); diff != "" {
		p.t.Fatalf("instance %d (-want +got):\n%.2000s\n%+v", restart, diff, p.c.Instances())
	}
}
