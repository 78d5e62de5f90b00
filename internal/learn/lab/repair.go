package lab

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// This file finds a base for a kind of which no manifest comes to rest as it is, so that one field does not cost all the others.

// maxRepairs bounds the manifests of a kind that are repaired, and maxChanges the fields that each is tried without, or with.
const (
	maxRepairs = 2
	maxChanges = 6
)

// repair returns samples that come to rest, for the kinds of which none has so far.
func (l *Lab) repair(ctx context.Context, tried []*Sample) (repaired []*Sample) {
	var mu sync.Mutex
	xslices.InParallel(l.Engine.Parallel, slices.Sorted(maps.Keys(l.Kinds)), func(kind string) {
		ofKind, _ := xslices.Partition(tried, func(s *Sample) bool { return s.Kind == kind })
		if len(l.Bases(kind)) > 0 || slices.ContainsFunc(ofKind, func(s *Sample) bool { return s.Err == nil }) {
			return
		}
		for _, s := range xslices.First(ofKind, maxRepairs) {
			// The store may serve the manifest as it is. A controller that does not answer would keep each try waiting.
			if l.after != nil && !verdict.BlamesController(s.Err) || verdict.FailsAs(s.Err, verdict.NoReconcile) || errors.Is(s.Err, errShared) {
				continue
			}
			l.progress("looking for a " + kind + " that comes to rest")
			if base, declared := l.repairOne(ctx, s); base != nil {
				mu.Lock()
				defer mu.Unlock()
				for _, field := range declared {
					l.Writer.MustDeclare = append(l.Writer.MustDeclare, proposal.ScenarioName(kind, field))
				}
				repaired, s.isReplaced = append(repaired, base), s.Manifests[0].IsMadeUp || !verdict.BlamesController(s.Err)
				return
			}
		}
	})
	slices.SortFunc(repaired, func(a, b *Sample) int { return strings.Compare(a.Kind, b.Kind) })
	return repaired
}

// repairOne declares what AWS fills in, and returns those fields. Failing that, it tries other changes.
func (l *Lab) repairOne(ctx context.Context, s *Sample) (base *Sample, declared []string) {
	if base = l.declareDefaults(ctx, s); base == nil {
		return l.changeFields(ctx, s), nil
	}
	declared, _ = xslices.Partition(slices.Sorted(maps.Keys(base.Spec)), func(field string) bool { return s.Spec[field] == nil })
	s.Remedy = "; it comes to rest if spec." + strings.Join(declared, " and spec.") + " is declared as AWS shows it"
	return base, declared
}

// changeFields adds a field to a made-up manifest. Of any other it leaves out one optional field after another, and then all of them.
func (l *Lab) changeFields(ctx context.Context, s *Sample) *Sample {
	if s.Manifests[0].IsMadeUp {
		return l.addOneField(ctx, s)
	}
	optional, _ := xslices.Partition(slices.Sorted(maps.Keys(s.Spec)), func(field string) bool {
		return !l.Kinds[s.Kind].Needs(field, l.Service) && !hasUniqueVariable(document.Object{field: s.Spec[field]})
	})
	bare := s.Spec
	for _, field := range optional {
		bare = document.With(bare, field, nil)
	}
	for _, field := range xslices.First(optional, maxChanges) {
		if without := l.tryChanged(ctx, s, document.With(s.Spec, field, nil)); without.Err == nil {
			s.Remedy = "; it comes to rest without spec." + field
			return without
		}
	}
	if len(optional) == 0 {
		return nil
	}
	base := l.tryChanged(ctx, s, bare)
	if base.Err == nil {
		return base
	}
	return l.declareDefaults(ctx, base)
}

// addOneField is for the smallest manifest. AWS or the controller may want one of several fields that are each optional.
func (l *Lab) addOneField(ctx context.Context, s *Sample) *Sample {
	lacking, _ := xslices.Partition(l.Kinds[s.Kind].MutableFields(), func(field string) bool { return s.Spec[field] == nil && !model.MentionsTags(field) })
	for _, field := range xslices.First(lacking, maxChanges) {
		if larger := l.tryChanged(ctx, s, document.With(s.Spec, field, l.Source.Field(s.Kind, field).First())); larger.Err == nil {
			return larger
		}
	}
	return nil
}

func (l *Lab) tryChanged(ctx context.Context, s *Sample, spec document.Object) *Sample {
	changed := &Sample{Resource: proposal.Resource{Kind: s.Kind, Spec: spec}, Manifests: s.Manifests, isRepair: true}
	l.TrySpec(ctx, changed, spec)
	l.tellApart(ctx, changed)
	return changed
}

// declareDefaults gives a sample the values that AWS shows for the fields that it lacks, and then takes away each that
// it comes to rest without. It returns nil if that does not help.
func (l *Lab) declareDefaults(ctx context.Context, s *Sample) *Sample {
	spec := s.Spec
	var added []string
	for _, field := range l.Kinds[s.Kind].Fields() {
		value := l.shownValue(s, field)
		if value == nil && l.Kinds[s.Kind].Is(ack.LateInitialized, field) && verdict.FailsAs(s.Err, verdict.NotEmulated, verdict.NotSynced) {
			value = l.Source.Field(s.Kind, field).First() // The controller waits for a default that the stand-in does not know.
		}
		if spec[field] == nil && value != nil {
			spec, added = document.With(spec, field, value), append(added, field)
		}
	}
	if len(added) == 0 {
		return nil
	}
	base := l.tryChanged(ctx, s, spec)
	if base.Err != nil {
		return nil
	}
	for _, field := range added {
		if len(base.Spec) == len(s.Spec)+1 {
			break
		}
		if without := l.tryChanged(ctx, s, document.With(base.Spec, field, nil)); without.Err == nil {
			base = without
		}
	}
	return base
}

// shownValue returns what a sample's replies have under the name of a field, as its spec would have it, or nil.
// An id is left out, since it would be another for the next resource.
func (l *Lab) shownValue(s *Sample, field string) (found any) {
	if model.EndsInWord(field, "id", "arn", "name", "token") || model.MentionsTags(field) {
		return nil
	}
	for _, reply := range s.replies {
		document.Walk(reply, func(path string, value any) bool {
			if found == nil && l.Kinds[s.Kind].IsNamedAs(document.LastKey(path), field) {
				found = asDeclared(value, l.Kinds[s.Kind].Spec.Field(field))
			}
			return found == nil
		})
	}
	return found
}

// asDeclared returns the part of a value in a reply that a CRD's schema has a place for, or nil.
func asDeclared(value any, schema *model.Shape) any {
	switch value := value.(type) {
	case document.Object:
		declared := document.Object{}
		for key, member := range value {
			name, shape := schema.Find(key)
			if schema.Type == model.Map {
				name, shape = key, schema.Element()
			}
			if shape != nil {
				declared = document.With(declared, name, asDeclared(member, shape))
			}
		}
		if len(declared) > 0 {
			return declared
		}
	case []any:
		var declared []any
		for _, item := range value {
			if item = asDeclared(item, schema.Element()); item != nil {
				declared = append(declared, item)
			}
		}
		if declared != nil && schema.Type == model.List {
			return declared
		}
	default:
		if _, isText := value.(string); value != "" && schema.Item == nil && schema.JSONType() != model.JSONObject && isText == (schema.JSONType() == model.JSONString) {
			return value
		}
	}
	return nil
}
