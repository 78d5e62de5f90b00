package verdict

import (
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Runtimes are the versions of ACK's runtime that have a defect.
type Runtimes struct {
	// From is the first in which it was seen. FixedIn is empty if no release is known to mend it.
	From, FixedIn string
}

func readRuntimes(r *yamltree.Reader, n *yamltree.Node) *Runtimes {
	if n == nil {
		return nil
	}
	r.Keys(n, "from", "fixedIn")
	version := func(n *yamltree.Node) string {
		if n != nil && !semver.IsValid(r.Text(n)) {
			r.Fail(n.Errorf("%q is not a version; want one such as v0.58.0", n.Text))
		}
		return r.Text(n)
	}
	return &Runtimes{version(r.Need(n, "from")), version(n.Get("fixedIn"))}
}

// have takes a checkout, which has no version, for the newest of all.
func (r Runtimes) have(version string) bool {
	if version == "" {
		return r.FixedIn == ""
	}
	return semver.Compare(version, r.From) >= 0 && (r.FixedIn == "" || semver.Compare(version, r.FixedIn) < 0)
}

// AddRuntimes adds the runtime's own list, whose defects apply to every controller.
func (d *Defects) AddRuntimes(list *Defects) {
	d.List = append(d.List, list.List...)
	d.Remove = slices.DeleteFunc(d.Remove, d.isRuntimes)
}

// isRuntimes reports whether some defect of the runtime's has an entry for a removed id.
func (d *Defects) isRuntimes(gone Entry) bool {
	return slices.ContainsFunc(d.List, func(defect Defect) bool {
		return defect.Runtimes != nil && slices.ContainsFunc(defect.Specs, func(s Entry) bool { return s.spans(gone.ID) })
	})
}

// On returns the list without the defects of other versions of the runtime.
func (d *Defects) On(runtime string) *Defects {
	own := *d
	own.List = slices.DeleteFunc(slices.Clone(d.List), func(defect Defect) bool { return defect.Runtimes != nil && !defect.Runtimes.have(runtime) })
	return &own
}

// anything stands for any text in the id of a runtime's entry, and for any one call or leaf in its cause.
const anything = "*"

// spans reports whether the id of a runtime's entry fits that of a spec.
func (s Entry) spans(id string) bool {
	before, after, _ := strings.Cut(s.ID, anything)
	return strings.HasPrefix(id, before) && strings.HasSuffix(id, after)
}

// excuses reports whether one of the defect's entries is about a failure of the spec with some id.
func (d Defect) excuses(s Entry, id string, f *Failure) bool {
	if d.Runtimes == nil || s.Cause == nil {
		return s.ID == id && s.fits(f)
	}
	cause := f.Cause()
	if len(cause.Calls) == 1 && slices.Contains(s.Cause.Calls, anything) {
		cause.Calls = s.Cause.Calls
	}
	if len(cause.Leaves) == 1 && slices.Contains(s.Cause.Leaves, anything) {
		cause.Leaves = s.Cause.Leaves
	}
	return s.spans(id) && s.Cause.Covers(cause) && (cause.NotInCreation || !s.Cause.NotInCreation)
}
