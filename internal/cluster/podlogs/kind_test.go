//go:build kind

package podlogs

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"

	"github.com/ackdrift/ackdrift/internal/host/proc"
)

func TestOnKind(t *testing.T) {
	k := startKind(t)
	// They mostly wait, so t.Parallel, which runs only as many as there are cores, would be slow.
	var running sync.WaitGroup
	for name, test := range map[string]func(*testing.T){
		"crashing container":      k.testCrashingContainer,
		"crashing init container": k.testCrashingInitContainer,
		"deleted pod":             k.testDeletedPod,
		"rotation and long line":  k.testRotation,
		"cut stream":              k.testCutStream,
	} {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func (k *kindCluster) testCrashingContainer(t *testing.T) {
	k.checkCrashLoop(t, k.printerPod("crash", "crash"), "main")
}

func (k *kindCluster) testCrashingInitContainer(t *testing.T) {
	pod := k.printerPod("init", "crash")
	pod.Spec.InitContainers = slices.Clone(pod.Spec.Containers)
	pod.Spec.InitContainers[0].Name = "setup"
	k.checkCrashLoop(t, pod, "setup")
}

func (k *kindCluster) checkCrashLoop(t *testing.T, pod *corev1.Pod, container string) {
	w := k.watch(t, pod.Name)
	k.create(t, pod)
	seen := map[string]bool{}
	for restart := range int32(4) {
		lines := w.wholeLog(t, pod.Name, container, restart)
		if len(lines) != 2 || seen[lines[0]] {
			t.Errorf("instance %d has %q, want two lines of its own", restart, lines)
		}
		seen[lines[0]] = true
	}
}

func (k *kindCluster) testDeletedPod(t *testing.T) {
	w, pod := k.watch(t, "replaced"), k.printerPod("replaced", "tick")
	_, err := k.client.ReplicationControllers(metav1.NamespaceDefault).Create(t.Context(), &corev1.ReplicationController{
		ObjectMeta: pod.ObjectMeta,
		Spec:       corev1.ReplicationControllerSpec{Template: &corev1.PodTemplateSpec{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}},
	}, metav1.CreateOptions{})
	must(t, err)

	var deleted []string
	for _, which := range []string{"the first pod", "its replacement"} {
		var name string
		eventually(t, "lines from "+which, func() bool {
			for _, in := range w.Instances() {
				if in.Lines >= 50 && !slices.Contains(deleted, in.Pod) {
					name = in.Pod
				}
			}
			return name != ""
		})
		deleted = append(deleted, name)
		if n := count(k.deleteAndRead(t, w, name), "terminating"); n != 20 {
			t.Errorf("%s has %d of the 20 lines written during termination", which, n)
		}
	}
}

func (k *kindCluster) testRotation(t *testing.T) {
	w := k.watch(t, "flood")
	k.create(t, k.printerPod("flood", "flood"))
	w.awaitLines(t, 30<<10+2)
	eventually(t, "the kubelet to rotate the log", func() bool {
		out, _ := proc.Output(t.Context(), exec.Command(string(k.Engine), "exec", k.Name+"-control-plane",
			"sh", "-c", "ls /var/log/pods/default_flood_*/main"))
		return strings.Contains(out, "0.log.")
	})
	w.awaitLines(t, w.Instances()[0].Lines+50)

	lines := k.deleteAndRead(t, w, "flood")
	if n := count(lines, strings.Repeat("x", 1<<10)); n != 30<<10 {
		t.Errorf("got %d lines of 1 KiB, want %d", n, 30<<10)
	}
	if n := count(lines, strings.Repeat("y", 1<<20)); n != 1 {
		t.Errorf("got %d lines of 1 MiB, want 1", n)
	}
}

func (k *kindCluster) testCutStream(t *testing.T) {
	w := k.watch(t, "cut")
	k.create(t, k.printerPod("cut", "tick"))
	for cut := range int64(5) {
		w.awaitLines(t, 100*(cut+1))
		w.connections.CloseAll()
	}
	w.awaitLines(t, w.Instances()[0].Lines+100)
	k.deleteAndRead(t, w, "cut")
}

func (k *kindCluster) create(t *testing.T, pod *corev1.Pod) {
	t.Helper()
	_, err := k.pods().Create(t.Context(), pod, metav1.CreateOptions{})
	must(t, err)
}

func (k *kindCluster) deleteAndRead(t *testing.T, w *watched, pod string) []string {
	t.Helper()
	must(t, k.pods().Delete(t.Context(), pod, metav1.DeleteOptions{}))
	return w.wholeLog(t, pod, "main", 0)
}

// watched is a Collector that a watch feeds, with connections of its own that a test can cut.
type watched struct {
	*Collector
	connections *connrotation.Dialer
}

func (k *kindCluster) watch(t *testing.T, label string) *watched {
	w := &watched{connections: connrotation.NewDialer((&net.Dialer{}).DialContext)}
	config := rest.CopyConfig(k.config)
	config.Dial = w.connections.DialContext
	client, err := corev1client.NewForConfig(config)
	must(t, err)
	events, err := k.pods().Watch(t.Context(), metav1.ListOptions{LabelSelector: "test=" + label, ResourceVersion: "0"})
	must(t, err)

	w.Collector = New(client, Options{Dir: t.TempDir()})
	var feeding sync.WaitGroup
	feeding.Go(func() {
		for event := range events.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok && event.Type == watch.Deleted {
				w.Gone(pod)
			} else if ok {
				w.Observe(pod)
			}
		}
	})
	t.Cleanup(func() {
		events.Stop()
		feeding.Wait()
		ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
		defer cancel()
		must(t, w.Close(ctx))
	})
	return w
}

func (w *watched) awaitLines(t *testing.T, n int64) {
	t.Helper()
	eventually(t, fmt.Sprint(n, " lines"), func() bool {
		all := w.Instances()
		return len(all) > 0 && (all[0].Lines >= n || len(all[0].Gaps) > 0)
	})
}

// wholeLog checks that an instance's file runs from 1 to the end, and returns it without the numbers.
func (w *watched) wholeLog(t *testing.T, pod, container string, restart int32) []string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	in, err := w.Await(ctx, pod, container, restart)
	must(t, err)
	if len(in.Gaps) > 0 {
		t.Fatalf("%s has gaps: %q", in.Path, in.Gaps)
	}
	lines := readLines(t, in.Path)
	for i, l := range lines {
		var ok bool
		if lines[i], ok = strings.CutPrefix(l, fmt.Sprint(i+1, " ")); !ok {
			t.Fatalf("line %d of %s is %.60q", i+1, in.Path, l)
		}
	}
	if len(lines) == 0 || lines[len(lines)-1] != "end" {
		t.Fatalf("%s stops short, after %d lines", in.Path, len(lines))
	}
	return lines
}

func count(lines []string, text string) int {
	return len(lines) - len(slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return l == text }))
}
