package gateway

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
)

// Calls are some of the journal's, oldest first.
type Calls []*Call

// Where returns the calls that pass a test.
func (c Calls) Where(keep func(*Call) bool) Calls {
	return slices.DeleteFunc(slices.Clone(c), func(call *Call) bool { return !keep(call) })
}

// After returns the calls whose sequence number is above another.
func (c Calls) After(sequence int64) Calls {
	return c.Where(func(call *Call) bool { return call.Sequence > sequence })
}

// ByController leaves out the tester's.
func (c Calls) ByController() Calls {
	return c.Where(func(call *Call) bool { return call.Caller == Controller })
}

// Accepted returns the calls that AWS carried out.
func (c Calls) Accepted() Calls { return c.Where(func(call *Call) bool { return call.Error == "" }) }

// Injected returns the calls that the tester made fail.
func (c Calls) Injected() Calls { return c.Where(func(call *Call) bool { return call.Injected != "" }) }

// Staged returns the calls that were answered by a habit.
func (c Calls) Staged() Calls { return c.Where(func(call *Call) bool { return call.Staged }) }

// Reads returns the controller's reads.
func (c Calls) Reads() Calls {
	return c.Where(func(call *Call) bool { return call.Caller == Controller && !call.IsWrite() })
}

// Writes returns the controller's writes, whether or not AWS accepted them.
func (c Calls) Writes() Calls { return c.ByController().Where((*Call).IsWrite) }

// Wrote reports whether the controller made any write.
func (c Calls) Wrote() bool { return len(c.Writes()) > 0 }

// Actions names the operation of each call.
func (c Calls) Actions() (actions []string) {
	for _, call := range c {
		actions = append(actions, call.Action)
	}
	return actions
}

// Replies returns the scalars in the replies.
func (c Calls) Replies() (leaves []document.Leaf) {
	for _, call := range c {
		leaves = append(leaves, document.Leaves(call.Reply)...)
	}
	return leaves
}

// String lists the operations for a message.
func (c Calls) String() string { return strings.Join(c.Actions(), ", ") }

// LastSequence returns the sequence number of the last call, or 0 if there is none.
func (c Calls) LastSequence() int64 {
	if len(c) == 0 {
		return 0
	}
	return c[len(c)-1].Sequence
}

// UntilWrite returns the controller's reads up to its first write.
func (c Calls) UntilWrite() Calls {
	own := c.ByController()
	if i := slices.IndexFunc(own, (*Call).IsWrite); i >= 0 {
		return own[:i]
	}
	return own
}
