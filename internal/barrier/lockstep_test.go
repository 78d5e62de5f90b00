package barrier

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestWhichTurnOpensTheNextReconcile(t *testing.T) {
	// A script has turns, as ACTION or ACTION:PARAMETER, and between them "read" for a read of the object,
	// "failed" if the last call did, and "idle" for a silence. Only its last turn may open the next reconcile.
	for _, c := range []struct {
		name, script string
		opensNext    bool
	}{
		{"the first turn", "read idle GetA", false},
		{"a retry after an error", "read GetA failed read GetA", true},
		{"a retry after a write's error", "read GetA CreateA failed read GetA", true},
		{"a start after a silence", "read GetA idle read GetA", true},
		{"a retry of the SDK's", "read GetA failed GetA", false},
		{"a slow reconcile", "read GetA idle GetA", false},
		{"a creation after not found", "read GetA failed read CreateA", false},
		{"a reference's read before late initialization", "read GetA read GetA", false},
		{"a second seeming start", "read GetA read GetA read GetA", true},
		{"a second seeming start, with reads between", "read GetA GetB read GetA GetB read GetA", true},
		{"a second seeming start, with a write between", "read GetA read GetA UpdateA read GetA", false},
		{"a silence that has been broken", "read GetA idle GetB read GetA", false},
		{"the same read of something else", "read GetA:1 failed read GetA:2", false},
		{"a repeat of a later call", "read GetA GetB failed read GetB", false},
		{"a write with a new idempotency token", "read CreateA:1 failed read CreateA:2", true},
		{"a start with the same patch", "read patch GetA failed read patch", true},
		{"a start that no longer needs the patch", "read patch GetA failed read GetA", true},
		{"a patch that did not open the reconcile", "read GetA failed read patch", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := NewWithT(t)
			var p progress
			var reread, opensNext bool
			for word := range strings.FieldsSeq(c.script) {
				g.Expect(opensNext).To(BeFalse(), "before %s", word)
				switch word {
				case "read":
					reread = true
				case "failed":
					p.lastFailed = true
				case "idle":
					p.idle = true
				default:
					action, parameter, _ := strings.Cut(word, ":")
					if action == "patch" {
						action = patchObject
					}
					p, opensNext = p.next(&gateway.Turn{Action: action, Parameters: document.Object{"Id": parameter}}, reread)
					reread, p.lastFailed = false, false
				}
			}
			g.Expect(opensNext).To(Equal(c.opensNext))
		})
	}
}
