package store

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// words are those of a name, in lower case and in the singular.
type words []string

func wordsOf(name string) words {
	all := model.Words(name)
	for i, word := range all {
		all[i] = singular(word)
	}
	return all
}

func singular(word string) string {
	switch {
	case hasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case hasSuffix(word, "sses", "xes", "uses", "iases"):
		return strings.TrimSuffix(word, "es")
	case hasSuffix(word, "ss", "us", "ias", "is"):
		return word
	default:
		return strings.TrimSuffix(word, "s")
	}
}

func hasSuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

func (w words) last() string {
	if len(w) == 0 {
		return ""
	}
	return w[len(w)-1]
}

func (w words) has(some ...string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(some, word) })
}

// within reports whether other has each of the words.
func (w words) within(other words) bool {
	return !slices.ContainsFunc(w, func(word string) bool { return !other.has(word) })
}

func (w words) endsWith(end words) bool {
	return len(end) <= len(w) && slices.Equal(w[len(w)-len(end):], end)
}

// index returns where a phrase starts, or -1.
func (w words) index(phrase words) int {
	for i := 0; i+len(phrase) <= len(w); i++ {
		if slices.Equal(w[i:i+len(phrase)], phrase) {
			return i
		}
	}
	return -1
}

func (w words) withoutPhrase(phrase words) words {
	if i := w.index(phrase); i >= 0 {
		return slices.Concat(w[:i], w[i+len(phrase):])
	}
	return w
}

func (w words) without(some ...string) words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return slices.Contains(some, word) })
}

// set gives the words in no order, and each once.
func (w words) set() string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(w))), " ")
}

var (
	// idWords end the name of a member that says which resource is meant.
	idWords = words(model.IDWords)
	// fillers are in one of two names for the same thing, as in ClientIDList or NewPath.
	fillers = words{"new", "list", "text", "document", "config", "configuration", "specification", "setting", "input"}
	// wrapperWords are fillers in the name of a structure, as in TableDescription.
	wrapperWords = words{"description", "summary", "detail", "info", "metadata", "response", "definition"}
	// synonyms make EnableValidation the same as ValidationEnabled.
	synonyms = map[string]string{"enable": "enabled", "identifier": "id"}
)

// name is a member's, in the forms by which it is compared with others, from the strictest on.
type name struct {
	// exact leaves out the noun, so that a Table's TableName is its "name".
	exact string
	// loose is the set of the words that are no fillers, and bare the same without the idWord at the end.
	loose, bare string
	idWord      string
}

// isOwnID reports whether the member is one of the resource's own ids.
func (n name) isOwnID() bool { return idWords.has(n.exact) }

// nameOf takes the words of the member, and those of its operation that say what it is about, if any.
func (n *noun) nameOf(member string, shape *model.Shape, topic ...string) name {
	key := nameKey{member, strings.Join(topic, " "), isStructure(shape) || isStructure(shape.Element())}
	known, found := n.names[key]
	if !found {
		known = n.newName(key, topic)
		n.names[key] = known
	}
	return known
}

type nameKey struct {
	member, topic string
	isStructure   bool
}

func (n *noun) newName(key nameKey, topic words) name {
	spelt, all := model.Words(key.member), wordsOf(key.member)
	if len(all) > 1 && all[0] == "new" {
		spelt, all = spelt[1:], all[1:]
	}
	var result name
	if idWords.has(all.last()) {
		result.idWord = all.last()
	}
	switch {
	case len(topic) > 0:
	case result.idWord != "" && (n.words.endsWith(all[:len(all)-1]) || len(all) == 2 && all[0] == "resource" && !n.namesAnother):
		spelt, all = spelt[len(all)-1:], all[len(all)-1:]
	case slices.Equal(spelt, n.words) && !key.isStructure && !n.hasContent:
		return name{exact: "name", loose: "name", idWord: "name"}
	case all.index(n.words) == 0 && len(all) > len(n.words):
		spelt = spelt[len(n.words):]
	}
	if len(topic) == 0 {
		result.exact = strings.Join(spelt, "")
	}

	loose := slices.Concat(topic, all.withoutPhrase(n.words)).without(fillers...)
	if key.isStructure {
		loose = loose.without(wrapperWords...)
	}
	for i, word := range loose {
		if synonym := synonyms[word]; synonym != "" {
			loose[i] = synonym
		}
	}
	result.loose, result.bare = loose.set(), loose.set()
	if result.idWord != "" {
		result.bare = loose[:len(loose)-1].set()
	}
	return result
}

// unlike is the distance of two names that are not for the same thing.
const unlike = 3

// distance is 0 for two names that are exactly the same, and grows with each form that is looser.
func distance(a, b name) int {
	// RoleArn may stand for Role, and KmsKeyArn for KmsKeyId, but RoleName does not for RoleArn.
	sameSortOfID := a.idWord == "" || b.idWord == "" || a.idWord != "name" && b.idWord != "name"
	switch {
	case a.exact != "" && a.exact == b.exact:
		return 0
	case a.loose != "" && a.loose == b.loose:
		return 1
	case a.bare != "" && a.bare == b.bare && sameSortOfID:
		return 2
	default:
		return unlike
	}
}

// closest returns the field that a name stands for, or nil. It passes over one that a rival name is closer to.
func (f fields) closest(wanted name, rivals []name) *field {
	var best *field
	least := unlike
	for _, candidate := range f {
		d := distance(wanted, candidate.name)
		if d < least && !slices.ContainsFunc(rivals, func(rival name) bool { return distance(rival, candidate.name) < d }) {
			best, least = candidate, d
		}
	}
	return best
}

// namesIn returns those of a structure's members.
func (n *noun) namesIn(shape *model.Shape) (names []name) {
	for member, described := range shape.Members {
		names = append(names, n.nameOf(member, described.Shape))
	}
	return names
}

func isStructure(shape *model.Shape) bool { return shape.Type == model.Structure && !shape.Document }

// isNoise reports whether a member of an input is about the call, and not about the resource.
func isNoise(member string, of *model.Shape) bool {
	all, described, isRequired := wordsOf(member), of.Members[member], slices.Contains(of.Required, member)
	isToken := all.last() == "token" && (described.IdempotencyToken || all.has("next", "client", "update", "lock", "idempotency", "page", "pagination"))
	return described.IdempotencyToken && !isRequired || isToken || all[0] == "expected" ||
		slices.Contains([]string{"marker", "limit", "force", "dry run", "max result", "item max", "max record"}, all.set())
}

// isGeneric reports whether a member's name means nothing without that of its structure.
func isGeneric(member string) bool {
	return slices.Contains([]string{"name", "id", "arn", "status", "state", "type", "description", "enabled"}, strings.ToLower(member))
}
