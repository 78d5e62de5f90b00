package drift

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
)

// The conditions that ACK's runtime sets.
const (
	syncedCondition      = "ACK.ResourceSynced"
	terminalCondition    = "ACK.Terminal"
	recoverableCondition = "ACK.Recoverable"
	referencesCondition  = "ACK.ReferencesResolved"
)

// state reads ACK's conventions from one version of an object.
type state struct{ *unstructured.Unstructured }

type condition struct{ kind, status, reason, message string }

func (c condition) holds() bool { return c.status == "True" }

func (s state) arn() string {
	arn, _, _ := unstructured.NestedString(s.Object, "status", "ackResourceMetadata", "arn")
	return arn
}

// part returns the metadata, the spec or the status.
func (s state) part(name string) cloud.Document {
	part, _ := s.Object[name].(cloud.Document)
	return part
}

func (s state) conditions() []condition {
	items, _ := s.part("status")["conditions"].([]any)
	var conditions []condition
	for _, item := range items {
		fields, _ := item.(cloud.Document)
		text := func(key string) string {
			value, _ := fields[key].(string)
			return value
		}
		conditions = append(conditions, condition{text("type"), text("status"), text("reason"), text("message")})
	}
	return conditions
}

// condition returns an empty one if the object has none of that kind.
func (s state) condition(kind string) condition {
	for _, c := range s.conditions() {
		if c.kind == kind {
			return c
		}
	}
	return condition{}
}

func (s state) synced() bool { return s.condition(syncedCondition).holds() }

func (s state) terminal() bool { return s.condition(terminalCondition).holds() }

func (s state) recoverable() bool { return s.condition(recoverableCondition).holds() }

// unresolved reports whether the spec refers to a resource that the controller cannot use.
func (s state) unresolved() bool {
	references := s.condition(referencesCondition)
	return references.kind != "" && !references.holds()
}

// stalled reports whether the conditions are ones that a reconcile can write without any call to AWS.
func (s state) stalled() bool {
	// The SDK checks an input before it sends it.
	unsent := strings.Contains(s.condition(recoverableCondition).message, "validation error(s) found")
	return s.terminal() || s.unresolved() || unsent
}

// at returns the value at a dotted path, such as spec.port.
func (s state) at(path string) document.Value { return document.ValueOf(s.raw(path)) }

// raw is at, as decoded JSON.
func (s state) raw(path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(s.Object, strings.Split(path, ".")...)
	return value
}

// String gives the conditions, with their explanations unless the resource is Synced.
func (s state) String() string {
	var parts []string
	for _, c := range s.conditions() {
		if !strings.HasPrefix(c.kind, "ACK.") {
			continue // Ready only repeats the others.
		}
		part := c.kind + "=" + c.status
		why := strings.Trim(c.message+": "+c.reason, ": ")
		if why != "" && !s.synced() {
			part += " (" + oneLine(why) + ")"
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return "no conditions"
	}
	return strings.Join(parts, ", ")
}
