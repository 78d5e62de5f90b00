package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// This file keeps the resources that are made from one spec from sharing an identity.

// maxIdentities bounds the fields that are tried as the one in which two resources must differ.
const maxIdentities = 4

// trySample gives a sample the first form of its spec that any number of checks can create side by side.
func (l *Lab) trySample(ctx context.Context, s *Sample) {
	original := s.Spec
	if unique := l.madeUnique(s.Resource); unique != nil && !hasUniqueVariable(original) {
		if l.TrySpec(ctx, s, unique); s.Err == nil {
			return
		}
	}
	l.TrySpec(ctx, s, original)
	if renamed := withWantedSuffix(s.Spec, s.Err); renamed != nil {
		l.TrySpec(ctx, s, renamed)
	}
	l.tellApart(ctx, s)
}

// tellApart follows a try in which two resources shared an identity. It changes one field after another until they do not.
func (l *Lab) tellApart(ctx context.Context, s *Sample) {
	if !errors.Is(s.Err, errShared) && !s.isShared {
		return
	}
	shared := *s
	for _, spec := range xslices.First(l.distinctSpecs(s.Resource), maxIdentities) {
		if l.TrySpec(ctx, s, spec); s.Err == nil || shared.isShared && s.KeepsWriting() && !s.isShared {
			return
		}
	}
	*s = shared
}

var (
	cidr = regexp.MustCompile(`^(\d+\.\d+\.)\d+\.\d+/\d+$`)
	// parentVariable captures the kind and the attribute in ${KIND1.ATTRIBUTE}.
	parentVariable = regexp.MustCompile(`\$\{([a-z][a-z0-9-]*[a-z])[123](\.[A-Za-z.]+)\}`)
)

// distinctSpecs returns the spec with one field changed so that it differs for each resource, the likeliest field first.
// The last resort is a parent of its own, for a kind of which a parent can have only one.
func (l *Lab) distinctSpecs(r proposal.Resource) []document.Object {
	var ids, others, parents []document.Object
	for _, field := range slices.Sorted(maps.Keys(r.Spec)) {
		s, kind := l.Source.Field(r.Kind, field), l.Kinds[r.Kind]
		text, isText := r.Spec[field].(string)
		parent := parentVariable.FindStringSubmatch(document.JSON(r.Spec[field]))
		switch {
		case parent != nil && !strings.HasPrefix(parent[0], "${network."):
			own := document.Map(r.Spec[field], func(_ string, value any) any {
				if text, isText := value.(string); isText {
					return parentVariable.ReplaceAllString(text, "$${"+proposal.OwnPrefix+"${1}${2}}")
				}
				return value
			})
			parents = append(parents, document.With(r.Spec, field, own))
		case !isText || len(s.Enum()) > 0 || s.IsAccount() || hasUniqueVariable(document.Object{field: text}) || strings.ContainsAny(text, "\n\""):
		case cidr.MatchString(text):
			ids = append(ids, document.With(r.Spec, field, cidr.FindStringSubmatch(text)[1]+scenario.Placeholder(scenario.CIDREnd)))
		case kind.IsID(field) || model.EndsInWord(field, "name", "prefix", "endpoint"):
			ids = append(ids, document.With(r.Spec, field, s.UniqueLike(text)))
		default:
			others = append(others, document.With(r.Spec, field, s.UniqueLike(text)))
		}
	}
	return slices.Concat(ids, parents, others)
}

var (
	uniqueVariable = regexp.MustCompile(`\$\{(name\}|port\}|priority\}|cidrEnd\}|` + proposal.OwnPrefix + `)`)
	wantedSuffix   = regexp.MustCompile(`(?i)end(?:s|ing)? (?:with|in) (?:the )?["']?(\.[a-z]+)`)
)

// hasUniqueVariable reports whether any two resources that are made from a spec differ.
func hasUniqueVariable(spec document.Object) bool {
	return uniqueVariable.MatchString(document.JSON(spec))
}

// withWantedSuffix gives a spec's name the suffix that AWS asked for in a refusal, as it does for a FIFO queue.
// It returns nil if AWS asked for none.
func withWantedSuffix(spec document.Object, refusal error) document.Object {
	match := wantedSuffix.FindStringSubmatch(fmt.Sprint(refusal))
	if match == nil {
		return nil
	}
	for _, field := range slices.Sorted(maps.Keys(spec)) {
		if spec[field] == values.NameVariable {
			spec = document.With(spec, field, values.NameVariable+match[1])
		}
	}
	return spec
}

// madeUnique puts ${name} into what identifies a resource that has no name: an immutable URL or suffix.
// It returns nil if there is no such field.
func (l *Lab) madeUnique(r proposal.Resource) document.Object {
	kind := l.Kinds[r.Kind]
	for _, field := range kind.Fields() {
		if !kind.Is(ack.Immutable, field) && !kind.Is(ack.Unique, field) {
			continue
		}
		text, _ := r.Spec[field].(string)
		if strings.Contains(text, "://") {
			return document.With(r.Spec, field, strings.Replace(text, "://", "://"+values.NameVariable+".", 1))
		}
		if model.EndsInWord(field, "suffix", "name") && (text == "" || kind.Is(ack.Unique, field)) {
			return document.With(r.Spec, field, values.NameVariable)
		}
	}
	return nil
}
