package ack

import (
	"cmp"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
)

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
