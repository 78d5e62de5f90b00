package drift

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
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
