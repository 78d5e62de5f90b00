// Package ack knows ACK's conventions: what a custom resource's annotations and conditions mean, and what each Kind is in AWS.
package ack

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Kind is a custom resource that a controller manages, with all that is known of it. It is safe for concurrent use.
type Kind struct {
	Name     string
	Resource schema.GroupVersionResource
	// Spec and Status are the CRD's schemas. They are shared, and must not be modified.
	Spec, Status *model.Shape
	// references are by the member's own name in lower case.
	references map[string]Reference

	mu    sync.RWMutex
	facts []Fact
}

// Kinds are a controller's, by name.
type Kinds map[string]*Kind

// Clone returns kinds whose facts can change without changing these.
func (kinds Kinds) Clone() Kinds {
	clones := Kinds{}
	for name, k := range kinds {
		clones[name] = &Kind{Name: k.Name, Resource: k.Resource, Spec: k.Spec, Status: k.Status, references: k.references, facts: k.Facts()}
	}
	return clones
}

// Fields lists the top-level fields of the kind's spec.
func (k *Kind) Fields() []string { return k.Spec.Fields() }

// MutableFields are those of the Fields that can be edited, without the references that only fill in another.
func (k *Kind) MutableFields() []string {
	return slices.DeleteFunc(k.Fields(), func(field string) bool { return k.Is(Immutable, field) || k.Target(field) != "" })
}

// Service returns ACK's name for the kind's service.
func (k *Kind) Service() string { return serviceOf(k.Resource.Group) }

func serviceOf(group string) string {
	name, _, _ := strings.Cut(group, ".")
	return name
}

// ServiceOf returns ACK's name for the service of a controller, which is the first word of its CRDs' group.
func ServiceOf(crds []apiextensionsv1.CustomResourceDefinition) (string, error) {
	var names []string
	for _, crd := range crds {
		if name := serviceOf(crd.Spec.Group); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return "", errors.New("its config/default has no CRD of an AWS service")
	case 1:
		return names[0], nil
	default:
		return "", fmt.Errorf("its config/default has the CRDs of several services, %s; want those of one", strings.Join(names, " and "))
	}
}

// KindsOf describes the stored version of each CRD. Fill adds what the CRDs do not say.
func KindsOf(crds []apiextensionsv1.CustomResourceDefinition) Kinds {
	kinds := Kinds{}
	for _, crd := range crds {
		for _, version := range crd.Spec.Versions {
			if !version.Storage || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
				continue
			}
			parts := version.Schema.OpenAPIV3Schema.Properties
			spec, status := parts["spec"], parts["status"]
			k := &Kind{
				Name:     crd.Spec.Names.Kind,
				Resource: schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural},
				Spec:     shapeOf(&spec),
				Status:   shapeOf(&status),
			}
			k.Add(Immutable, FromCRD, immutableFields(&spec)...)
			k.Add(Unique, FromNames, "name")
			kinds[k.Name] = k
		}
	}
	return kinds
}

// immutableFields finds the rule that ACK's code generator writes for `is_immutable`.
func immutableFields(spec *apiextensionsv1.JSONSchemaProps) []string {
	var fields []string
	for name, field := range spec.Properties {
		for _, validation := range field.XValidations {
			rule := strings.Join(strings.Fields(validation.Rule), "")
			if rule == "self==oldSelf" || rule == "oldSelf==self" {
				fields = append(fields, name)
			}
		}
	}
	return fields
}

// Creates reports whether an operation makes a resource of the kind.
func (k *Kind) Creates(action string) bool {
	if known, overridden := k.known(Creation); overridden || len(known) > 0 {
		return slices.Contains(known, action)
	}
	return cloud.IsCreation(action) && strings.HasSuffix(strings.ToLower(action), strings.ToLower(k.Name))
}

// Deletes reports whether an operation deletes the resource that another has created.
func (k *Kind) Deletes(action, creation string) bool {
	known, overridden := k.known(Deletion)
	return slices.Contains(known, action) || !overridden && cloud.Undoes(action, creation, k.Name)
}

// IsNotFound reports whether AWS says by an error that there is no such resource.
func (k *Kind) IsNotFound(code, message string) bool {
	known, overridden := k.known(NotFound)
	matches := func(value string) bool {
		wantedCode, part, _ := strings.Cut(value, ":")
		return code == wantedCode && strings.Contains(message, strings.TrimSpace(part))
	}
	return code != "" && (slices.ContainsFunc(known, matches) || !overridden && cloud.IsNotFoundCode(code))
}

// IsID reports whether a member of a spec, a status or a call identifies a resource of the kind.
// By name, those of a SecurityGroup are SecurityGroupArn, GroupId or Name, but not VpcId.
func (k *Kind) IsID(member string) bool {
	known, overridden := k.known(IDs)
	if slices.ContainsFunc(known, func(id string) bool { return strings.EqualFold(id, member) }) {
		return true
	}
	of, isID := model.CutID(strings.TrimSuffix(member, "s"))
	return !overridden && isID && strings.HasSuffix(strings.ToLower(k.Name), of)
}

// IDsIn returns the kind's ids in a spec or in a call's input.
func (k *Kind) IDsIn(input document.Object) []string { return k.ids(input, 1) }

// IDsInReply returns those in a status or in the reply to a creation, which may wrap them in one object.
func (k *Kind) IDsInReply(reply document.Object) []string { return k.ids(reply, 2) }

// ids looks no deeper than it is told, since further down are the ids of other things, such as a group's targets.
func (k *Kind) ids(object document.Object, depth int) (ids []string) {
	document.Walk(object, func(path string, value any) bool {
		if text, isText := value.(string); isText && text != "" && k.IsID(document.LastKey(path)) {
			ids = append(ids, text)
		}
		_, isObject := value.(document.Object)
		return !isObject || strings.Count(path, ".") < depth
	})
	return ids
}

// Reference says which value of which kind a member holds. A CRD does not say that, and generator.yaml does.
type Reference struct {
	Kind string `json:"resource"`
	// Path is as in Status.ACKResourceMetadata.ARN.
	Path string `json:"path"`
	// Service is set if the kind is another controller's.
	Service string `json:"service_name"`
}

// Reference returns what a member of some name refers to, at whatever depth of the spec it is.
func (k *Kind) Reference(member string) (to Reference, declared bool) {
	to, declared = k.references[strings.ToLower(member)]
	return to, declared
}

// Target returns the member that the one at a dotted path fills in, as policyRefs does policies and
// vpcRef does vpcID. It returns "" for a member that is no such reference.
func (k *Kind) Target(path string) string {
	var candidates []string
	if stem, isList := strings.CutSuffix(path, "Refs"); isList {
		candidates = []string{stem + "s", stem + "IDs", stem + "ARNs", stem + "Names", stem + "Identifiers", strings.TrimSuffix(stem, "y") + "ies", stem}
	} else if stem, isReference := strings.CutSuffix(path, "Ref"); isReference {
		candidates = []string{stem, stem + "ID", stem + "ARN", stem + "Name", stem + "Identifier"}
	}
	first := ""
	for _, candidate := range candidates {
		target, _ := find(k.Spec, candidate)
		// A spec may have both securityGroups and securityGroupIDs.
		if _, declared := k.Reference(document.LastKey(target)); declared {
			return target
		}
		first = cmp.Or(first, target)
	}
	return first
}
