package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// This file keeps the resources that are made from one spec from sharing an identity.

// maxIdentities bounds the fields that are tried as the one in which two resources must differ.
const maxIdentities = 4

// trySample gives a sample the first form of its spec that any number of checks can create side by side.
func (l *learner) trySample(ctx context.Context, s *sample) {
	original := s.spec
	if unique := l.madeUnique(s.resource); unique != nil && !hasUniqueVariable(original) {
		if l.trySpec(ctx, s, unique); s.err == nil {
			return
		}
	}
	l.trySpec(ctx, s, original)
	if renamed := withWantedSuffix(s.spec, s.err); renamed != nil {
		l.trySpec(ctx, s, renamed)
	}
	l.tellApart(ctx, s)
}

// tellApart follows a try in which two resources shared an identity. It changes one field after another until they do not.
func (l *learner) tellApart(ctx context.Context, s *sample) {
	if !errors.Is(s.err, errShared) && !s.isShared {
		return
	}
	shared := *s
	for _, spec := range xslices.First(l.distinctSpecs(s.resource), maxIdentities) {
		if l.trySpec(ctx, s, spec); s.err == nil || shared.isShared && s.keepsWriting() && !s.isShared {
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
func (l *learner) distinctSpecs(r resource) []document.Object {
	var ids, others, parents []document.Object
	for _, field := range slices.Sorted(maps.Keys(r.spec)) {
		s, kind := l.specField(r.kind, field), l.Kinds[r.kind]
		text, isText := r.spec[field].(string)
		parent := parentVariable.FindStringSubmatch(document.JSON(r.spec[field]))
		switch {
		case parent != nil && !strings.HasPrefix(parent[0], "${network."):
			own := document.Map(r.spec[field], func(_ string, value any) any {
				if text, isText := value.(string); isText {
					return parentVariable.ReplaceAllString(text, "$${"+ownPrefix+"${1}${2}}")
				}
				return value
			})
			parents = append(parents, document.With(r.spec, field, own))
		case !isText || len(s.enum()) > 0 || s.isAccount() || hasUniqueVariable(document.Object{field: text}) || strings.ContainsAny(text, "\n\""):
		case cidr.MatchString(text):
			ids = append(ids, document.With(r.spec, field, cidr.FindStringSubmatch(text)[1]+scenario.Placeholder(scenario.CIDREnd)))
		case kind.IsID(field) || model.EndsInWord(field, "name", "prefix", "endpoint"):
			ids = append(ids, document.With(r.spec, field, l.uniqueLike(s, text)))
		default:
			others = append(others, document.With(r.spec, field, l.uniqueLike(s, text)))
		}
	}
	return slices.Concat(ids, parents, others)
}

// uniqueLike returns a text with ${name} in it that has the form of another.
func (l *learner) uniqueLike(s specMember, text string) string {
	text = os.Expand(text, func(name string) string { return cmp.Or(l.network[name], scenario.Placeholder(name)) })
	switch {
	case strings.HasPrefix(text, "arn:"):
		return text[:strings.LastIndexAny(text, ":/")+1] + nameVariable
	case strings.Contains(text, "://"):
		return strings.Replace(text, "://", "://"+nameVariable+".", 1)
	case strings.Contains(text, "@"):
		_, domain, _ := strings.Cut(text, "@")
		return nameVariable + "@" + domain
	default:
		return s.uniqueText()
	}
}

var (
	nameVariable   = scenario.Placeholder(scenario.Name)
	uniqueVariable = regexp.MustCompile(`\$\{(name\}|port\}|priority\}|cidrEnd\}|` + ownPrefix + `)`)
	// nameParts are a prefix such as alias/, the name itself, and a suffix that tells the sort of resource.
	nameParts    = regexp.MustCompile(`^([a-z/]*/)?.*?(\.[a-z]+)?$`)
	wantedSuffix = regexp.MustCompile(`(?i)end(?:s|ing)? (?:with|in) (?:the )?["']?(\.[a-z]+)`)
)

// hasUniqueVariable reports whether any two resources that are made from a spec differ.
func hasUniqueVariable(spec document.Object) bool {
	return uniqueVariable.MatchString(document.JSON(spec))
}

// uniqueName puts ${name} in the place of a name, and keeps the parts that AWS may insist on.
func uniqueName(name string) string {
	return nameParts.ReplaceAllString(name, "${1}$${name}${2}")
}

// withWantedSuffix gives a spec's name the suffix that AWS asked for in a refusal, as it does for a FIFO queue.
// It returns nil if AWS asked for none.
func withWantedSuffix(spec document.Object, refusal error) document.Object {
	match := wantedSuffix.FindStringSubmatch(fmt.Sprint(refusal))
	if match == nil {
		return nil
	}
	for _, field := range slices.Sorted(maps.Keys(spec)) {
		if spec[field] == nameVariable {
			spec = document.With(spec, field, nameVariable+match[1])
		}
	}
	return spec
}

// madeUnique puts ${name} into what identifies a resource that has no name: an immutable URL or suffix.
// It returns nil if there is no such field.
func (l *learner) madeUnique(r resource) document.Object {
	kind := l.Kinds[r.kind]
	for _, field := range kind.Fields() {
		if !kind.Is(ack.Immutable, field) && !kind.Is(ack.Unique, field) {
			continue
		}
		text, _ := r.spec[field].(string)
		if strings.Contains(text, "://") {
			return document.With(r.spec, field, strings.Replace(text, "://", "://"+nameVariable+".", 1))
		}
		if model.EndsInWord(field, "suffix", "name") && (text == "" || kind.Is(ack.Unique, field)) {
			return document.With(r.spec, field, nameVariable)
		}
	}
	return nil
}
