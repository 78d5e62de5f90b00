package artifacts

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestAnEditedDraftIsKept(t *testing.T) {
	dir := t.TempDir()
	for _, edit := range []string{"", "first", "", "second"} {
		f := open(t, dir)
		must(t, f.WriteDraft([]byte("draft")))
		f.Close()
		if edit != "" {
			put(t, dir, edit, DraftFile)
		}
	}
	open(t, dir)
	NewWithT(t).Expect(visible(t, dir)).To(Equal(map[string]string{"known-defects.kept.yaml": "first", "known-defects.kept-2.yaml": "second"}))
}
