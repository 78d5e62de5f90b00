package learn

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
)

// sibling returns the controller's own kind that a field refers to, and the attribute of a fixture that it takes.
func (in *Input) sibling(kind, field string) (sibling, attribute string) {
	to, declared := in.Kinds[kind].Reference(field)
	if !declared {
		to = in.guessReference(kind, field)
	}
	described, known := in.Kinds[to.Kind]
	if !known || to.Service != "" && to.Service != in.Service.Name {
		return "", ""
	}
	if strings.HasPrefix(to.Path, "Spec.") {
		return to.Kind, "name"
	}
	if name, _ := described.Status.Find(strings.TrimPrefix(to.Path, "Status.")); name != "" {
		return to.Kind, "status." + name
	}
	return to.Kind, "arn"
}

// guessReference takes a field such as topicARN or vpcID for a reference, if the controller has that kind.
func (in *Input) guessReference(kind, field string) ack.Reference {
	name := strings.TrimSuffix(strings.ToLower(field), "s")
	for _, other := range sortedKeys(in.Kinds) {
		stem := strings.ToLower(other)
		switch {
		case other == kind:
		case strings.HasSuffix(name, stem+"arn"):
			return ack.Reference{Kind: other}
		case strings.HasSuffix(name, stem+"name"):
			return ack.Reference{Kind: other, Path: "Spec.Name"}
		case strings.HasSuffix(name, stem+"id"):
			status := in.Kinds[other].Status.Fields()
			i := slices.IndexFunc(status, func(f string) bool { return strings.EqualFold(f, stem+"id") || f == "id" })
			if i >= 0 {
				return ack.Reference{Kind: other, Path: "Status." + status[i]}
			}
		}
	}
	return ack.Reference{}
}
