package podlogs

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	quietPeriod    = time.Second            // the silence after which a follow is checked
	requestTimeout = 5 * time.Second        // the silence after which any other request is given up
	statusLag      = 150 * time.Millisecond // for a status to get from the kubelet to the API server
	firstRetry     = 50 * time.Millisecond  // doubles up to maxRetry
	maxRetry       = 500 * time.Millisecond
)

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

	reachedEnd time.Time // when a follow last ended cleanly; zero if a stream has broken since
	wasLeaving bool      // the pod was being deleted at that time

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
	leaving bool // the pod is being deleted, or has been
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
	return view{
		pod: f.pod.latest, run: r, served: found && !f.pod.gone,
		leaving: f.pod.gone || f.pod.latest.DeletionTimestamp != nil, closing: f.c.closing,
	}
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
	delay, failures := firstRetry, 0
	for {
		before, _ := f.file.position()
		complete, err := f.follow(ctx)
		if complete {
			return nil
		}
		f.note(err)

		v, wake := f.view(), f.finishing
		if v.finishing() {
			err = f.catchUp(ctx)
			if err == nil {
				return nil
			}
			f.note(err)
			failures, wake = failures+1, nil
		}
		after, _ := f.file.position()
		if after != before {
			delay = firstRetry
		}
		// An outage is waited out, for as long as there is a log and someone to want it.
		hopeless := errors.Is(err, errNoLog) || errors.Is(err, errRotated)
		if !v.closing && (after != before || !hopeless) {
			failures = 0
		}
		switch {
		case f.file.diskFailed():
			// Closing the file reports the disk's error.
			return nil
		case !v.served || failures >= tries:
			return f.unlessComplete(err)
		}
		if err := sleep(ctx, delay, wake); err != nil {
			return fmt.Errorf("collection stopped before it had caught up: %w", err)
		}
		delay = min(2*delay, maxRetry)
	}
}

// note keeps reachedEnd up to date, given how a stream ended.
func (f *follower) note(err error) {
	switch {
	case err == nil:
		f.reachedEnd, f.wasLeaving = time.Now(), f.view().leaving
	case !errors.Is(err, errNoLog) && !errors.Is(err, errNeighbour):
		f.reachedEnd = time.Time{}
	}
}

// unlessComplete excuses a log that cannot be read again, if a stream had run to its end. That is
// the usual fate of a deleted pod, whose logs are removed as soon as its containers have stopped.
func (f *follower) unlessComplete(err error) error {
	ended := f.file.snapshot().Ended
	switch {
	case f.reachedEnd.IsZero():
		return err
	case ended.IsZero() && f.wasLeaving, !ended.IsZero() && ended.Before(f.reachedEnd.Add(time.Second)):
		return nil
	default: // the container outlived that stream, or nothing says that it did not
		return err
	}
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
	overtaken := false       // a probe has brought lines, and the follow none since
	heard := time.Now()
	for strikes := 0; strikes < tries; {
		quiet := false
		select {
		case <-ended:
			return false, liveErr
		case <-finishing:
			finishing, strikes, heard = nil, 0, time.Now()
		case <-time.After(quietPeriod):
			quiet = true
		}
		if live.wrote.Swap(false) {
			quiet, overtaken, strikes, heard = false, false, 0, time.Now()
		}
		switch v := f.view(); {
		case !v.served && !v.closing && time.Since(heard) < requestTimeout:
			// Only this follow can still reach the log, and a container outlives a forced deletion.
		case quiet && overtaken:
			return false, errStalled
		case finishing == nil:
			// If the new file after a rotation is empty, a quiet follow has had all there is.
			// That of an exited container would have ended, though.
			err := f.catchUp(ctx)
			if err == nil || errors.Is(err, errEmpty) && quiet && live.attached.Load() && !f.view().run.exited {
				return true, nil
			}
			strikes++
		case quiet:
			// A probe can beat a sound follow to a line, so the follow gets one more period.
			probe := &stream{follower: f}
			if errors.Is(probe.copy(ctx), errRotated) {
				strikes++
			}
			overtaken = probe.wrote.Load()
		}
	}
	return false, errStalled
}

// catchUp reads to the log's present end. If the kubelet's connection breaks, the API server ends
// the reply as if it were whole, so an exited instance is read until two replies end alike.
func (f *follower) catchUp(ctx context.Context) error {
	for expect := (cursor{count: -1}); ; { // no reply ends there
		s := &stream{follower: f, expect: expect}
		if err := s.copy(ctx); err != nil || !s.asked.run.exited || s.ending == expect {
			return err
		}
		expect = s.ending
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
