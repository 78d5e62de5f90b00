package ack

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ackdrift/ackdrift/internal/document"
)

// The annotations that ACK's runtime reads.
const (
	// IgnoreAnnotation lists the fields whose drift the runtime leaves alone.
	IgnoreAnnotation         = "services.k8s.aws/ignore-field-drift"
	ReadOnlyAnnotation       = "services.k8s.aws/read-only"
	DeletionPolicyAnnotation = "services.k8s.aws/deletion-policy"
	AdoptionPolicyAnnotation = "services.k8s.aws/adoption-policy"
	AdoptionFieldsAnnotation = "services.k8s.aws/adoption-fields"
	// AdoptedAnnotation is the runtime's own mark.
	AdoptedAnnotation = "services.k8s.aws/adopted"
)

// The conditions that ACK's runtime sets.
const (
	SyncedCondition      = "ACK.ResourceSynced"
	TerminalCondition    = "ACK.Terminal"
	RecoverableCondition = "ACK.Recoverable"
	LateInitCondition    = "ACK.LateInitialized"
	ReferencesCondition  = "ACK.ReferencesResolved"
)

// String returns the kind's name.
func (k *Kind) String() string { return k.Name }

// Object is one version of a custom resource.
type Object struct{ *unstructured.Unstructured }

// Condition is an item of status.conditions.
type Condition struct{ Type, Status, Reason, Message string }

// Holds reports whether the condition is there, and True.
func (c Condition) Holds() bool { return c.Status == "True" }

// Annotate adds an annotation to a manifest.
func (o Object) Annotate(key, value string) {
	o.SetAnnotations(labels.Merge(o.GetAnnotations(), labels.Set{key: value}))
}

// ARN is empty until the controller has one.
func (o Object) ARN() string {
	arn, _ := o.At("status.ackResourceMetadata.arn").Scalar()
	return arn
}

// Spec may be nil.
func (o Object) Spec() document.Object {
	spec, _ := o.Object["spec"].(document.Object)
	return spec
}

// Status may be nil.
func (o Object) Status() document.Object {
	status, _ := o.Object["status"].(document.Object)
	return status
}

// At returns the value at a dotted path, such as spec.port.
func (o Object) At(path string) document.Value {
	return document.At(o.Object, path)
}

// Conditions returns them all.
func (o Object) Conditions() (conditions []Condition) {
	items, _ := o.Status()["conditions"].([]any)
	for _, item := range items {
		fields, _ := item.(document.Object)
		text := func(key string) string {
			value, _ := fields[key].(string)
			return value
		}
		conditions = append(conditions, Condition{text("type"), text("status"), text("reason"), text("message")})
	}
	return conditions
}

// Condition returns an empty one if the object has none of that type.
func (o Object) Condition(conditionType string) Condition {
	for _, c := range o.Conditions() {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}

// Synced reports whether the controller says that AWS is as the spec wants it.
func (o Object) Synced() bool { return o.Condition(SyncedCondition).Holds() }

// Terminal reports whether the controller has given up until the spec changes.
func (o Object) Terminal() bool { return o.Condition(TerminalCondition).Holds() }

// Unresolved reports whether the spec refers to a resource that the controller cannot use.
func (o Object) Unresolved() bool {
	references := o.Condition(ReferencesCondition)
	return references.Type != "" && !references.Holds()
}

// AwaitsRetry reports whether the conditions are those of an error that the runtime retries by itself.
// It does not retry a Terminal resource, and one that is simply not Synced yet it looks at only every 30 s.
func (o Object) AwaitsRetry() bool {
	status := o.Condition(SyncedCondition).Status
	return status != "True" && status != "False" && !o.Terminal()
}

// Problem returns what the conditions tell the user about a resource that is not Synced, or "".
func (o Object) Problem() string {
	if o.Synced() {
		return ""
	}
	for _, c := range []Condition{o.Condition(TerminalCondition), o.Condition(RecoverableCondition)} {
		if c.Holds() && c.Message != "" {
			return document.OneLine(c.Message)
		}
	}
	return document.OneLine(cmp.Or(o.Condition(ReferencesCondition).Reason, o.Condition(SyncedCondition).Reason))
}

// String gives the conditions, with their explanations unless the resource is Synced.
func (o Object) String() string {
	var parts []string
	for _, c := range o.Conditions() {
		if !strings.HasPrefix(c.Type, "ACK.") {
			continue // Ready only repeats the others.
		}
		part := c.Type + "=" + c.Status
		why := strings.Trim(c.Message+": "+c.Reason, ": ")
		if why != "" && !o.Synced() {
			part += " (" + document.OneLine(why) + ")"
		}
		parts = append(parts, part)
	}
	return cmp.Or(strings.Join(parts, ", "), "no conditions")
}
