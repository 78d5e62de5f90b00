package gateway

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// profile is what the gateway knows of a subject, to match calls against.
type profile struct {
	kind string
	// ids are the resource's name in AWS, its ARN, and the like. It may have none before its creation.
	ids map[string]bool
	// fields are the scalars at the top of its spec, by their names in lower case.
	fields map[string]string
	// held is set until Release, and reconciling follows SetReconciling.
	held, reconciling bool
}

func newProfile(kind string, spec cloud.Document) profile {
	p := profile{kind: kind, ids: map[string]bool{}, held: true, reconciling: true}
	p.setSpec(spec)
	return p
}

// setSpec keeps the earlier ids, since an edit can give the resource another name while AWS still has the old.
func (p *profile) setSpec(spec cloud.Document) {
	p.fields = scalars(spec)
	for _, id := range identifiers(p.kind, spec, topLevel) {
		p.ids[id] = true
	}
}

// hasIDAmong also looks after the last slash, since a controller may put something before a name, such as KMS's "alias/".
func (p *profile) hasIDAmong(texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return p.ids[text] || p.ids[path.Base(text)] })
}

// activity ranks the resources that a call may be about. One that is being reconciled is likelier than one
// that is only under test, and that is likelier than a fixture.
func (p *profile) activity() int { return oneIf(p.reconciling) + oneIf(p.held) }

// agreement counts the fields that a call repeats from the spec, less those that it contradicts.
func (p *profile) agreement(sent map[string]string) int {
	score := 0
	for name, value := range sent {
		declared, isDeclared := p.fields[name]
		switch {
		case isDeclared && declared == value:
			score++
		case isDeclared:
			score--
		}
	}
	return score
}

// isAmbiguousWith reports whether the calls that create the two resources would look the same.
func (p *profile) isAmbiguousWith(other profile) bool {
	return other.held && len(p.ids) == 0 && len(other.ids) == 0 && p.kind == other.kind && maps.Equal(p.fields, other.fields)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// scalars returns a document's top-level scalars as text, in the same form whether they come from a spec or from a call.
func scalars(document cloud.Document) map[string]string {
	found := map[string]string{}
	for key, value := range document {
		switch value := value.(type) {
		case float64:
			found[strings.ToLower(key)] = strconv.FormatFloat(value, 'f', -1, 64)
		case string, bool, int, int64:
			found[strings.ToLower(key)] = fmt.Sprint(value)
		}
	}
	return found
}
