package scenario

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// edit reads the key edit, which must change the scenario's field. It returns nil if n is.
func (u *itemParser) edit(n *yamltree.Node, s *Scenario) *Edit {
	if n == nil {
		return nil
	}
	u.Keys(n, "spec", "expect")
	edit := &Edit{Spec: u.specPatch(n, s), Observe: s.Observe, Expect: u.expected(n, "expect", s.Observe)}
	if u.Err == nil && patched(n, s.Field) == nil {
		u.Fail(n.Get("spec").Errorf("edit must change %s", s.Field))
	}
	return edit
}

// unrelatedEdit reads the key unrelatedEdit, which must leave the scenario's field alone. It returns nil if n is.
func (u *itemParser) unrelatedEdit(n *yamltree.Node, s *Scenario) *Edit {
	if n == nil {
		return nil
	}
	u.Keys(n, "spec", "observe", "expect")
	observe := u.observation(u.Need(n, "observe"))
	edit := &Edit{Spec: u.specPatch(n, s), Observe: observe, Expect: u.expected(n, "expect", observe)}
	if touched := patched(n, s.Field); touched != nil {
		u.Fail(touched.Errorf("unrelatedEdit must leave %s alone", s.Field))
	}
	return edit
}

// editOnly reads the key editOnly, which takes the place of the drift and of all that observes it.
func (u *itemParser) editOnly(document *yamltree.Node, s *Scenario) *Template {
	u.refuseBeside(document, "editOnly", "adoption", "observe", "declared", "drift", "edit", "unrelatedEdit")
	n := document.Get("editOnly")
	u.Keys(n, "spec")
	patch := u.specPatch(n, s)
	if u.Err == nil && patched(n, s.Field) == nil {
		u.Fail(n.Get("spec").Errorf("editOnly must change %s", s.Field))
	}
	return &patch
}

// specPatch reads the key spec of any of the three edits.
func (u *itemParser) specPatch(edit *yamltree.Node, s *Scenario) Template {
	spec := u.Need(edit, "spec")
	u.Is(spec, yamltree.Mapping)
	return u.template(spec, u.kinds[s.Resource.Kind].Spec, s.Resource.Kind+".spec")
}

// patched returns what an edit does to a dotted path, or nil if it leaves that alone.
func patched(edit *yamltree.Node, path string) *yamltree.Node {
	touched := edit
	for name := range strings.SplitSeq(path, ".") {
		if touched != nil && touched.Kind != yamltree.Null { // A null removes all that is under it.
			touched = touched.Get(name)
		}
	}
	return touched
}
