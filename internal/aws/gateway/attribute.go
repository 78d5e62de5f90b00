package gateway

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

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
