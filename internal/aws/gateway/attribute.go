package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

const tokenHeader = "X-Amz-Security-Token"

// ACK's runtime puts the kind that it is reconciling into the user agent of every call.
var kindInUserAgent = regexp.MustCompile(`CRDKind/(\w+)`)

// subjectOf returns the resource that a call is about, or nil. A session token settles that: the
// tester's calls carry one, and so do the controller's once it has assumed a subject's role.
// Otherwise the call's parameters have to say.
func (g *Gateway) subjectOf(call *Call, header http.Header) *Subject {
	g.mu.Lock()
	defer g.mu.Unlock()
	token := header.Get(tokenHeader)
	kind := ""
	if match := kindInUserAgent.FindStringSubmatch(header.Get("User-Agent")); match != nil {
		kind = match[1]
	}
	var candidates []*Subject
	var profiles []profile
	for _, s := range g.subjects {
		if s.token == token && !g.aimsElsewhere(call, s) {
			return s
		}
		if kind == "" || s.profile.kind == kind {
			candidates, profiles = append(candidates, s), append(profiles, s.profile)
		}
	}
	if token != "" {
		return nil // Its subject is gone, or is not what it writes to.
	}
	i := named(call.Parameters, profiles)
	if i < 0 && kind != "" {
		i = resembled(call.Action, call.Parameters, profiles)
	}
	if i < 0 {
		return nil
	}
	return candidates[i]
}

// aimsElsewhere reports whether the controller, while it reconciles s, writes to another resource and not to s.
// It needs g.mu.
func (g *Gateway) aimsElsewhere(call *Call, s *Subject) bool {
	if call.Caller != Controller || !call.IsWrite() || IsCreate(call.Action) || named(call.Parameters, []profile{s.profile}) >= 0 {
		return false
	}
	namesOther := slices.ContainsFunc(g.subjects, func(other *Subject) bool { return named(call.Parameters, []profile{other.profile}) >= 0 })
	return namesOther || len(identifiers(s.profile.kind, call.Parameters, topLevel)) > 0
}

// profile is what a call can be matched against.
type profile struct {
	kind string
	// ids are the resource's name in AWS, its ARN, and the like. It can have none before its creation.
	ids map[string]bool
	// fields are the scalars at the top of its spec, by their names in lower case.
	fields            map[string]string
	held, reconciling bool
}

func newProfile(kind string, spec cloud.Document) profile {
	p := profile{kind: kind, ids: map[string]bool{}, fields: scalars(spec), held: true, reconciling: true}
	for _, id := range identifiers(kind, spec, topLevel) {
		p.ids[id] = true
	}
	return p
}

func (p profile) isTwinOf(other profile) bool {
	return other.held && len(p.ids) == 0 && len(other.ids) == 0 && p.kind == other.kind && maps.Equal(p.fields, other.fields)
}

// named returns the index of the profile whose id is among the parameters, or -1.
// A call that names several is about the one that is under test.
func named(parameters cloud.Document, profiles []profile) int {
	texts := wire.Strings(parameters)
	best, bestRank := -1, -1
	for i, p := range profiles {
		rank := count(p.reconciling, p.held)
		if rank > bestRank && slices.ContainsFunc(texts, func(text string) bool { return p.ids[text] }) {
			best, bestRank = i, rank
		}
	}
	return best
}

// resembled returns the index of the one profile that best fits a call which names none of them, or -1.
// Only a creation, or a read that lists everything, has a reason not to name its resource.
func resembled(action string, parameters cloud.Document, profiles []profile) int {
	if len(profiles) == 0 {
		return -1
	}
	lists := cloud.IsRead(action) && len(identifiers(profiles[0].kind, parameters, topLevel)) == 0
	if !lists && !IsCreate(action) {
		return -1
	}
	sent := scalars(parameters)
	ranks := make([][]int, len(profiles))
	for i, p := range profiles {
		ranks[i] = []int{agreement(p.fields, sent), count(p.reconciling, p.held), count(IsCreate(action) && len(p.ids) == 0)}
	}
	top := slices.MaxFunc(ranks, slices.Compare)
	isTop := func(rank []int) bool { return slices.Equal(rank, top) }
	best := slices.IndexFunc(ranks, isTop)
	if top[0] < 0 || slices.ContainsFunc(ranks[best+1:], isTop) {
		return -1
	}
	return best
}

// agreement counts the fields that a call repeats, less those that it contradicts.
func agreement(fields, sent map[string]string) int {
	score := 0
	for name, value := range sent {
		declared, isDeclared := fields[name]
		if isDeclared {
			score += cmp.Or(count(declared == value), -1)
		}
	}
	return score
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// IsCreate reports whether action makes a new resource. EC2's CreateTags only changes one that exists.
func IsCreate(action string) bool {
	if action == "CreateTags" {
		return false
	}
	return strings.HasPrefix(action, "Create") || strings.HasPrefix(action, "Allocate") || strings.HasPrefix(action, "Run")
}

// How deep identifiers looks. Further down are the ids of other things, such as a group's targets.
const (
	topLevel   = 0
	nestedOnce = 1
)

var identifierKey = regexp.MustCompile(`^(.*)(arn|id|url|name)s?$`)

// Identifiers returns the ids of a resource of some kind in its status, or in the reply to its creation.
func Identifiers(kind string, document cloud.Document) []string {
	return identifiers(kind, document, nestedOnce)
}

// identifiers returns the values of the keys that identify a resource of this kind, by AWS's
// conventions. For a SecurityGroup those are SecurityGroupArn, GroupId or Name, but not VpcId.
func identifiers(kind string, document cloud.Document, depth int) []string {
	var ids []string
	for key, value := range document {
		match := identifierKey.FindStringSubmatch(strings.ToLower(key))
		isIdentifier := match != nil && strings.HasSuffix(strings.ToLower(kind), match[1])
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			if text, isText := item.(string); isText && isIdentifier && text != "" {
				ids = append(ids, text)
			}
			if inner, isObject := item.(cloud.Document); isObject && depth > 0 {
				ids = append(ids, identifiers(kind, inner, depth-1)...)
			}
		}
	}
	return ids
}

// scalars spells a document's top-level scalars alike, whether they come from a spec or from a call.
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
