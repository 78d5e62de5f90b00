package drift

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// editedSpec is the one spec of a scenario that has only an edit. It knows no call of AWS's,
// so it goes by the controller's own.
func editedSpec(s *scenario.Scenario) Spec {
	id := s.Name + "/edited"
	script := &Script{ID: id, Uses: s.Uses, Run: func(ctx context.Context, t *Trial) error { return t.CheckEdit(ctx, s) }}
	return Spec{
		ID: id, Scenario: s.Name, Check: "edited", Scripts: []*Script{script},
		Labels: append(slices.Clone(s.Labels), s.Resource.Kind, "edited"),
	}
}

// CheckEdit makes a scenario's EditOnly. It fails unless the controller then writes, leaves no
// second resource behind, reads something other than before, and comes to rest.
func (t *Trial) CheckEdit(ctx context.Context, s *scenario.Scenario) error {
	f, err := t.Field(ctx, s)
	if err != nil {
		return err
	}
	if err := f.Create(ctx); err != nil {
		return err
	}
	spec, err := s.EditOnly.Document(f.variable)
	if err != nil {
		return failf(BadScenario, "%w", err)
	}
	creation, before, editedAt, declared := f.Calls(), f.lastRound, f.LastSequence(), f.seen.at(s.Field)
	if err := f.Edit(ctx, spec); err != nil {
		return err
	}
	edited := f.seen.at(s.Field)
	if edited.Equal(declared) {
		return failf(BadScenario, "%s: the edit changes nothing: %s is %s before it", s.Position, s.Field, declared)
	}
	if err := f.Settle(ctx); err != nil {
		return err
	}
	since := f.subject.Calls(editedAt)
	switch {
	case lastRefusal(f.kind, since) != nil || f.terminal != nil:
		return f.Judge(ctx)
	case writes(since) == "":
		return f.Failf(EditNotPushed, "%s was edited from %s to %s, and the controller made no write; %s", s.Field, declared, edited, f.seen)
	case Leaks(creation, since):
		return f.Failf(NotDeleted, "%s was edited, and the controller made a second %s and left the first in AWS: it called %s", s.Field, f.kind, distinctWrites(since))
	case !maps.Equal(factsIn(before), factsIn(f.lastRound)):
		return f.Judge(ctx)
	case f.engine.Lag == 0 && wasPassedOver(declared, edited, since):
		return failf(NotEmulated, "the stand-in for AWS accepted %s with the value %s, and goes on showing %s", distinctWrites(since), edited, declared)
	case f.atRest():
		return f.Failf(NeverRead, "%s was edited from %s to %s, and the controller called %s, but nothing that it reads has changed", s.Field, declared, edited, distinctWrites(since))
	default:
		return f.Failf(EditNotPushed, "%s was edited from %s to %s, and the controller calls %s again and again, but nothing that it reads changes", s.Field, declared, edited, distinctWrites(since))
	}
}

// wasPassedOver reports whether the controller wrote the new value of a field, and reads the old one all the same.
func wasPassedOver(old, next scenario.Value, calls []*gateway.Call) bool {
	var written, read []string
	for _, call := range byController(calls) {
		if call.IsWrite() {
			written = append(written, scenario.ValueOf(call.Parameters).Scalars()...)
		} else {
			read = append(read, scenario.ValueOf(call.Reply).Scalars()...)
		}
	}
	hasOwn := func(all []string, value, other scenario.Value) bool {
		shared := other.Scalars()
		return slices.ContainsFunc(value.Scalars(), func(text string) bool { return !slices.Contains(shared, text) && slices.Contains(all, text) })
	}
	// A boolean that is written may be any field's.
	isFlag := slices.Contains([]string{"true", "false"}, strings.Join(next.Scalars(), ""))
	return !isFlag && hasOwn(written, next, old) && hasOwn(read, old, next)
}

// Leaks reports whether the controller, after an edit, repeated the call that had created the resource, and deleted nothing.
func Leaks(creation, sinceEdit []*gateway.Call) bool {
	first, _, _ := strings.Cut(writes(creation), ",")
	again := strings.Split(writes(sinceEdit), ", ")
	deletion := "Delete" + strings.TrimPrefix(first, "Create")
	return gateway.IsCreate(first) && slices.Contains(again, first) && !slices.Contains(again, deletion)
}

func distinctWrites(calls []*gateway.Call) string {
	actions := strings.Split(writes(calls), ", ")
	slices.Sort(actions)
	return strings.Join(slices.Compact(actions), ", ")
}

// factsIn gives each single value in the replies to the controller's reads, with its path.
// Times are left out, since they change with any write.
func factsIn(calls []*gateway.Call) map[string]bool {
	facts := map[string]bool{}
	var add func(path string, data any)
	add = func(path string, data any) {
		switch data := data.(type) {
		case cloud.Document:
			for key, member := range data {
				add(path+"."+key, member)
			}
		case []any:
			for _, item := range data {
				add(path, item)
			}
		default:
			if !IsTime(data) {
				facts[path+"="+scenario.ValueOf(data).String()] = true
			}
		}
	}
	for _, call := range byController(calls) {
		if !call.IsWrite() {
			add(call.Action, call.Reply)
		}
	}
	return facts
}

// IsTime reports whether a value in a reply is a point in time. A map of attributes has those as seconds since 1970.
func IsTime(value any) bool {
	text, _ := value.(string)
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return time.Since(time.Unix(int64(seconds), 0)).Abs() < 24*time.Hour
	}
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}
