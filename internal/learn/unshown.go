package learn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// errUnshown marks a controller that writes again and again for a good reason. Either the stand-in does not keep
// the value, or it took a made-up one that AWS would have refused. Neither is a fault of the controller's.
var errUnshown = errors.New("stand-in")

func isUnshown(err error) bool { return errors.Is(err, errUnshown) }

// findUnshown fails if a reconcile that should have been quiet wrote a part of the spec that none of its reads has,
// although one of them has a place for it. A controller that makes no such read has only itself to blame.
func findUnshown(service *model.Service, spec object, reconcile []*gateway.Call) error {
	writes, reads := partition(reconcile, (*gateway.Call).IsWrite)
	var shown []leaf
	for _, read := range reads {
		// The name of the resource is often only in the question.
		shown = slices.Concat(shown, leavesOf(read.Parameters), leavesOf(read.Reply))
	}
	declared, asked := leavesOf(spec), membersAskedFor(service, reads)
	for _, write := range writes {
		written := leavesOf(write.Parameters)
		for _, value := range declared {
			wasAskedFor := slices.ContainsFunc(written, func(sent leaf) bool {
				return strings.EqualFold(sent.text, value.text) && slices.ContainsFunc(strings.Split(sent.path, "."), func(key string) bool { return asked[memberStem(key)] })
			})
			if write.Error == "" && wasAskedFor && value.isIn(written) && !value.isIn(shown) {
				return fmt.Errorf("%w: it accepts %s with %s for spec%s and does not show that, so the controller writes it again",
					errUnshown, write.Action, value.text, value.path)
			}
		}
	}
	return nil
}

// membersAskedFor returns the set of the stems of all members that the replies to some reads could have.
func membersAskedFor(service *model.Service, reads []*gateway.Call) map[string]bool {
	asked, seen := map[string]bool{}, map[*model.Shape]bool{}
	var add func(*model.Shape)
	add = func(shape *model.Shape) {
		if seen[shape] {
			return
		}
		seen[shape] = true
		for name, member := range shape.Children() {
			asked[memberStem(name)] = true
			add(member.Shape)
		}
	}
	for _, read := range reads {
		if operation := service.Operations[read.Action]; operation != nil {
			add(operation.Output.Shape)
		}
	}
	delete(asked, "")
	return asked
}

// memberStem is the same for a member of a write and its counterpart in a read, as for NewPath and Path,
// Kernel and KernelId, or AttributeValue and Attributes.
func memberStem(name string) string {
	stem := strings.TrimPrefix(strings.ToLower(name), "new")
	return stemOf(strings.TrimSuffix(strings.TrimSuffix(stem, "value"), "id"))
}

// wasSent reports whether the writes among some calls have every part of a spec.
func wasSent(spec object, calls []*gateway.Call) bool {
	written := writtenIn(calls)
	return !slices.ContainsFunc(leavesOf(spec), func(value leaf) bool { return !value.isIn(written) })
}

func writtenIn(calls []*gateway.Call) (written []leaf) {
	for _, c := range calls {
		if c.IsWrite() {
			written = append(written, leavesOf(c.Parameters)...)
		}
	}
	return written
}

// leaf is a single value or an empty object, with the path of keys that leads to it, as in .rules.status.
type leaf struct{ path, text string }

const emptyObject = "{}"

// leavesOf also goes into text that holds JSON.
func leavesOf(whole object) []leaf {
	var leaves []leaf
	var walk func(path string, data any)
	walk = func(path string, data any) {
		switch data := data.(type) {
		case nil:
		case object:
			if len(data) == 0 && path != "" {
				leaves = append(leaves, leaf{path, emptyObject})
			}
			for _, key := range sortedKeys(data) {
				walk(path+"."+key, data[key])
			}
		case []any:
			for _, item := range data {
				walk(path, item)
			}
		default:
			leaves = append(leaves, leaf{path, textOf(data)})
		}
	}
	walk("", document.Expand(whole))
	return leaves
}

// isIn reports whether some leaves have this value. One that any member might have counts only with its key,
// which is either in its path or, as in {AttributeName: KEY, AttributeValue: VALUE}, a value itself.
func (l leaf) isIn(others []leaf) bool {
	key := lastKey(l.path)
	isCommon := isFlag(l.text) || len(l.text) <= len(emptyObject)
	keyIsValue := slices.ContainsFunc(others, func(other leaf) bool { return strings.EqualFold(other.text, key) })
	return slices.ContainsFunc(others, func(other leaf) bool {
		// Tags get the same made-up words as any other field.
		isSameValue := strings.EqualFold(l.text, other.text) && isTags(l.path) == isTags(other.path)
		return isSameValue && (!isCommon || keyIsValue || containsFold(other.path, key))
	})
}

// memberNamesIn returns the set of the keys of single values in some calls' replies, in lower case.
func memberNamesIn(calls []*gateway.Call) map[string]bool {
	names := map[string]bool{}
	for _, call := range calls {
		for _, value := range leavesOf(call.Reply) {
			names[strings.ToLower(lastKey(value.path))] = true
		}
	}
	return names
}
