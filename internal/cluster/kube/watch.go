// Package kube connects to an API server, and keeps caches of its objects on which callers can wait.
package kube

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// Object is a typed or unstructured Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Client is the part of a typed or dynamic client that a Watch needs.
type Client[List runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Options says what to watch.
type Options[T Object] struct {
	// What names the objects in errors.
	What                         string
	LabelSelector, FieldSelector string
	// Fill is how long the first list may take.
	Fill time.Duration
	// OnChange, if set, is told of each change in order, and must not block.
	OnChange func(object T, deleted bool)
}

// Watch is a cache of objects, which resumes by itself after a broken or expired watch.
type Watch[T Object] struct {
	store cache.Store
	stop  func()

	mu sync.Mutex
	// changed is closed and replaced after each change.
	changed chan struct{}
}

// Start returns once the cache has filled. It then runs until Stop, whatever becomes of ctx.
func Start[T Object, List runtime.Object](ctx context.Context, client Client[List], example T, opts Options[T]) (*Watch[T], error) {
	informer := cache.NewSharedIndexInformer(listWatch(client, opts.LabelSelector, opts.FieldSelector), example, 0, nil)
	w := &Watch[T]{store: informer.GetStore(), changed: make(chan struct{})}

	var lastErr atomic.Pointer[error]
	_ = informer.SetWatchErrorHandler(func(_ *cache.Reflector, err error) { lastErr.Store(&err) })
	notify := func(item any, deleted bool) {
		if missed, ok := item.(cache.DeletedFinalStateUnknown); ok {
			item = missed.Obj
		}
		if opts.OnChange != nil {
			opts.OnChange(item.(T), deleted)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		close(w.changed)
		w.changed = make(chan struct{})
	}
	handler, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(item any) { notify(item, false) },
		UpdateFunc: func(_, item any) { notify(item, false) },
		DeleteFunc: func(item any) { notify(item, true) },
	})
	if err != nil {
		return nil, err
	}

	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(life) })
	w.stop = func() { cancel(); running.Wait() }

	ctx, cancelFill := context.WithTimeoutCause(ctx, opts.Fill, fmt.Errorf("no list within %s", opts.Fill))
	defer cancelFill()
	select {
	case <-handler.HasSyncedChecker().Done():
		return w, nil
	case <-ctx.Done():
		// Stopping makes a list in flight fail, and that error would hide the one that matters.
		last := lastErr.Load()
		w.stop()
		err := fmt.Errorf("the cache of %s did not fill: %w", opts.What, context.Cause(ctx))
		if last != nil {
			err = fmt.Errorf("%w; last error: %w", err, *last)
		}
		return nil, err
	}
}

// plainList turns off streaming lists, whose retries neither report errors nor stop promptly.
type plainList struct{}

func (plainList) IsWatchListSemanticsUnSupported() bool { return true }

func listWatch[List runtime.Object](client Client[List], labels, fields string) cache.ListerWatcher {
	return cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			o.LabelSelector, o.FieldSelector = labels, fields
			return client.List(ctx, o)
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			o.LabelSelector, o.FieldSelector = labels, fields
			return client.Watch(ctx, o)
		},
	}, plainList{})
}

// List returns all objects. They are shared and must not be modified.
func (w *Watch[T]) List() []T {
	var all []T
	for _, item := range w.store.List() {
		all = append(all, item.(T))
	}
	return all
}

// Await returns when done holds for the objects. With an error it returns what it last saw.
func (w *Watch[T]) Await(ctx context.Context, done func([]T) bool) ([]T, error) {
	for {
		w.mu.Lock()
		changed := w.changed
		w.mu.Unlock()
		all := w.List()
		if done(all) {
			return all, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return all, context.Cause(ctx)
		}
	}
}

// Stop ends the watch. OnChange is not called once it has returned.
func (w *Watch[T]) Stop() { w.stop() }
