package podlogs

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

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
