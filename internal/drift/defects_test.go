package drift

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

func TestAListCanExtendTheBuiltInOne(t *testing.T) {
	g := NewWithT(t)
	read := func(text string) (*Defects, error) {
		return ReadDefects(fstest.MapFS{"list": {Data: []byte("formatVersion: 1\n" + text)}}, "list", "list")
	}
	builtIn, err := read("edition: 2\ndefects: {title: t, cause: c, specs: [{id: fixed, fails: wrote}, {id: kept, fails: wrote}]}")
	g.Expect(err).NotTo(HaveOccurred())
	list, err := read("extends: built-in\nremove: [fixed, misspelt]\ndefects: {title: u, cause: c, specs: {id: added, fails: wrote}}")
	g.Expect(err).NotTo(HaveOccurred())
	list.Inherit(builtIn)
	g.Expect(list.Symptoms(func(string) bool { return true })).To(ConsistOf(HaveField("ID", "added"), HaveField("ID", "kept")))
	g.Expect(list.Remove).To(ConsistOf(HaveField("ID", "misspelt")))
	g.Expect(list.Edition).To(Equal(2))

	g.Expect(read("extends: built-in")).To(HaveField("Extends", true))
	_, err = read("extends: other.yaml")
	g.Expect(err).To(MatchError(ContainSubstring("only `built-in`")))
	_, err = read("remove: fixed\ndefects: []")
	g.Expect(err).To(MatchError(ContainSubstring("needs `extends: built-in`")))
}

func TestABuiltInEntryExcusesOnlyTheRefusalThatItNames(t *testing.T) {
	refusal := &gateway.Call{Caller: gateway.Controller, Action: "ModifyRule", Error: "ValidationError: no"}
	failure := blame(failf(NotReverted, "it called ModifyRule"), "Rule", []*gateway.Call{refusal}).within("the control failed")
	for match, want := range map[string]bool{"": false, "called ModifyRule": false, "refused ModifyRule: ValidationError": true} {
		entry := Symptom{Fails: NotReverted, Match: match}
		stored := entry.fits(failure)
		entry.BuiltIn = true
		if !stored || entry.fits(failure) != want {
			t.Errorf("with the match %q, a stored entry fits: %t, and a built-in one: %t", match, stored, entry.fits(failure))
		}
	}
}

func TestAListInheritsOnlyNewerEntries(t *testing.T) {
	builtIn := &Defects{List: []Defect{{Specs: []Symptom{{ID: "old", Since: 1}, {ID: "new", Since: 2}, {ID: "newest", Since: 3}}}}}
	for edition, want := range map[int]int{1: 2, 2: 1, 3: 0} {
		stored := &Defects{Edition: edition}
		stored.Inherit(builtIn)
		got := stored.Symptoms(func(string) bool { return true })
		if len(got) != want || want > 0 && got[want-1].ID != "newest" {
			t.Errorf("edition %d inherits %v; want the last %d", edition, got, want)
		}
	}
}
