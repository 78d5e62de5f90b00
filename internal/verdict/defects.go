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
	// Extends says that the list has all of the built-in one too.
	Extends bool
	// Remove has the ids of the specs for which no entry of the built-in list or of the runtime's counts.
	Remove []Entry
	Gaps   []Gap
	// removed is Remove as it was read.
	removed []Entry
}

// Defect is one fault of the controller, with the specs that show it.
type Defect struct {
	Title, Cause string
	// Unconfirmed means that it may be the doing of one stand-in, and nobody has traced it to the controller.
	Unconfirmed bool
	// Runtimes is set for a defect of ACK's runtime.
	Runtimes *Runtimes
	Specs    []Entry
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
	r.Keys(document, "formatVersion", "controller", "edition", "extends", "remove", "defects", "gaps")
	defects.Controller = r.Text(document.Get("controller"))
	defects.Edition = readEdition(&r, document.Get("edition"))
	list := defects.readExtension(&r, document)
	for _, n := range list.OneOrMany() {
		r.Keys(n, "title", "confidence", "cause", "runtimes", "specs")
		defect := Defect{Title: r.Text(r.Need(n, "title")), Cause: strings.TrimSpace(r.Text(r.Need(n, "cause")))}
		defect.Unconfirmed, defect.Runtimes = readUnconfirmed(&r, n.Get("confidence")), readRuntimes(&r, n.Get("runtimes"))
		for _, spec := range r.Need(n, "specs").OneOrMany() {
			defect.Specs = append(defect.Specs, readEntry(&r, spec, defect.Cause))
		}
		defects.List = append(defects.List, defect)
	}
	for _, n := range document.Get("gaps").OneOrMany() {
		defects.Gaps = append(defects.Gaps, readGap(&r, n))
	}
	return defects, r.Err
}

func readUnconfirmed(r *yamltree.Reader, n *yamltree.Node) bool {
	known := []string{string(report.Confirmed), string(report.Unconfirmed)}
	if n != nil && !slices.Contains(known, r.Text(n)) {
		r.Fail(n.Unknown("confidence", known))
	}
	return r.Text(n) == string(report.Unconfirmed)
}

// readExtension reads `extends` and `remove`, and returns `defects`, which only a list that extends may lack.
func (d *Defects) readExtension(r *yamltree.Reader, document *yamltree.Node) *yamltree.Node {
	for _, n := range document.Get("remove").OneOrMany() {
		d.Remove = append(d.Remove, Entry{ID: r.Text(n), Position: n.Position()})
	}
	extends := document.Get("extends")
	if extends == nil {
		return r.Need(document, "defects")
	}
	if r.Text(extends) != "built-in" {
		r.Fail(extends.Errorf("a list can extend only `built-in`, not %q", extends.Text))
	}
	d.Extends = true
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
// A list that extends the built-in one gets every entry. No list gets one that it removes, and Remove then keeps the ids that matched none.
func (d *Defects) Inherit(builtIn *Defects) {
	d.removed = slices.Clone(d.Remove)
	d.Remove = slices.DeleteFunc(d.Remove, func(gone Entry) bool { return builtIn.lists(gone.ID) })
	if d.Extends {
		d.Edition = builtIn.Edition
	}
	leftOut := func(s Entry) bool { return d.hasRemoved(s.ID) || !d.Extends && s.Since <= d.Edition }
	for _, defect := range builtIn.List {
		defect.Specs = slices.DeleteFunc(slices.Clone(defect.Specs), leftOut)
		if len(defect.Specs) > 0 {
			d.List = append(d.List, defect)
		}
	}
}

func (d *Defects) hasRemoved(id string) bool {
	return slices.ContainsFunc(d.removed, func(gone Entry) bool { return gone.ID == id })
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
		if defect.Runtimes != nil && d.hasRemoved(id) {
			continue
		}
		for _, s := range defect.Specs {
			if defect.excuses(s, id, f) {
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

// Entries returns the entries whose spec id satisfies match, without the runtime's.
func (d *Defects) Entries(match func(id string) bool) []Entry {
	var found []Entry
	for _, defect := range d.List {
		for _, s := range defect.Specs {
			if defect.Runtimes == nil && match(s.ID) {
				found = append(found, s)
			}
		}
	}
	return found
}
