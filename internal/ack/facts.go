package ack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Topic is what a fact is about. Its text is the key under `kinds` that overrides it.
type Topic string

// The topics whose values are operations.
const (
	Creation Topic = "creation"
	// Read says whether the resource exists.
	Read     Topic = "read"
	Deletion Topic = "deletion"
)

// The topics about AWS's replies.
const (
	// IDs are the members that identify the resource.
	IDs Topic = "ids"
	// NotFound and TerminalErrors are error codes. One of the first may go on with a colon and a part of the message.
	NotFound       Topic = "notFound"
	TerminalErrors Topic = "terminal"
	// A state is MEMBER=VALUE, MEMBER=* for any value, or a bare VALUE of whichever member holds the state.
	// MEMBER is the end of a dotted path in the reply to the read.
	Ready   Topic = "ready"
	Waiting Topic = "waiting"
	Gone    Topic = "gone"
)

// The topics whose values are dotted paths under spec. A path does not mention the positions in lists.
const (
	// Immutable fields cannot be edited at all, while an edit of a CreateOnly one reaches the controller.
	Immutable  Topic = "immutable"
	CreateOnly Topic = "createOnly"
	// WriteOnly members are in no reply.
	WriteOnly Topic = "writeOnly"
	Unordered Topic = "unordered"
	Secret    Topic = "secret"
	// Documents are texts that hold JSON or YAML.
	Documents Topic = "documents"
	// IAMPolicies are the documents that are in IAM's policy language.
	IAMPolicies Topic = "iamPolicies"
	// LateInitialized fields get AWS's default copied into the spec, and the controller waits for that.
	LateInitialized Topic = "lateInitialized"
	// Unique fields are those in which AWS lets no two resources agree, at least under one parent.
	Unique Topic = "unique"
)

// Example names the scenario that is to stand for the kind.
const Example Topic = "example"

// Topics lists them all.
var Topics = []Topic{
	Creation, Read, Deletion, IDs, NotFound, TerminalErrors, Ready, Waiting, Gone,
	Immutable, CreateOnly, WriteOnly, Unordered, Secret, Documents, IAMPolicies, LateInitialized, Unique, Example,
}

// The sources of facts, besides the position in a file.
const (
	FromCRD            = "the CRD"
	FromGenerator      = "generator.yaml"
	FromBotocore       = "botocore"
	FromCloudFormation = "CloudFormation"
	FromCleanRun       = "the clean run"
	FromNames          = "a rule about names"
)

// Fact is what one source says on one topic.
type Fact struct {
	Topic  Topic
	Values []string
	Source string
	// overrides means that no other source counts on the topic, and no rule about names.
	overrides bool
}

// String gives the fact in one line, as in `creation: PutRule (from generator.yaml)`.
func (f Fact) String() string {
	return fmt.Sprintf("%s: %s (from %s)", f.Topic, cmp.Or(strings.Join(f.Values, ", "), "none"), f.Source)
}

// Explain gives a line for each fact, in the order of Topics, and for each operation that is not known yet.
func (k *Kind) Explain() []string {
	facts, lines := k.Facts(), []string{fmt.Sprintf("leaves: %d (from %s)", len(k.Leaves()), FromCRD)}
	for _, topic := range Topics {
		before := len(lines)
		for _, fact := range facts {
			if fact.Topic == topic {
				lines = append(lines, fact.String())
			}
		}
		if len(lines) == before && (topic == Creation || topic == Read || topic == Deletion) {
			lines = append(lines, fmt.Sprintf("%s: left to %s", topic, FromCleanRun))
		}
	}
	return lines
}

// Add adds the values that are news, unless a file has overridden the topic.
func (k *Kind) Add(topic Topic, source string, values ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	known, overridden := k.lookUp(topic)
	news := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), func(value string) bool { return slices.Contains(known, value) })
	if len(news) > 0 && !overridden {
		k.facts = append(k.facts, Fact{Topic: topic, Values: news, Source: source})
	}
}

// Override makes values, which may be none, all that is known on a topic.
func (k *Kind) Override(topic Topic, source string, values ...string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.facts = slices.DeleteFunc(k.facts, func(f Fact) bool { return f.Topic == topic })
	k.facts = append(k.facts, Fact{Topic: topic, Values: values, Source: source, overrides: true})
}

// Facts returns all that is known, in the order in which it became so.
func (k *Kind) Facts() []Fact {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return slices.Clone(k.facts)
}

// Values returns what is known on a topic, without what a rule about names would add.
func (k *Kind) Values(topic Topic) []string {
	values, _ := k.known(topic)
	return values
}

func (k *Kind) known(topic Topic) (values []string, overridden bool) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.lookUp(topic)
}

// lookUp needs the lock.
func (k *Kind) lookUp(topic Topic) (values []string, overridden bool) {
	for _, f := range k.facts {
		if f.Topic == topic {
			values, overridden = append(values, f.Values...), overridden || f.overrides
		}
	}
	return values, overridden
}

// Is reports whether a dotted path under spec is among a topic's values, or is inside one of them.
func (k *Kind) Is(topic Topic, path string) bool {
	return slices.ContainsFunc(k.Values(topic), func(known string) bool { return strings.HasPrefix(path+".", known+".") })
}
