package health

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
)

// trail is what ACK's runtime has said of one resource.
type trail struct {
	// generations has, for each path at which the runtime has found a spec to differ from AWS, the last such spec's generation.
	generations map[string]int64
	deleted     chan struct{}
}

// Differences starts to follow KIND/NAME. The function that it returns gives the paths, as in Spec.Port, at which the runtime has found
// a generation or a later one to differ from AWS. A log arrives late, so that first waits for the line about the resource's deletion.
func (b *Logbook) Differences(resource string) func(ctx context.Context, generation int64) ([]string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.trails == nil {
		b.trails = map[string]*trail{}
	}
	t := &trail{generations: map[string]int64{}, deleted: make(chan struct{})}
	b.trails[resource] = t
	return func(ctx context.Context, generation int64) (paths []string, err error) {
		select {
		case <-t.deleted:
		case <-ctx.Done():
			return nil, errors.New("the log has no line about the deletion of " + resource)
		}
		for path, last := range t.generations {
			if last >= generation {
				paths = append(paths, path)
			}
		}
		return paths, nil
	}
}

// follow adds a line to the trail of its resource, if that has one. It needs b.mu.
func (b *Logbook) follow(e entry) {
	resource := e.Kind + "/" + e.Name
	t := b.trails[resource]
	if t == nil {
		return
	}
	switch e.Msg {
	case "deleted resource":
		delete(b.trails, resource)
		close(t.deleted)
	case "desired resource state has changed":
		for _, each := range e.differences() {
			t.generations[each.Path] = e.Generation
		}
	}
}

// maxValueBytes is more than a title has room for.
const maxValueBytes = 100

// differences returns those in the runtime's line about a spec that differs from AWS.
func (e entry) differences() (found []report.Difference) {
	var logged []struct {
		Path struct{ Parts []string }
		A, B json.RawMessage
	}
	_ = json.Unmarshal(e.Diff, &logged) // A line in another form has none.
	for _, each := range logged {
		difference := report.Difference{Path: strings.Join(each.Path.Parts, ".")}
		if max(len(each.A), len(each.B)) <= maxValueBytes {
			difference.InSpec, difference.InAWS = string(each.A), string(each.B)
		}
		found = append(found, difference)
	}
	return found
}
