package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document/redact"
)

// Place is a position in a call, a reply or a custom resource, and knows whether a value there is a secret.
// A list and its items are one place. The zero value has no model, and goes by names alone.
type Place struct {
	// Name is the member's, as the document spells it.
	Name string
	// Shapes describe it. A field of a custom resource can be a member of several operations.
	Shapes []*Shape
	// IsSensitive means that the model marks it, or something around it. IsNamedSecret means that its name says so.
	IsSensitive, IsNamedSecret bool
}

// Place returns the place of a whole input or output.
func (m *Member) Place() Place { return placeOf("", m.Shape) }

func placeOf(name string, shapes ...*Shape) Place {
	p := Place{Name: name, IsNamedSecret: redact.IsSecretMember(name)}
	for _, shape := range shapes {
		for shape.Type == List && shape.Item.Shape != shape {
			p.IsSensitive = p.IsSensitive || shape.Sensitive
			shape = shape.Item.Shape
		}
		p.IsSensitive = p.IsSensitive || shape.Sensitive
		p.Shapes = append(p.Shapes, shape)
	}
	return p
}

// FieldPlace returns the place of a top-level field in the spec or the status of one of ACK's kinds.
func (s *Service) FieldPlace(kind, field string) Place {
	place, known := s.fieldPlaces.Load(kind + "." + field)
	if !known {
		place, _ = s.fieldPlaces.LoadOrStore(kind+"."+field, s.findField(kind, field))
	}
	return place.(Place)
}

func (s *Service) findField(kind, field string) Place {
	var own, wrapped, others []*Shape
	for action, operation := range s.Operations {
		if !strings.Contains(strings.ToLower(action), strings.ToLower(kind)) {
			others = append(others, operation.Input.Shape)
			continue
		}
		for _, shape := range []*Shape{operation.Input.Shape, operation.Output.Shape} {
			own = append(own, shape)
			for _, member := range shape.Members {
				wrapped = append(wrapped, member.Shape)
			}
		}
	}
	// ACK takes most fields from the kind's own operations, and drops some words from their names.
	names := []string{field, kind + field, strings.TrimSuffix(field, "s") + "List", field + "Configuration"}
	for _, shapes := range [][]*Shape{own, wrapped, others} {
		if found := membersOf(shapes, names...); len(found) > 0 {
			return placeOf(field, found...)
		}
	}
	return placeOf(field)
}

// membersOf ignores case, which ACK changes.
func membersOf(shapes []*Shape, names ...string) []*Shape {
	var found []*Shape
	for _, shape := range shapes {
		for name, member := range shape.Members {
			if slices.ContainsFunc(names, func(wanted string) bool { return strings.EqualFold(name, wanted) }) {
				found = append(found, member.Shape)
			}
		}
	}
	return found
}

func (p Place) hasShape(of Type) bool {
	return slices.ContainsFunc(p.Shapes, func(shape *Shape) bool { return shape.Type == of && !shape.Document })
}

// IsSecretReference reports whether an object stands where AWS takes text, and names the key of a Secret that has the text.
func (p Place) IsSecretReference(object map[string]any) bool {
	return object["name"] != nil && object["key"] != nil && object["value"] == nil && !p.hasShape(Structure) && !p.hasShape(Map)
}

// Member returns the place of a key of the object that is here. The object may be nil.
func (p Place) Member(object map[string]any, key string) Place {
	if p.IsSecretReference(object) {
		return Place{Name: key}
	}
	shapes := membersOf(p.Shapes, key)
	for _, shape := range p.Shapes {
		if shape.Type == Map {
			shapes = append(shapes, shape.Value.Shape)
		}
	}
	member := placeOf(key, shapes...)
	member.IsSensitive = member.IsSensitive || p.IsSensitive
	// A structure such as Credentials has harmless members too, and the names of the others say what they are.
	// One such as EC2's UserData only wraps its Value.
	inherits := !p.hasShape(Structure) || strings.EqualFold(key, "value")
	member.IsNamedSecret = member.IsNamedSecret || p.IsNamedSecret && inherits || isValueOfSecretPair(object, key)
	return member
}

// isValueOfSecretPair reports whether key is the value in an object such as {Name: DB_PASSWORD, Value: …}.
func isValueOfSecretPair(object map[string]any, key string) bool {
	stem, isValue := strings.CutSuffix(strings.ToLower(key), "value")
	if !isValue {
		return false
	}
	for other, value := range object {
		name, _ := value.(string)
		if (strings.EqualFold(other, stem+"name") || strings.EqualFold(other, stem+"key")) && redact.IsSecretMember(name) {
			return true
		}
	}
	return false
}

// HoldsSecret reports whether a single value at this place is a secret. A name alone does not make one of
// a number or an ARN, which only counts secrets or points to one.
func (p Place) HoldsSecret(value any) bool {
	switch value := value.(type) {
	case string:
		return value != "" && !redact.IsMadeUp(value) && (p.IsSensitive || p.IsNamedSecret && !strings.HasPrefix(value, "arn:"))
	case float64, int64:
		return p.IsSensitive
	default:
		return false
	}
}

// Map returns a copy of decoded JSON that is at this place, with each single value replaced, in the order of document.Walk.
func (p Place) Map(data any, replace func(Place, any) any) any {
	switch data := data.(type) {
	case map[string]any:
		mapped := make(map[string]any, len(data))
		for _, key := range slices.Sorted(maps.Keys(data)) {
			mapped[key] = p.Member(data, key).Map(data[key], replace)
		}
		return mapped
	case []any:
		mapped := make([]any, len(data))
		for i, item := range data {
			mapped[i] = p.Map(item, replace)
		}
		return mapped
	default:
		return replace(p, data)
	}
}

// CanHoldSecret reports whether anything inside a shape is sensitive, or has the name of a secret.
func (s *Shape) CanHoldSecret() bool {
	return slices.ContainsFunc(reachable(s), func(shape *Shape) bool {
		return shape.Sensitive || slices.ContainsFunc(shape.Fields(), redact.IsSecretMember)
	})
}
