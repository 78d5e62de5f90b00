package podlogs

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// pace holds the waits, so that tests can shorten them.
type pace struct {
	quiet    time.Duration // the silence after which a follow is checked
	timeout  time.Duration // the silence after which any other request is given up
	settle   time.Duration // for a status to get from the kubelet to the API server
	retry    time.Duration // doubles up to maxRetry
	maxRetry time.Duration
}

var defaultPace = pace{
	quiet:    time.Second,
	timeout:  5 * time.Second,
	settle:   150 * time.Millisecond,
	retry:    50 * time.Millisecond,
	maxRetry: 500 * time.Millisecond,
}

// tries is how often in a row something must fail before that is believed.
const tries = 3

// follower saves the log of one instance.
//
// A follow can stall or end at any time, and looks the same when the container is quiet or has
// exited. So a follow brings the lines, and a catch-up, which reads to the log's present end, tells
// whether those were all. The follow stays open meanwhile: it holds the kubelet's file, and so can
// deliver lines that rotation or the pod's deletion has put out of any new request's reach.
type follower struct {
	c         *Collector
	pod       *podState
	container string
	id        string // empty for an instance that was never seen
	file      *logFile

	finishing chan struct{} // closed once the instance has ended, or the Collector is closing
	finish    func()

	reachedEnd time.Time // when a stream last ended cleanly; zero if one has broken since

	done bool // these two are guarded by c.mu
	err  error
}

func newFollower(c *Collector, pod *podState, container, id string, file *logFile) *follower {
	f := &follower{c: c, pod: pod, container: container, id: id, file: file, finishing: make(chan struct{})}
	f.finish = sync.OnceFunc(func() { close(f.finishing) })
	return f
}

// view is what is known of the instance at one moment.
type view struct {
	pod     *corev1.Pod
	run     run  // zero if the pod's status no longer has it
	served  bool // a new request can reach its log
	closing bool
}

func (v view) finishing() bool { return v.run.exited || !v.served || v.closing }

func (f *follower) view() view {
	f.c.mu.Lock()
	defer f.c.mu.Unlock()
	return f.viewLocked()
}

func (f *follower) viewLocked() view {
	r, found := locate(f.pod.latest, f.container, f.id)
	return view{pod: f.pod.latest, run: r, served: found && !f.pod.gone, closing: f.c.closing}
}

// run writes the file from start to end. Its error is the disk's.
func (f *follower) run(ctx context.Context) error {
	if f.file.create() == nil {
		if err := f.collect(ctx); err != nil {
			f.file.mark(fmt.Sprintf("lines may be missing from here on: %v", err))
		}
	}
	return f.file.close()
}

// collect opens one follow after another. It returns nil if the file is complete, else why not.
func (f *follower) collect(ctx context.Context) error {
	delay, failures := f.c.pace.retry, 0
	for {
		before, _ := f.file.position()
		complete, err := f.follow(ctx)
		if complete {
			return nil
		}
		f.note(err)

		v, wake := f.view(), f.finishing
		if v.finishing() {
			if err = f.catchUp(ctx); err == nil {
				return nil
			}
			f.note(err)
			failures, wake = failures+1, nil
		}
		after, diskErr := f.file.position()
		if after != before && !v.closing {
			delay, failures = f.c.pace.retry, 0
		}
		// An outage is waited out, for as long as there is a log and someone to want it.
		hopeless := v.closing || errors.Is(err, errNoLog) || errors.Is(err, errRotated)
		switch {
		case diskErr != nil:
			return nil //nolint:nilerr // closing the file reports it
		case !v.served || hopeless && failures >= tries:
			return f.unlessComplete(err)
		}
		if err := sleep(ctx, delay, wake); err != nil {
			return fmt.Errorf("collection stopped before it had caught up: %w", err)
		}
		delay = min(2*delay, f.c.pace.maxRetry)
	}
}

// note keeps reachedEnd up to date, given how a stream ended.
func (f *follower) note(err error) {
	switch {
	case err == nil:
		f.reachedEnd = time.Now()
	case !errors.Is(err, errNoLog) && !errors.Is(err, errNeighbour):
		f.reachedEnd = time.Time{}
	}
}

// unlessComplete excuses a log that cannot be read again, if a stream had run to its end. That is
// the usual fate of a deleted pod, whose logs are removed as soon as its containers have stopped.
func (f *follower) unlessComplete(err error) error {
	if !f.reachedEnd.IsZero() && f.file.snapshot().Ended.Before(f.reachedEnd.Add(time.Second)) {
		return nil
	}
	return err
}

// follow runs one follow until it ends or stalls, or until the file is known to be complete.
func (f *follower) follow(ctx context.Context) (complete bool, err error) {
	live, ended := &stream{follower: f, follow: true}, make(chan struct{})
	liveCtx, cancel := context.WithCancel(ctx)
	var liveErr error
	go func() {
		defer close(ended)
		liveErr = live.copy(liveCtx)
	}()
	defer func() {
		cancel()
		<-ended
	}()

	finishing := f.finishing // nil once it has fired
	for strikes := 0; strikes < tries; {
		before, _ := f.file.position()
		quiet := false
		select {
		case <-ended:
			return false, liveErr
		case <-finishing:
			finishing = nil
		case <-time.After(f.c.pace.quiet):
			after, _ := f.file.position()
			quiet = after == before
		}
		if !quiet {
			strikes = 0
		}
		switch {
		case finishing == nil:
			// If the new file after a rotation is empty, a quiet follow has had all there is.
			err := f.catchUp(ctx)
			if err == nil || errors.Is(err, errEmpty) && quiet && live.attached.Load() {
				return true, nil
			}
			strikes++
		case quiet:
			probe := &stream{follower: f}
			if err := probe.copy(ctx); probe.wrote {
				return false, errStalled
			} else if errors.Is(err, errRotated) {
				strikes++
			}
		}
	}
	return false, errStalled
}

// catchUp reads to the log's present end. If the kubelet's connection breaks, the API server ends
// the reply as if it were whole, so the last word on an ended instance is a read that adds nothing.
func (f *follower) catchUp(ctx context.Context) error {
	for {
		s := &stream{follower: f}
		if err := s.copy(ctx); err != nil || !s.wrote || !s.asked.run.exited {
			return err
		}
	}
}

// sleep waits for d, or less if wake is closed.
func sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) error {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(d):
	}
	return context.Cause(ctx)
}
