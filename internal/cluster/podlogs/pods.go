package podlogs

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// podState is what is known of one pod. Collector.mu guards it.
type podState struct {
	dir        string
	latest     *corev1.Pod
	gone       bool
	containers map[string][]*follower // indexed by restart count
}

// update starts a follower for each new instance in pod, and tells the others what became of theirs.
func (c *Collector) update(pod *corev1.Pod, gone bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	p := c.stateOf(pod)
	p.gone = p.gone || gone
	// The caller's informer can be behind what refresh has fetched.
	if order, err := resourceversion.CompareResourceVersion(pod.ResourceVersion, p.latest.ResourceVersion); err != nil || order >= 0 {
		p.latest = pod
	}
	for _, status := range statuses(p.latest) {
		for _, r := range runs(status) {
			c.track(p, status.Name, r)
		}
	}
	for _, all := range p.containers {
		for _, f := range all {
			if f.viewLocked().finishing() {
				f.finish()
			}
		}
	}
}

func (c *Collector) stateOf(pod *corev1.Pod) *podState {
	dir, namesakes := pod.Name, 0
	for _, p := range c.pods {
		if p.latest.Name != pod.Name {
			continue
		}
		if p.latest.UID == pod.UID {
			return p
		}
		namesakes++
		dir = fmt.Sprintf("%s_%d", pod.Name, namesakes+1) // no pod's name has an underscore
	}
	p := &podState{dir: filepath.Join(c.opts.Dir, dir), latest: pod, containers: map[string][]*follower{}}
	c.pods = append(c.pods, p)
	return p
}

func (c *Collector) track(p *podState, container string, r run) {
	all := p.containers[container]
	i := slices.IndexFunc(all, func(f *follower) bool { return f.id == r.id })
	if i < 0 {
		// Instances that came and went unseen get a file too, which says so.
		for n := int32(len(all)); n < r.restart; n++ {
			all = append(all, c.start(p, container, n, ""))
		}
		// A kubelet that has lost a container counts again from where it can, so r.restart may be taken.
		i = len(all)
		all = append(all, c.start(p, container, int32(i), r.id))
		p.containers[container] = all
	}
	all[i].file.setTimes(r.started, r.ended)
}

func (c *Collector) start(p *podState, container string, restart int32, id string) *follower {
	f := newFollower(c, p, container, id, &logFile{opts: c.opts, info: Instance{
		Pod: p.latest.Name, Container: container, Restart: restart,
		Path: filepath.Join(p.dir, fileName(container, restart)),
	}})
	c.followers = append(c.followers, f)
	c.running.Go(func() {
		err := f.run(c.ctx)
		c.mu.Lock()
		defer c.mu.Unlock()
		f.done, f.err = true, err
		c.broadcast()
	})
	return f
}

// refresh asks the API server for pod's status now, which the caller's informer may not have yet.
func (c *Collector) refresh(ctx context.Context, pod *corev1.Pod) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	fresh, err := c.client.Pods(pod.Namespace).Get(ctx, pod.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		c.Gone(pod)
	case err != nil:
		return err
	case fresh.UID != pod.UID:
		c.Gone(pod)
		return errNeighbour
	default:
		c.Observe(fresh)
	}
	return nil
}

// run is an instance as a container's status shows it.
type run struct {
	id             string
	restart        int32
	started, ended time.Time
	exited         bool
	previous       bool // how to ask the kubelet for its log
}

func statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses, pod.Status.EphemeralContainerStatuses)
}

// runs returns the instances whose logs the kubelet serves under this status, oldest first.
func runs(status corev1.ContainerStatus) []run {
	var all []run
	var current run
	if s := status.State.Running; s != nil {
		current = run{id: status.ContainerID, started: s.StartedAt.Time}
	} else if s := status.State.Terminated; s != nil {
		current = exited(s)
	}
	current.restart = status.RestartCount

	// A container that the kubelet lost track of is reported as terminated, with no id.
	if s := status.LastTerminationState.Terminated; s != nil && s.ContainerID != "" && s.ContainerID != current.id {
		// During a back-off, the last instance is both the current and the previous log, and the
		// count is still its own. Only "previous" keeps that meaning through the restart.
		last := exited(s)
		last.previous, last.restart = true, status.RestartCount
		if status.ContainerID != "" && status.ContainerID != last.id {
			last.restart = max(0, last.restart-1)
		}
		all = append(all, last)
	}
	if current.id != "" {
		all = append(all, current)
	}
	return all
}

func exited(s *corev1.ContainerStateTerminated) run {
	r := run{id: s.ContainerID, ended: s.FinishedAt.Time, exited: true}
	if s.StartedAt.Unix() > 0 { // one that could not start has the epoch here
		r.started = s.StartedAt.Time
	}
	return r
}

// locate finds an instance in pod, if the kubelet still serves it.
func locate(pod *corev1.Pod, container, id string) (run, bool) {
	for _, status := range statuses(pod) {
		for _, r := range runs(status) {
			if status.Name == container && r.id == id {
				return r, true
			}
		}
	}
	return run{}, false
}

// owner says whose log a stream is.
type owner int

const (
	ours owner = iota
	neighbours
	doubtful // ours, unless the kubelet has a restart that it is just about to report
)

// lateLines is how long after an instance's reported end its output can still be stamped. The
// status has whole seconds, and the runtime stamps a line when it gets round to reading it.
const lateLines = 3 * time.Second

// whose judges a stream by its first new line's time, which is zero if it has none. A request
// cannot name an instance, so a restart can hand it a later one. asked is the instance as it stood
// before the request, and now is the same in a status fetched after the reply began.
func whose(first time.Time, asked, now run) owner {
	ended := now.ended
	if ended.IsZero() {
		ended = asked.ended
	}
	switch {
	case !first.IsZero() && first.Before(ended):
		return ours
	case now.id != asked.id || now.previous != asked.previous:
		return neighbours
	case !now.exited:
		return ours
	case !ended.IsZero() && first.After(ended.Add(lateLines)):
		return neighbours
	default:
		return doubtful
	}
}
