package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// readKinds returns the library's kinds with what the documents say of them under the key `kinds`.
func (p *parser) readKinds(documents []*yamltree.Node) ack.Kinds {
	var keys []string
	for _, topic := range ack.Topics {
		keys = append(keys, string(topic))
	}
	kinds := p.kinds.Clone()
	for _, document := range documents {
		for _, entry := range p.Entries(document.Get("kinds")) {
			kind := kinds[p.kind(entry.Key)]
			p.Keys(entry.Value, keys...)
			if p.Err != nil {
				return kinds
			}
			for _, topic := range ack.Topics {
				if n := entry.Value.Get(string(topic)); n != nil {
					p.readTopic(kind, topic, n)
				}
			}
		}
	}
	return kinds
}

func (p *parser) readTopic(kind *ack.Kind, topic ack.Topic, n *yamltree.Node) {
	if topic == ack.Example {
		kind.Override(topic, n.Position(), p.Text(n))
		return
	}
	var values []string
	for _, item := range n.OneOrMany() {
		if value := p.topicValue(kind, topic, item); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if topic == ack.Immutable {
		kind.Add(topic, n.Position(), values...)
	} else {
		kind.Override(topic, n.Position(), values...)
	}
}

// topicValue reads and checks one value of a topic.
func (p *parser) topicValue(kind *ack.Kind, topic ack.Topic, n *yamltree.Node) string {
	if topic == ack.NotFound && n.Kind == yamltree.Mapping {
		p.Fail(n.Errorf(`put a code with a part of its message in quotes, as in "ValidationException: does not exist"`))
	}
	value := p.Text(n)
	if p.Err != nil {
		return ""
	}
	switch topic {
	case ack.Immutable:
		// These are not checked against the CRD, so that one list serves every version of a controller.
	case ack.Creation, ack.Read, ack.Deletion:
		// The tester makes the read by itself, so it must change nothing.
		if p.operation(n) != nil && cloud.IsRead(value) != (topic == ack.Read) {
			p.Fail(n.Errorf("%s cannot be the %s of a %s; a read is a Describe, Get or List operation, and a creation or a deletion is not", value, topic, kind.Name))
		}
	case ack.Ready, ack.Waiting, ack.Gone:
		if !validState.MatchString(value) {
			p.Fail(n.Errorf("%q is not a state; write VALUE, MEMBER=VALUE or MEMBER=*, with no space around the equals sign", value))
		}
	case ack.Unique:
		p.checkField(n, value, kind.Fields())
	case ack.CreateOnly, ack.WriteOnly, ack.Unordered, ack.Secret, ack.Documents, ack.IAMPolicies, ack.LateInitialized:
		// The key field has this prefix, so it is easy to write here too.
		value = strings.TrimPrefix(value, "spec.")
		p.checkField(n, value, kind.Paths())
	}
	return value
}

var validState = regexp.MustCompile(`^([\w.]+=)?[^=\s][^=]*$`)

func (p *parser) checkField(n *yamltree.Node, name string, known []string) {
	if !slices.Contains(known, name) {
		p.Fail(n.WithText(name).Unknown("field", known))
	}
}

// kind checks that a scalar names one of the controller's kinds.
func (p *parser) kind(n *yamltree.Node) string {
	name := p.Text(n)
	if _, known := p.kinds[name]; !known {
		p.Fail(n.Unknown("kind", slices.Collect(maps.Keys(p.kinds))))
	}
	return name
}
