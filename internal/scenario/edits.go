package scenario

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// maxEdits is ample for the largest CRDs, which have some 650 leaves in a kind.
const maxEdits = 2000

// EditLine is one entry under the key edits. It has a Patch, or Values, or else it only says whether an edit is Off.
type EditLine struct {
	// Key is a dotted path if the line has Values, and otherwise a name.
	Key *yamltree.Node
	Off bool
	// Patch is a merge patch of the declared spec.
	Patch  *Template
	Values []Template
	// Uses is what the line needs besides what its scenario does.
	Uses
}

func (u *itemParser) edits(n *yamltree.Node, s *Scenario) (lines []EditLine) {
	if n != nil && n.Kind == yamltree.Scalar {
		s.NoEdits = !u.Flag(n)
		return nil
	}
	entries := u.Entries(n)
	if len(entries) > maxEdits {
		u.Fail(n.Errorf("the scenario has more than the limit of %d edits", maxEdits))
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Key.Text, "x-") || u.Err != nil {
			continue
		}
		line := EditLine{Key: entry.Key}
		own := &itemParser{parser: u.parser, scope: u.scope, uses: &line.Uses}
		switch {
		case strings.HasPrefix(entry.Key.Text, "spec."):
			line.Values = own.leafValues(entry, s)
		case entry.Value.Kind == yamltree.Mapping:
			if !validLabel.MatchString(entry.Key.Text) {
				u.Fail(entry.Key.Errorf("%q cannot name an edit: use letters, digits and ._-", entry.Key.Text))
			}
			u.Keys(entry.Value, "spec")
			line.Patch = new(own.specPatch(entry.Value, s))
		case entry.Value.Kind == yamltree.List:
			u.Fail(entry.Key.Errorf("values need a path that starts with spec., as in spec.%s", entry.Key.Text))
		default:
			line.Off = !u.Flag(entry.Value)
		}
		lines = append(lines, line)
	}
	return lines
}

// leafValues reads a line such as `spec.logging.level: [INFO, DEBUG]`.
func (u *itemParser) leafValues(entry yamltree.Entry, s *Scenario) (values []Template) {
	path, kind := entry.Key.Text, u.kinds[s.Resource.Kind]
	shape := kind.ShapeAt(strings.TrimPrefix(path, "spec."))
	if shape == nil {
		u.Fail(entry.Key.WithText(strings.TrimPrefix(path, "spec.")).Unknown("field", kind.Paths()))
		return nil
	}
	if count := len(entry.Value.Items); count < 1 || count > 2 {
		u.Fail(entry.Value.Errorf("%s needs a list of one or two values: to set, and to change to", path))
	}
	for _, item := range entry.Value.Items {
		if item.Kind == yamltree.Null {
			u.Fail(item.Errorf("%s cannot be set to null; the tester unsets it by itself", path))
		}
		values = append(values, u.template(item, shape, path))
	}
	return values
}
