package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
)

// Hidden is what an artifact may show of a call that has secrets.
type Hidden struct {
	Parameters, Reply document.Object
	secrets           []string
}

// Public returns the call with redact.Mark in the place of each secret.
func (c *Call) Public() *Call {
	if c.Hidden == nil {
		return c
	}
	public := *c
	public.Parameters, public.Reply, public.Hidden = c.Hidden.Parameters, c.Hidden.Reply, nil
	return &public
}

// Redact keeps the values of a Secret out of the journal, and out of all else that the run writes.
func (g *Gateway) Redact(secrets ...string) {
	g.opts.Redactor.Add(secrets...)
	for _, secret := range secrets {
		g.secretValues.Store(secret, true)
	}
}

// HideText returns text as the run would write it.
func (g *Gateway) HideText(text string) string { return g.opts.Redactor.String(text) }

// isFromSecret reports whether a value came from a Secret, or from a secret field of a spec, to a member that takes one.
func (g *Gateway) isFromSecret(place model.Place, text string) bool {
	if _, isInSecret := g.secretValues.Load(text); !isInSecret || text == "" {
		return false
	}
	_, isReferred := g.secretMembers.Load(strings.ToLower(place.Name))
	return isReferred
}

// noteSecretReferences finds the members that a part of a spec fills from a Secret.
func (g *Gateway) noteSecretReferences(field model.Place, data any) {
	places := map[string]model.Place{"": field}
	document.Walk(data, func(path string, value any) bool {
		object, _ := value.(document.Object)
		if place := places[path]; place.IsSecretReference(object) {
			g.secretMembers.Store(strings.ToLower(place.Name), true)
		}
		for key := range object {
			places[path+"."+key] = places[path].Member(object, key)
		}
		return true
	})
}

// hide returns a copy of decoded JSON without its secrets, and those secrets. From now on, the ones
// that cannot be mistaken for other text are hidden wherever they turn up.
func (g *Gateway) hide(at model.Place, data any) (public any, secrets []string) {
	public = at.Map(data, func(place model.Place, value any) any {
		text, isText := value.(string)
		if !place.HoldsSecret(value) && !g.isFromSecret(place, text) {
			return value
		}
		if isText {
			secrets = append(secrets, text)
		} else {
			secrets = append(secrets, fmt.Sprint(value))
		}
		if place.IsNamedSecret || redact.IsDistinctive(text) {
			g.opts.Redactor.Add(text)
		}
		return redact.Mark
	})
	return public, secrets
}

// hideIn finds the secrets in a call's parameters, and in its reply once it has one. The operation may be nil.
func (g *Gateway) hideIn(call *Call, operation *model.Operation) {
	var input, output model.Place
	if operation != nil {
		input, output = operation.Input.Place(), operation.Output.Place()
	}
	parameters, sent := g.hide(input, call.Parameters)
	reply, received := g.hide(output, call.Reply)
	if len(sent)+len(received) == 0 {
		return
	}
	call.Hidden = &Hidden{Parameters: call.Parameters, Reply: call.Reply, secrets: append(sent, received...)}
	if len(sent) > 0 {
		call.Hidden.Parameters = parameters.(document.Object)
	}
	if len(received) > 0 {
		call.Hidden.Reply = reply.(document.Object)
	}
}

// hideInRefusal hides the secrets that a refusal quotes. AWS may have them from an earlier call about the subject, which may be nil.
func (g *Gateway) hideInRefusal(call *Call, subject *Subject) {
	code, message, refused := strings.Cut(call.Error, ": ")
	if !refused {
		return
	}
	public := message
	if call.Hidden != nil {
		public = redact.Quotations(public, call.Hidden.secrets)
	}
	if subject != nil {
		public = redact.Quotations(public, subject.Secrets(""))
	}
	// The caller gets the real message, and repeats it in its log and its conditions.
	g.opts.Redactor.Reword(message, public)
	call.Error = code + ": " + public
}

// undecodedBody is what the journal keeps of a reply in which it cannot tell the secrets from the rest.
func undecodedBody(operation *model.Operation, body []byte) string {
	if operation != nil && operation.Output.Shape.CanHoldSecret() {
		return redact.Mark
	}
	return redact.Elements(fmt.Sprintf("%.*s", maxUndecodedChars, body))
}

// HideSpec returns a spec of the subject's, or a patch for it, with redact.Mark in the place of each secret.
// It keeps those for Secrets, since a value that the controller never sends is in no call.
func (s *Subject) HideSpec(spec document.Object) document.Object {
	g, public := s.gateway, document.Object{}
	for _, leaf := range s.profile.kind.SecretsIn(spec) {
		if !redact.IsMadeUp(leaf.Text) {
			g.secretMembers.Store(strings.ToLower(leaf.Key()), true)
			g.secretValues.Store(leaf.Text, true)
		}
	}
	for field, value := range spec {
		place := g.codec.Service().FieldPlace(s.profile.kind.String(), field)
		g.noteSecretReferences(place, value)
		var secrets []string
		public[field], secrets = g.hide(place, value)
		g.mu.Lock()
		for _, secret := range secrets {
			s.secrets[secret], s.secretFields[field] = true, true
		}
		g.mu.Unlock()
	}
	return public
}

// Secrets returns the values to hide in what is said about a top-level field of the subject's spec, or
// about any if that is "". A field with no secret may have the same value as a secret, such as "true", by chance.
func (s *Subject) Secrets(field string) []string {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	secrets := maps.Clone(s.secrets)
	if len(secrets) > 0 && field != "" && !s.secretFields[field] {
		for _, call := range s.calls {
			public := call.Public()
			for _, text := range document.Texts(public.Parameters, public.Reply) {
				delete(secrets, text)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(secrets), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
}
