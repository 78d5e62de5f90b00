package ack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
)

// OwnTag starts the keys of the tags that ACK adds to every resource. Their values differ from run to run.
const OwnTag = "services.k8s.aws/"

// WithoutOwnTags returns a copy of a call's input without those tags. It also sorts lists of pairs, which a controller often makes from a Go map.
func WithoutOwnTags(data any) any {
	switch data := data.(type) {
	case document.Object:
		kept := document.Object{}
		for key, member := range data {
			if !strings.HasPrefix(key, OwnTag) {
				kept[key] = WithoutOwnTags(member)
			}
		}
		return kept
	case []any:
		kept := []any{}
		for _, item := range data {
			_, key := document.PairKey(item)
			if !strings.HasPrefix(cmp.Or(key, document.Text(item)), OwnTag) {
				kept = append(kept, WithoutOwnTags(item))
			}
		}
		slices.SortStableFunc(kept, func(a, b any) int {
			_, keyA := document.PairKey(a)
			_, keyB := document.PairKey(b)
			return strings.Compare(keyA, keyB)
		})
		return kept
	default:
		return data
	}
}
