package verdict

import (
	"fmt"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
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
	g.Expect(list.Entries(func(string) bool { return true })).To(ConsistOf(HaveField("ID", "added"), HaveField("ID", "kept")))
	g.Expect(list.Remove).To(ConsistOf(HaveField("ID", "misspelt")))
	g.Expect(list.Edition).To(Equal(2))

	builtIn.List[0].Specs[0].Since, builtIn.List[0].Specs[1].Since = 2, 2
	list, err = read("remove: fixed\ndefects: []")
	g.Expect(err).NotTo(HaveOccurred())
	list.Inherit(builtIn)
	g.Expect(list.Entries(func(string) bool { return true })).To(ConsistOf(HaveField("ID", "kept")), "a list that replaces can remove what it would inherit")

	g.Expect(read("extends: built-in")).To(HaveField("Extends", true))
	_, err = read("extends: other.yaml")
	g.Expect(err).To(MatchError(ContainSubstring("only `built-in`")))
	_, err = read("remove: fixed")
	g.Expect(err).To(MatchError(ContainSubstring("defects")), "only a list that extends may have none")
}

func TestAnEntryExcusesOnlyItsOwnCause(t *testing.T) {
	const (
		invalid = "ModifyRule ValidationError"
		tooMany = "AddTags TooManyTags"
		drafted = "Not explained yet. The run said, of "
		exact   = "fails: wrote, cause: {calls: ModifyRule, refusals: {action: ModifyRule, code: ValidationError}}"
	)
	for _, tc := range []struct {
		entry, explanation string
		calls              []string
		want               bool
	}{
		{"fails: wrote, cause: {calls: [ModifyRule]}", "", []string{"ModifyRule", "ModifyRule"}, true},
		{"fails: wrote, cause: {calls: [ModifyRule]}", "", []string{"ModifyRule", "AddTags"}, false},
		{"fails: wrote, cause: {calls: [ModifyRule]}", "", []string{invalid}, false},
		{"fails: wrote, cause: {calls: [ModifyRule], leaves: spec.port}", "", []string{"ModifyRule"}, false},
		{"fails: wrote, cause: {calls: [ModifyRule], fault: {kind: refused, action: AddTags}}", "", []string{"ModifyRule"}, false},
		{exact, "", []string{invalid}, true},
		{exact, "", []string{"ModifyRule"}, false},
		{exact, "", []string{"ModifyRule RuleNotFound", invalid}, false},

		{"fails: wrote", "", []string{"ModifyRule"}, true},
		{"fails: wrote", "", []string{invalid}, false},
		{"fails: wrote, match: ModifyRule", "", []string{invalid}, false},
		{"fails: wrote, match: called ModifyRule", "", []string{invalid}, false},
		{"fails: wrote, match: 'refused ModifyRule: ValidationError'", "", []string{invalid}, true},
		{"fails: wrote, match: 'refused ModifyRule: ValidationError'", "", []string{tooMany, invalid}, false},
		{"fails: wrote, match: 'ValidationError: no'", "", []string{invalid}, true},
		{"fails: wrote", "The run said, of quiet: AWS refused ModifyRule: ValidationError: no", []string{invalid}, true},
		{"fails: wrote", "The run said, of quiet: AWS refused ModifyRule: ValidationError: no", []string{tooMany}, false},
		{"fails: wrote, match: ValidationError", "", []string{invalid}, true},
		{"fails: wrote, match: ModifyRule", "", []string{"ModifyRule"}, true},
		{"fails: wrote, match: ModifyRule", "", []string{"ModifyRule", "AddTags"}, false},
		{"fails: wrote", drafted + "a: it called ModifyRule", []string{"ModifyRule"}, true},
		{"fails: wrote", drafted + "a: it calls ModifyRule again and again", []string{"ModifyRule", "AddTags"}, false},
		{"fails: wrote", drafted + "a: it made no write", []string{"AddTags"}, false},
		{"fails: wrote", drafted + "another: it called ModifyRule", []string{"AddTags"}, true},
		{"fails: refused", "", []string{invalid}, true},
		{"fails: refused", "", []string{tooMany, invalid}, false},
		{"fails: refused", "The run said, of quiet: AWS refused ModifyRule: ValidationError: no", []string{tooMany}, false},
	} {
		text := fmt.Sprintf("formatVersion: 1\ndefects: {title: t, cause: '%s.', specs: {id: a, %s}}", tc.explanation, tc.entry)
		list, err := ReadDefects(fstest.MapFS{"list": {Data: []byte(text)}}, "list", "list")
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		calls := gatewaytest.Calls(t, tc.calls...)
		failure := Blame(NeedlessWrite(calls), rule, calls)
		if list.List[0].Specs[0].Fails == Refused {
			failure = Refusal(rule, calls)
		}
		if got := list.Find("a", failure) != nil; got != tc.want {
			t.Errorf("{%s} with %q excuses %q: %t", tc.entry, tc.explanation, failure, got)
		}
	}
}

func TestAListInheritsOnlyNewerEntries(t *testing.T) {
	builtIn := &Defects{List: []Defect{{Specs: []Entry{{ID: "old", Since: 1}, {ID: "new", Since: 2}, {ID: "newest", Since: 3}}}}}
	for edition, want := range map[int]int{1: 2, 2: 1, 3: 0} {
		stored := &Defects{Edition: edition}
		stored.Inherit(builtIn)
		got := stored.Entries(func(string) bool { return true })
		if len(got) != want || want > 0 && got[want-1].ID != "newest" {
			t.Errorf("edition %d inherits %v; want the last %d", edition, got, want)
		}
	}
}
