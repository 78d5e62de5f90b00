package drift

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
)

// leaf is one scalar of a JSON value. Its dotted path leaves out the positions in lists.
type leaf struct{ path, text string }

// leaves returns the scalars of a JSON value, in a fixed order.
func leaves(value any) []leaf { return appendLeaves(nil, "", value) }

func appendLeaves(found []leaf, path string, value any) []leaf {
	switch value := value.(type) {
	case nil:
	case string:
		found = append(found, leaf{path, value})
	case []any:
		for _, item := range value {
			found = appendLeaves(found, path, item)
		}
	case cloud.Document:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = appendLeaves(found, path+"."+key, value[key])
		}
	default:
		found = append(found, leaf{path, document.ValueOf(value).String()})
	}
	return found
}

// texts returns the set of the scalars in some JSON values.
func texts(values ...any) map[string]bool {
	set := map[string]bool{}
	for _, each := range leaves(values) {
		set[each.text] = true
	}
	return set
}

// key returns the last of the path.
func (l leaf) key() string { return l.path[strings.LastIndex(l.path, ".")+1:] }
