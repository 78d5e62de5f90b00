package gateway

import (
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
)

const tokenHeader = "X-Amz-Security-Token"

// ACK's runtime puts the kind that it is reconciling into the user agent of every call.
var kindInUserAgent = regexp.MustCompile(`CRDKind/(\w+)`)

// subjectOf returns the resource that a call is about, or nil. docs/architecture.md gives the three rules:
// the call's session token, an id in the call, and the fields that it repeats from a spec.
func (g *Gateway) subjectOf(call *Call, header http.Header) *Subject {
	g.mu.Lock()
	defer g.mu.Unlock()
	// The tester's calls carry a token, and so do the controller's once it has assumed a subject's role.
	if token := header.Get(tokenHeader); token != "" {
		return g.byToken(call, token)
	}
	match := kindInUserAgent.FindStringSubmatch(header.Get("User-Agent"))
	if match == nil {
		return byID(call, g.subjects)
	}
	kind := match[1]
	ofKind := slices.DeleteFunc(slices.Clone(g.subjects), func(s *Subject) bool { return s.profile.kind.String() != kind })
	if subject := byID(call, ofKind); subject != nil {
		return subject
	}
	return byFields(call, ofKind)
}

// byToken returns nil if the token's subject is gone, or is not what the call writes to. It needs g.mu.
func (g *Gateway) byToken(call *Call, token string) *Subject {
	i := slices.IndexFunc(g.subjects, func(s *Subject) bool { return s.token == token })
	if i < 0 || g.writesToAnother(call, g.subjects[i]) {
		return nil
	}
	if call.Caller == Controller {
		g.subjects[i].identify()
	}
	return g.subjects[i]
}

// writesToAnother reports whether the controller, while it reconciles s, writes to another resource and not to s.
// A creation is exempt, since it may name only a parent. It needs g.mu.
func (g *Gateway) writesToAnother(call *Call, s *Subject) bool {
	if call.Caller != Controller || !call.IsWrite() || s.profile.creates(call) {
		return false
	}
	if s.profile.hasIDAmong(document.Texts(call.Parameters)) {
		return false
	}
	// EC2 takes "default" in place of an id, to mean none.
	ofItsKind := slices.DeleteFunc(s.profile.kind.IDsIn(call.Parameters), func(id string) bool { return id == "default" })
	if len(ofItsKind) > 0 {
		return true
	}
	// A call may name only another resource and still be about s: if it creates s there, under whatever
	// verb, or if it is named for the kind of s, as when it detaches s.
	awaitsCreation := len(s.profile.ids) == 0
	namedForItsKind := strings.HasSuffix(strings.ToLower(call.Action), strings.ToLower(s.profile.kind.String()))
	return !awaitsCreation && !namedForItsKind && byID(call, g.subjects) != nil
}

// byID returns the candidate whose id is among the call's parameters, or nil.
// A call that names several is about the most active one.
func byID(call *Call, candidates []*Subject) *Subject {
	texts := document.Texts(call.Parameters)
	var best *Subject
	for _, s := range candidates {
		isMoreActive := best == nil || s.profile.activity() > best.profile.activity()
		if isMoreActive && s.profile.hasIDAmong(texts) {
			best = s
		}
	}
	return best
}

// byFields returns the one candidate that best fits a call which names none of them, or nil.
// Only a creation, or a read that lists everything, has a reason not to name its resource.
func byFields(call *Call, candidates []*Subject) *Subject {
	sent := scalars(call.Parameters)
	var best *Subject
	var bestRank []int
	for _, s := range candidates {
		agreement := s.profile.agreement(sent)
		isListing := !call.IsWrite() && len(s.profile.kind.IDsIn(call.Parameters)) == 0
		if agreement < 0 || !isListing && !s.profile.creates(call) {
			continue
		}
		awaitsCreation := call.IsWrite() && len(s.profile.ids) == 0
		rank := []int{agreement, s.profile.activity(), oneIf(awaitsCreation)}
		switch slices.Compare(rank, bestRank) {
		case +1:
			best, bestRank = s, rank
		case 0:
			best = nil // Two fit equally well, and only a better one can still be chosen.
		}
	}
	return best
}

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
