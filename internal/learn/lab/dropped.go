package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// errDroppedValue marks a controller that writes again and again for a good reason. Either the stand-in does not keep
// the value, or it took a made-up one that AWS would have refused. Neither is a fault of the controller's.
var errDroppedValue = errors.New("stand-in")

func isDroppedValue(err error) bool { return errors.Is(err, errDroppedValue) }

// FindDroppedValue fails if a reconcile that should have been quiet wrote a part of the spec that none of its reads has,
// although one of them has a place for it. A controller that makes no such read has only itself to blame.
func FindDroppedValue(service *model.Service, spec document.Object, reconcile gateway.Calls) error {
	writes, reads := xslices.Partition(reconcile, (*gateway.Call).IsWrite)
	var shown []document.Leaf
	for _, read := range reads {
		// The name of the resource is often only in the question.
		shown = slices.Concat(shown, leavesOf(read.Parameters), leavesOf(read.Reply))
	}
	declared, asked := leavesOf(spec), membersAskedFor(service, reads)
	for _, write := range writes {
		written := leavesOf(write.Parameters)
		for _, value := range declared {
			wasAskedFor := slices.ContainsFunc(written, func(sent document.Leaf) bool {
				return strings.EqualFold(sent.Text, value.Text) && slices.ContainsFunc(strings.Split(sent.Path, "."), func(key string) bool { return asked[memberStem(key)] })
			})
			if write.Error == "" && wasAskedFor && isIn(value, written) && !isIn(value, shown) {
				return fmt.Errorf("%w: it accepts %s with %s for spec%s and does not show that, so the controller writes it again",
					errDroppedValue, write.Action, value.Text, value.Path)
			}
		}
	}
	return nil
}

// membersAskedFor returns the set of the stems of all members that the replies to some reads could have.
func membersAskedFor(service *model.Service, reads gateway.Calls) map[string]bool {
	asked := map[string]bool{}
	for _, name := range service.OutputMembers(reads.Actions()...) {
		asked[memberStem(name)] = true
	}
	delete(asked, "")
	return asked
}

// memberStem is the same for a member of a write and its counterpart in a read, as for NewPath and Path,
// Kernel and KernelId, or AttributeValue and Attributes.
func memberStem(name string) string {
	stem := strings.TrimPrefix(strings.ToLower(name), "new")
	return model.Stem(strings.TrimSuffix(strings.TrimSuffix(stem, "value"), "id"))
}

// WasSent reports whether the writes among some calls have every part of a spec.
func WasSent(spec document.Object, calls gateway.Calls) bool {
	written := writtenIn(calls)
	return !slices.ContainsFunc(leavesOf(spec), func(value document.Leaf) bool { return !isIn(value, written) })
}

func writtenIn(calls gateway.Calls) (written []document.Leaf) {
	for _, c := range calls.Where((*gateway.Call).IsWrite) {
		written = append(written, leavesOf(c.Parameters)...)
	}
	return written
}

const emptyObject = "{}"

// leavesOf also goes into text that holds JSON, and counts an empty object, which says something by being there.
func leavesOf(whole document.Object) (leaves []document.Leaf) {
	document.Walk(document.Expand(whole), func(path string, value any) bool {
		_, isScalar := document.ValueOf(value).Scalar()
		if fields, isObject := value.(document.Object); isScalar || isObject && len(fields) == 0 && path != "" {
			leaves = append(leaves, document.Leaf{Path: path, Text: document.Text(value)})
		}
		return true
	})
	return leaves
}

// isIn reports whether some leaves have the value of another. One that any member might have counts only with its key,
// which is either in its path or, as in {AttributeName: KEY, AttributeValue: VALUE}, a value itself.
func isIn(l document.Leaf, others []document.Leaf) bool {
	key := l.Key()
	isCommon := document.IsFlag(l.Text) || len(l.Text) <= len(emptyObject)
	keyIsValue := slices.ContainsFunc(others, func(other document.Leaf) bool { return strings.EqualFold(other.Text, key) })
	return slices.ContainsFunc(others, func(other document.Leaf) bool {
		// Tags get the same made-up words as any other field.
		isSameValue := strings.EqualFold(l.Text, other.Text) && model.MentionsTags(l.Path) == model.MentionsTags(other.Path)
		return isSameValue && (!isCommon || keyIsValue || strings.Contains(strings.ToLower(other.Path), strings.ToLower(key)))
	})
}

// memberNamesIn returns the set of the keys of single values in some calls' replies, in lower case.
func memberNamesIn(calls gateway.Calls) map[string]bool {
	names := map[string]bool{}
	for _, call := range calls {
		for _, value := range leavesOf(call.Reply) {
			names[strings.ToLower(value.Key())] = true
		}
	}
	return names
}
