package health

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/ackdrift/ackdrift/internal/report"
)

// cluster is a fake one, for faults that a real one does not give on demand. It needs synctest's clock.
type cluster struct {
	*Monitor
	t         *testing.T
	client    *fake.Clientset
	diagnoses chan *report.Diagnosis
}

// watched starts a Monitor on a Deployment whose pod p has status s. Stale watches bring no events.
func watched(t *testing.T, s status, stale bool) *cluster {
	c := &cluster{t: t, client: fake.NewSimpleClientset(deployment(), livePod("p", s)), diagnoses: make(chan *report.Diagnosis, 10)}
	c.client.PrependReactor("get", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
		return action.GetSubresource() == "log", &runtime.Unknown{Raw: []byte("2000-01-01T00:00:00.000000001Z allocating\n")}, nil
	})
	if stale {
		c.client.PrependWatchReactor("*", func(clienttesting.Action) (bool, watch.Interface, error) { return true, watch.NewFake(), nil })
	}
	var err error
	c.Monitor, err = Watch(t.Context(), Config{
		Client: c.client, Namespace: "ack", Name: "d", Selector: "run=1", Artifacts: t.TempDir(), Logbook: &Logbook{},
		Fail: func(d *report.Diagnosis) { c.diagnoses <- d },
	})
	c.must(err)
	synctest.Wait()
	return c
}

func livePod(name string, s status) *corev1.Pod {
	pod := podWith(name, *s.DeepCopy())
	pod.UID = types.UID(name)
	for i := range pod.Status.ContainerStatuses {
		if s := &pod.Status.ContainerStatuses[i]; s.State.Waiting == nil {
			if s.ContainerID = "containerd://" + name; s.State.Terminated != nil {
				s.State.Terminated.ContainerID = s.ContainerID
			}
		}
	}
	return pod
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) setStatus(s status) {
	c.must(c.client.Tracker().Update(corev1.SchemeGroupVersion.WithResource("pods"), livePod("p", s), "ack"))
}

func (c *cluster) setEnv() {
	d := deployment()
	d.Generation, d.Spec.Template.Spec.Containers[0].Env[0].Value = 2, "A=false"
	c.must(c.client.Tracker().Update(appsv1.SchemeGroupVersion.WithResource("deployments"), d, "ack"))
}

func (c *cluster) deletePod() {
	c.must(c.client.CoreV1().Pods("ack").Delete(c.t.Context(), "p", metav1.DeleteOptions{}))
}

// next returns the next diagnosis, or nil if none comes in time.
func (c *cluster) next(within time.Duration) *report.Diagnosis {
	select {
	case d := <-c.diagnoses:
		return d
	case <-time.After(within):
		return nil
	}
}

func (c *cluster) close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	c.must(c.Close(ctx))
}

var healthy = status{
	Phase: corev1.PodRunning, ContainerStatuses: container("main", 0, running, state{}),
	Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
}

func TestMonitorReportsAnOOMKillAndNothingAfterIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := watched(t, healthy, false)
		c.must(c.AwaitReady(t.Context()))
		c.setStatus(mainIs(0, ended("OOMKilled", 137, "over the limit"), state{}))
		want := &report.Diagnosis{
			Summary: "the controller ran out of memory (OOMKilled): container main of pod p ended with exit code 137",
			Quotes:  []string{"allocating", "over the limit"}, Log: "controller_logs/p/main.0.log",
		}
		if diff := cmp.Diff(want, c.next(time.Minute)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		c.setEnv()
		c.close()
		if d := c.next(time.Minute); d != nil {
			t.Errorf("a second diagnosis: %v", d)
		}
		if text, err := os.ReadFile(filepath.Join(c.Artifacts, want.Log)); string(text) != "allocating\n" {
			t.Errorf("the log has %q, %v", text, err)
		}
		if all := c.Instances(); len(all) != 1 || all[0].Path != want.Log || c.Generation() != 2 {
			t.Errorf("the instances are %+v, at generation %d", all, c.Generation())
		}
	})
}

func TestMonitorNoticesTheEndOfTheSchedulingGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := watched(t, unschedulable(time.Now()), false)
		defer c.close()
		if d := c.next(schedulingGrace - time.Millisecond); d != nil {
			t.Errorf("within the grace: %v", d)
		}
		want := &report.Diagnosis{Summary: "the controller's pod p cannot be scheduled", Quotes: []string{"Unschedulable: 0/1 nodes are available"}}
		if diff := cmp.Diff(want, c.next(time.Minute)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestMonitorMissesNothingEvenIfItsWatchesDo(t *testing.T) {
	for _, tc := range []struct {
		name   string
		change func(*cluster)
		want   string
	}{
		{"nothing", func(*cluster) {}, ""},
		{"crash", func(c *cluster) { c.setStatus(mainIs(0, ended("Error", 2, ""), state{})) }, "the controller crashed"},
		{"set env", (*cluster).setEnv, "env[GATES].value changed"},
		{"pod deleted", (*cluster).deletePod, "pod p was deleted"},
		{"Deployment deleted", func(c *cluster) {
			c.must(c.client.AppsV1().Deployments("ack").Delete(c.t.Context(), "d", metav1.DeleteOptions{}))
		}, "Deployment ack/d was deleted"},
	} {
		for _, stale := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				c := watched(t, healthy, stale)
				tc.change(c)
				got := c.next(time.Minute)
				if c.close(); stale {
					got = c.next(time.Minute)
				}
				if (got == nil) != (tc.want == "") || got != nil && !strings.Contains(got.Error(), tc.want) {
					t.Errorf("%s, stale=%t: got %v; want %q", tc.name, stale, got, tc.want)
				}
			})
		}
	}
}

func TestCloseWaitsForTheReplacementsLog(t *testing.T) {
	for name, change := range map[string]func(*cluster){"set env": (*cluster).setEnv, "pod deleted": (*cluster).deletePod} {
		synctest.Test(t, func(t *testing.T) {
			c := watched(t, healthy, false)
			change(c)
			synctest.Wait()
			defer time.AfterFunc(10*time.Second, func() { _ = c.client.Tracker().Add(livePod("q", healthy)) }).Stop()
			c.close()
			if all := c.Instances(); len(all) != 2 || all[1].Path != "controller_logs/q/main.0.log" || all[1].Lines != 1 {
				t.Errorf("%s: the instances are %+v; want both pods'", name, all)
			}
		})
	}
}

func TestAwaitSaysHowFarThePodGot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := watched(t, status{Phase: corev1.PodPending, ContainerStatuses: container("main", 0, waiting("ContainerCreating", "mounting"), state{})}, false)
		defer c.close()
		late := errors.New("too late")
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, late)
		defer cancel()
		if err := c.AwaitStarted(ctx); !errors.Is(err, late) || err.Error() != "too late; pod p is Pending; main waits: ContainerCreating: mounting" {
			t.Errorf("AwaitStarted gives %v", err)
		}
		c.setStatus(mainIs(0, running, state{}))
		synctest.Wait()
		if started, ready := c.AwaitStarted(ctx), c.AwaitReady(ctx); started != nil || !errors.Is(ready, late) {
			t.Errorf("a pod that runs but is not ready gives %v and %v", started, ready)
		}
	})
}
