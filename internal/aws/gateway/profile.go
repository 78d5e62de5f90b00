package gateway

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Kind is what the gateway needs to know of a resource's kind. Package ack, which has that, is above this one.
type Kind interface {
	String() string
	Creates(action string) bool
	IDsIn(input document.Object) []string
	IDsInReply(reply document.Object) []string
	SecretsIn(spec document.Object) []document.Leaf
}

// profile is what the gateway knows of a subject, to match calls against.
type profile struct {
	kind Kind
	// ids are the resource's name in AWS, its ARN, and the like. It may have none before its creation.
	ids map[string]bool
	// fields are the scalars at the top of its spec, by their names in lower case.
	fields map[string]string
	// held is set until Release, and reconciling follows SetReconciling.
	held, reconciling bool
	// identified means that its calls can be told from those of another with the same spec.
	identified bool
}

func newProfile(kind Kind, spec document.Object) profile {
	p := profile{kind: kind, ids: map[string]bool{}, held: true, reconciling: true}
	p.setSpec(spec)
	return p
}

// setSpec keeps the earlier ids, since an edit can give the resource another name while AWS still has the old.
func (p *profile) setSpec(spec document.Object) {
	p.fields = scalars(spec)
	for _, id := range p.kind.IDsIn(spec) {
		p.ids[id] = true
	}
}

// hasIDAmong also looks after the last slash, since a controller may put something before a name, such as KMS's "alias/".
func (p *profile) hasIDAmong(texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return p.ids[text] || p.ids[path.Base(text)] })
}

// creates reports whether a call makes the resource, or anything else that is new and so may have no id yet.
func (p *profile) creates(call *Call) bool {
	return p.kind.Creates(call.Action) || cloud.IsCreation(call.Action)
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
	return other.held && len(p.ids) == 0 && len(other.ids) == 0 && !other.identified && p.kind.String() == other.kind.String() && maps.Equal(p.fields, other.fields)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// scalars returns an object's top-level scalars as text, in the same form whether they come from a spec or from a call.
func scalars(object document.Object) map[string]string {
	found := map[string]string{}
	for key, value := range object {
		if text, single := document.ValueOf(value).Scalar(); single {
			found[strings.ToLower(key)] = text
		}
	}
	return found
}
