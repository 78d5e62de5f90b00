// Package podlogs follows every instance of every container of some pods, straight to disk.
//
// An instance is one run of a container. Its lines go to DIR/POD/CONTAINER.N.log, where N is its
// restart count, once each and in order. Where lines may be missing, the file has a line that
// starts with "[ackdrift] ", and Instance.Gaps repeats it.
package podlogs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Options configures a Collector. Its functions may be called for several files at once.
type Options struct {
	// Dir gets a folder for each pod. A second pod of the same name gets POD_2, and so on.
	Dir string
	// Redact, if set, is applied to each whole line before it is written.
	Redact func(line []byte) []byte
	// OnLine, if set, is called with each line that a container wrote, after redaction and without
	// the newline. It must not keep line, and holds up that file until it returns.
	OnLine func(path string, line []byte)
}

// Instance describes one run of a container, and its log file. Lines does not count the markers.
type Instance = report.Instance

// Collector saves the logs of the pods that it is told about. It is safe for concurrent use.
type Collector struct {
	client corev1client.PodsGetter
	opts   Options

	ctx     context.Context // of every follower
	cancel  context.CancelCauseFunc
	running sync.WaitGroup

	mu        sync.Mutex // never held across I/O or a callback
	pods      []*podState
	followers []*follower
	changed   chan struct{} // closed and replaced when a follower ends
	closing   bool
	closed    bool
}

// New returns a Collector that needs to get pods and pods/log. The caller must Close it.
func New(pods corev1client.PodsGetter, opts Options) *Collector {
	c := &Collector{client: pods, opts: opts, changed: make(chan struct{})}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	return c
}

// Observe takes note of a new or updated pod, which must not be modified afterwards. It never blocks.
func (c *Collector) Observe(pod *corev1.Pod) { c.update(pod, false) }

// Gone takes note of a deleted pod. Streams that are open run on until they end or fall silent.
// It never blocks.
func (c *Collector) Gone(pod *corev1.Pod) { c.update(pod, true) }

// Await returns an instance once nothing more will be written to its file, which is when it has
// ended or the Collector is closed. The instance need not have been observed yet. With an error it
// returns what is known so far.
func (c *Collector) Await(ctx context.Context, pod, container string, restart int32) (Instance, error) {
	name := filepath.Join(pod, fileName(container, restart))
	for {
		c.mu.Lock()
		var found Instance
		var done bool
		var err error
		if f := c.find(pod, container, restart); f != nil {
			found, done, err = f.file.snapshot(), f.done, f.err
		} else if c.closed {
			done, err = true, fmt.Errorf("there is no log %s: that instance was never seen", name)
		}
		changed := c.changed
		c.mu.Unlock()

		switch {
		case done:
			return found, err
		case ctx.Err() != nil:
			return found, fmt.Errorf("waiting for the end of log %s, %d lines so far: %w", name, found.Lines, context.Cause(ctx))
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// find looks in the newest pod of that name. The caller holds c.mu.
func (c *Collector) find(pod, container string, restart int32) *follower {
	for _, p := range slices.Backward(c.pods) {
		if p.latest.Name == pod {
			if all := p.containers[container]; restart >= 0 && int(restart) < len(all) {
				return all[restart]
			}
			break
		}
	}
	return nil
}

// Instances returns a snapshot of every instance so far, by pod, container and restart count.
func (c *Collector) Instances() []Instance {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := make([]Instance, len(c.followers))
	for i, f := range c.followers {
		all[i] = f.file.snapshot()
	}
	slices.SortStableFunc(all, func(a, b Instance) int {
		return cmp.Or(cmp.Compare(a.Pod, b.Pod), cmp.Compare(a.Container, b.Container), cmp.Compare(a.Restart, b.Restart))
	})
	return all
}

// Close catches up with what the containers have written so far, then stops. A log that it cannot
// catch up with before ctx ends gets a gap. The error is from the disk, never from the cluster.
func (c *Collector) Close(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { c.cancel(context.Cause(ctx)) })()

	c.mu.Lock()
	c.closing = true
	for _, f := range c.followers {
		f.finish()
	}
	// Catching up can reveal a restart, and so add a follower.
	for slices.ContainsFunc(c.followers, func(f *follower) bool { return !f.done }) {
		changed := c.changed
		c.mu.Unlock()
		<-changed
		c.mu.Lock()
	}
	c.closed = true
	c.broadcast()
	var errs []error
	for _, f := range c.followers {
		errs = append(errs, f.err)
	}
	c.mu.Unlock()

	c.cancel(nil)
	c.running.Wait()
	return errors.Join(errs...)
}

// broadcast wakes Await and Close. The caller holds c.mu.
func (c *Collector) broadcast() {
	close(c.changed)
	c.changed = make(chan struct{})
}
