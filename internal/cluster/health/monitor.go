// Package health notices that the controller, or a program that the run depends on, has failed, and says
// what went wrong in that program's own words, or the kubelet's.
//
// A Monitor watches the controller's Deployment and pods, and saves their logs. A Heartbeat probes programs
// that could hang without ending. A Logbook keeps the few lines of a log that a diagnosis quotes.
package health

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/cluster/podlogs"
	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	// LogDir is the folder of the controller's logs, inside the artifacts folder.
	LogDir = "controller_logs"
	// lastWordsTimeout is how long a diagnosis waits for the end of a dead container's log.
	lastWordsTimeout = 1500 * time.Millisecond
)

// Config says what to watch.
type Config struct {
	Client          kubernetes.Interface
	Namespace, Name string
	// Selector picks the Deployment's pods.
	Selector  string
	Artifacts string
	Redact    func([]byte) []byte
	Logbook   *Logbook
	// Fail is told of the first problem only: later ones follow from it.
	Fail func(*report.Diagnosis)
}

// Monitor watches one Deployment, and saves the logs of its pods.
type Monitor struct {
	Config
	logs        *podlogs.Collector
	pods        *kube.Watch[*corev1.Pod]
	deployments *kube.Watch[*appsv1.Deployment]
	stop        context.CancelFunc
	running     sync.WaitGroup

	mu         sync.Mutex
	created    *appsv1.Deployment
	generation int64
	firstPod   *corev1.Pod
	failed     bool
	// replacing says that the problem will bring a new pod, whose log is worth having.
	replacing bool
}

// Watch starts before the Deployment exists, so that it misses nothing.
func Watch(ctx context.Context, config Config) (_ *Monitor, err error) {
	m := &Monitor{Config: config}
	m.logs = podlogs.New(m.Client.CoreV1(), podlogs.Options{
		Dir: filepath.Join(m.Artifacts, LogDir), Redact: m.Redact,
		OnLine: func(file string, line []byte) { m.Logbook.Line(relative(file), line) },
	})
	m.deployments, err = kube.Start(ctx, m.Client.AppsV1().Deployments(m.Namespace), &appsv1.Deployment{}, kube.Options[*appsv1.Deployment]{
		What: "the controller's Deployment", FieldSelector: "metadata.name=" + m.Name, Fill: kube.FillTimeout, OnChange: m.onDeployment})
	if err == nil {
		m.pods, err = kube.Start(ctx, m.Client.CoreV1().Pods(m.Namespace), &corev1.Pod{}, kube.Options[*corev1.Pod]{
			What: "the controller's pods", LabelSelector: m.Selector, Fill: kube.FillTimeout, OnChange: m.onPod})
		if err != nil {
			m.deployments.Stop()
		}
	}
	if err != nil {
		return nil, errors.Join(err, m.logs.Close(ctx))
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	m.stop = stop
	m.running.Go(func() { wait.Until(m.recheck, time.Second, life.Done()) })
	return m, nil
}

func relative(file string) string {
	return path.Join(LogDir, filepath.Base(filepath.Dir(file)), filepath.Base(file))
}

func (m *Monitor) onDeployment(d *appsv1.Deployment, deleted bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.created == nil {
		m.created = d
	}
	m.generation = max(m.generation, d.Generation)
	if deleted {
		d = nil
	}
	diagnosis := examineDeployment(m.created, d)
	if diagnosis == nil || m.failed {
		return
	}
	templateChanged := slices.ContainsFunc(diagnosis.Quotes, func(q string) bool { return strings.HasPrefix(q, "spec.template.") })
	m.failed = true
	m.replacing = d != nil && m.firstPod != nil && templateChanged
	_, diagnosis.Log = m.Logbook.Errors()
	m.running.Go(func() { m.Fail(diagnosis) })
}

func (m *Monitor) onPod(pod *corev1.Pod, deleted bool) {
	if deleted {
		m.logs.Gone(pod)
	} else {
		m.logs.Observe(pod)
	}
	m.examine(pod, deleted)
}

func (m *Monitor) examine(pod *corev1.Pod, deleted bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.firstPod == nil {
		m.firstPod = pod
	}
	p := examine(pod, time.Now())
	if deleted {
		p = removed(pod)
	}
	if p == nil || m.failed {
		return
	}
	m.failed, m.replacing = true, deleted || pod.DeletionTimestamp != nil
	m.running.Go(func() { m.Fail(m.diagnose(pod, p)) })
}

// diagnose quotes the end of the log of a container that has ended, and the kubelet's own message.
func (m *Monitor) diagnose(pod *corev1.Pod, p *problem) *report.Diagnosis {
	diagnosis := &report.Diagnosis{Summary: p.summary}
	_, diagnosis.Log = m.Logbook.Errors()
	if p.container != "" {
		ctx, cancel := context.WithTimeout(context.Background(), lastWordsTimeout)
		defer cancel()
		instance, _ := m.logs.Await(ctx, pod.Name, p.container, p.restart) // A log that has not ended is still worth quoting.
		if instance.Path != "" {
			diagnosis.Log = relative(instance.Path)
			diagnosis.Quotes = m.Logbook.LastWords(diagnosis.Log)
		}
	}
	if p.kubelet != "" {
		diagnosis.Quotes = append(diagnosis.Quotes, clip([]byte(p.kubelet)))
	}
	return diagnosis
}

// recheck notices a grace period running out, which no event announces.
func (m *Monitor) recheck() {
	for _, pod := range m.pods.List() {
		m.examine(pod, false)
	}
}

// AwaitStarted returns when a pod's container has started. An error says how far the pods got.
func (m *Monitor) AwaitStarted(ctx context.Context) error { return m.await(ctx, started) }

// AwaitReady is AwaitStarted for readiness.
func (m *Monitor) AwaitReady(ctx context.Context) error { return m.await(ctx, ready) }

func (m *Monitor) await(ctx context.Context, done func(*corev1.Pod) bool) error {
	pods, err := m.pods.Await(ctx, func(pods []*corev1.Pod) bool { return slices.ContainsFunc(pods, done) })
	switch {
	case err == nil:
		return nil
	case len(pods) == 0:
		return fmt.Errorf("%w; it has no pod", err)
	}
	return fmt.Errorf("%w; %s", err, describe(pods[0]))
}

// ReadyPod returns a pod that is ready, or nil.
func (m *Monitor) ReadyPod() *corev1.Pod {
	pods := m.pods.List()
	if i := slices.IndexFunc(pods, ready); i >= 0 {
		return pods[i]
	}
	return nil
}

// Generation is the highest that the Deployment has had.
func (m *Monitor) Generation() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.generation
}

// Instances lists the containers' logs so far.
func (m *Monitor) Instances() []report.Instance {
	var all []report.Instance
	for _, instance := range m.logs.Instances() {
		instance.Path = relative(instance.Path)
		all = append(all, instance)
	}
	return all
}

// Close examines the Deployment and its pods once more, without the caches, and catches up with the logs until ctx ends.
func (m *Monitor) Close(ctx context.Context) error {
	m.examineLive(ctx)
	m.mu.Lock()
	replacing, first := m.replacing, m.firstPod
	m.mu.Unlock()
	if replacing {
		_ = m.await(ctx, func(pod *corev1.Pod) bool {
			return pod.UID != first.UID && (ready(pod) || examine(pod, time.Now()) != nil)
		})
	}
	m.stop()
	m.deployments.Stop()
	m.pods.Stop()
	m.running.Wait()
	return m.logs.Close(ctx)
}

func (m *Monitor) examineLive(ctx context.Context) {
	m.mu.Lock()
	created, first := m.created, m.firstPod
	m.mu.Unlock()
	if live, err := m.Client.AppsV1().Deployments(m.Namespace).Get(ctx, m.Name, metav1.GetOptions{}); err == nil {
		m.onDeployment(live, false)
	} else if created != nil && apierrors.IsNotFound(err) {
		m.onDeployment(created, true)
	}
	if live, err := m.Client.CoreV1().Pods(m.Namespace).List(ctx, metav1.ListOptions{LabelSelector: m.Selector}); err == nil {
		for i := range live.Items {
			m.examine(&live.Items[i], false)
		}
		if first != nil && !slices.ContainsFunc(live.Items, func(pod corev1.Pod) bool { return pod.UID == first.UID }) {
			m.examine(first, true)
		}
	}
}
