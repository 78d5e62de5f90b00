package verdict

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/report"
)

// DefectsFormatVersion is the version of the known-defect lists that this package reads.
const DefectsFormatVersion = 1

// Defects is a known-defect list.
type Defects struct {
	// Controller is the MODULE@VERSION that the list is for, if it says.
	Controller string
	// Edition is that of the built-in list that this one was copied from.
	Edition int
	List    []Defect
	// Extends says that the list has all of the built-in one too, except the entries with the ids in Remove.
	Extends bool
	Remove  []Entry
}

// Defect is one fault of the controller, with the specs that show it.
type Defect struct {
	Title, Cause string
	Specs        []Entry
}

// ReadDefects reads a list. Errors call the file shown.
func ReadDefects(fsys fs.FS, path, shown string) (*Defects, error) {
	documents, err := yamltree.Read(fsys, path, shown)
	if err != nil {
		return nil, err
	}
	if len(documents) != 1 {
		return nil, fmt.Errorf("%s: want one YAML document, with formatVersion and defects; found %d", shown, len(documents))
	}
	var r yamltree.Reader
	document := documents[0]
	defects := &Defects{}
	r.Version(document, DefectsFormatVersion)
	r.Keys(document, "formatVersion", "controller", "edition", "extends", "remove", "defects")
	defects.Controller = r.Text(document.Get("controller"))
	defects.Edition = readEdition(&r, document.Get("edition"))
	list := defects.readExtension(&r, document)
	for _, n := range list.OneOrMany() {
		r.Keys(n, "title", "cause", "specs")
		defect := Defect{Title: r.Text(r.Need(n, "title")), Cause: strings.TrimSpace(r.Text(r.Need(n, "cause")))}
		for _, spec := range r.Need(n, "specs").OneOrMany() {
			defect.Specs = append(defect.Specs, readEntry(&r, spec, defect.Cause))
		}
		defects.List = append(defects.List, defect)
	}
	return defects, r.Err
}

// readExtension reads `extends` and `remove`, and returns `defects`, which only a list that extends may lack.
func (d *Defects) readExtension(r *yamltree.Reader, document *yamltree.Node) *yamltree.Node {
	extends, remove := document.Get("extends"), document.Get("remove")
	if extends == nil {
		if remove != nil {
			r.Fail(remove.Errorf("`remove` needs `extends: built-in`"))
		}
		return r.Need(document, "defects")
	}
	if r.Text(extends) != "built-in" {
		r.Fail(extends.Errorf("a list can extend only `built-in`, not %q", extends.Text))
	}
	d.Extends = true
	for _, n := range remove.OneOrMany() {
		d.Remove = append(d.Remove, Entry{ID: r.Text(n), Position: n.Position()})
	}
	return document.Get("defects")
}

// readEdition gives 1 for a key that is absent, as it is in every list of the first release.
func readEdition(r *yamltree.Reader, n *yamltree.Node) int {
	if n == nil {
		return 1
	}
	edition, err := strconv.Atoi(r.Text(n))
	if err != nil || edition < 1 {
		r.Fail(n.Errorf("%q is not an edition; want a whole number, from 1", n.Text))
	}
	return edition
}

// Inherit adds the entries that the built-in list has gained since this list's edition. Whoever wrote
// this one could not know of them, so their absence does not say that they were fixed.
//
// A list that extends the built-in one gets every entry that it does not remove. Remove then keeps the ids that matched none.
func (d *Defects) Inherit(builtIn *Defects) {
	leftOut := func(s Entry) bool { return s.Since <= d.Edition }
	if d.Extends {
		removed := slices.Clone(d.Remove)
		leftOut = func(s Entry) bool {
			return slices.ContainsFunc(removed, func(gone Entry) bool { return gone.ID == s.ID })
		}
		d.Edition = builtIn.Edition
		d.Remove = slices.DeleteFunc(d.Remove, func(gone Entry) bool { return builtIn.lists(gone.ID) })
	}
	for _, defect := range builtIn.List {
		defect.Specs = slices.DeleteFunc(slices.Clone(defect.Specs), leftOut)
		if len(defect.Specs) > 0 {
			d.List = append(d.List, defect)
		}
	}
}

func (d *Defects) lists(id string) bool {
	return len(d.Entries(func(listed string) bool { return listed == id })) > 0
}

// Find returns the defect that makes spec id fail in this way. It returns nil if there is none, or no failure.
func (d *Defects) Find(id string, f *Failure) *Defect {
	if f == nil {
		return nil
	}
	for i, defect := range d.List {
		for _, s := range defect.Specs {
			if s.ID == id && s.fits(f) {
				return &d.List[i]
			}
		}
	}
	return nil
}

// MarkBuiltIn says that the list is the tester's own.
func (d *Defects) MarkBuiltIn() {
	for _, defect := range d.List {
		for i := range defect.Specs {
			defect.Specs[i].BuiltIn = true
		}
	}
}

// Entries returns the entries whose spec id satisfies match.
func (d *Defects) Entries(match func(id string) bool) []Entry {
	var found []Entry
	for _, defect := range d.List {
		for _, s := range defect.Specs {
			if match(s.ID) {
				found = append(found, s)
			}
		}
	}
	return found
}

// listed is one failure of a spec or of its control, with the known defect that excuses it, if any.
type listed struct {
	failure *Failure
	// listedAs is the spec id under which a list has, or would have, its entry.
	listedAs string
	defect   *Defect
}

// Judge gives a result the verdict that follows from the failures of the spec's own trials, and of its control, which may be nil.
// A defect of the control is listed under controlID.
func (d *Defects) Judge(result *report.Spec, controlID string, own []*Failure, control *Failure) {
	var all []listed
	for _, failure := range own {
		all = append(all, listed{failure, result.ID, d.Find(result.ID, failure)})
	}
	if control != nil {
		all = append(all, listed{control.inControl(), controlID, d.Find(controlID, control)})
	}
	if len(all) == 0 {
		result.Outcome = report.Passed
		return
	}

	// The first failure that is not listed stands for the spec, so that a known defect hides nothing.
	decisive := all[max(0, slices.IndexFunc(all, func(f listed) bool { return f.defect == nil }))]
	failure := decisive.failure
	result.Fails, result.Blame, result.Reason = string(failure.Fails), string(failure.Party), failure.Error()
	result.Cause = new(failure.Cause())
	result.OnlyInSequence = failure.onlyInSequence
	switch {
	case decisive.defect == nil:
		result.Outcome, result.Confidence, result.SecondOpinion = report.Failed, failure.confidence, failure.secondOpinion
	case failure.cause.Control:
		result.Outcome = report.Inconclusive
	default:
		result.Outcome = report.KnownDefect
	}
	if decisive.defect != nil {
		result.Reason += " (known defect: " + decisive.defect.Title + ")"
	}

	for _, f := range all {
		cause := f.failure.Cause()
		if !cause.IsAmong(result.Causes()) {
			result.OtherCauses = append(result.OtherCauses, cause)
		}
		if f.defect == nil && f.failure.Fails.IsVerdict() {
			result.Unlisted = append(result.Unlisted, report.Unlisted{ID: f.listedAs, Cause: cause, Text: f.failure.Text(), OnlyInSequence: f.failure.onlyInSequence})
		}
	}
}
