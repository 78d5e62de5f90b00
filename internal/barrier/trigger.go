package barrier

import (
	"encoding/json"
	"io"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	kjson "sigs.k8s.io/json"

	"github.com/ackdrift/ackdrift/internal/document"
)

// The controller's informer starts a reconcile when a watch shows an object with another generation. The reconcile then reads the
// object from the API server, and never from the informer. So to trigger one, the proxy repeats the object's last event with a
// higher generation. That works with any gates and cuts any requeue short, and the object itself stays as it is.

// maxTriggers is far more than can wait at once, since each resource has at most one round under way.
const maxTriggers = 4096

// event is one line of a watch.
type event struct {
	Type   watch.EventType `json:"type"`
	Object document.Object `json:"object"`
}

// watched is what the controller's informer has been told of one object.
type watched struct {
	// last is nil while the informer does not have the object.
	last *unstructured.Unstructured
	// extra is what has been added to its generation. Later events keep that, or they would trigger a reconcile too.
	extra int64
	// triggers leads to the watch that the object is in.
	triggers chan<- *Barrier
}

// trigger makes the controller reconcile the resource once more. An object that the informer has yet to get needs no trigger.
func (b *Barrier) trigger() {
	b.mu.Lock()
	defer b.mu.Unlock()
	select {
	case b.watched.triggers <- b:
	default:
	}
}

// withTriggers returns the events of a watch, with those of the triggers among them.
func (p *Proxy) withTriggers(collection string, upstream io.ReadCloser) io.ReadCloser {
	// A trigger that comes between two watches of a collection waits for the second.
	p.mu.Lock()
	if p.triggers[collection] == nil {
		p.triggers[collection] = make(chan *Barrier, maxTriggers)
	}
	triggers := p.triggers[collection]
	p.mu.Unlock()

	events := make(chan event)
	go func() {
		defer close(events)
		defer upstream.Close()
		for decoder := kjson.NewDecoderCaseSensitivePreserveInts(upstream); ; {
			var e event
			if decoder.Decode(&e) != nil {
				return
			}
			events <- e
		}
	}()

	reader, writer := io.Pipe()
	go func() {
		defer writer.Close()
		// A write fails when the controller has left. That ends the request, and with it the events.
		for encoder := json.NewEncoder(writer); ; {
			select {
			case e, open := <-events:
				if !open {
					return
				}
				object := &unstructured.Unstructured{Object: e.Object}
				if b := p.barrierOf(objectPath(object.GetAPIVersion(), object.GetNamespace(), path.Base(collection), object.GetName())); b != nil {
					b.passOn(e.Type, object, triggers)
				}
				_ = encoder.Encode(e)
			case b := <-triggers:
				if object := b.nextGeneration(); object != nil {
					_ = encoder.Encode(event{watch.Modified, object.Object})
				}
			}
		}
	}()
	return reader
}

// passOn notes an event that the informer is about to get, and gives its object the generation that the informer knows.
func (b *Barrier) passOn(eventType watch.EventType, object *unstructured.Unstructured, triggers chan<- *Barrier) {
	b.mu.Lock()
	defer b.mu.Unlock()
	object.SetGeneration(object.GetGeneration() + b.watched.extra)
	b.watched.last, b.watched.triggers = object, triggers
	if eventType == watch.Deleted {
		b.watched.last = nil
	}
}

func (b *Barrier) nextGeneration() *unstructured.Unstructured {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.watched.last == nil {
		return nil
	}
	b.watched.extra++
	b.watched.last = b.watched.last.DeepCopy()
	b.watched.last.SetGeneration(b.watched.last.GetGeneration() + 1)
	return b.watched.last
}
