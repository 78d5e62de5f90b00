package artifacts

import (
	"os"
	"slices"
)

const (
	// DraftFile is the known-defect list that would have made the run green.
	DraftFile = "known-defects.draft.yaml"
	// keptDraft is where an edited draft goes. It cannot stay, since DraftFile must be about the last run.
	keptDraft = "known-defects.kept.yaml"
)

// WriteDraft writes DraftFile.
func (f *Folder) WriteDraft(list []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.keepEditedDraft(); err != nil {
		return err
	}
	return f.writeRecorded(f.readWritten(), DraftFile, "", f.redactor.Bytes(list))
}

// KeptDrafts returns the paths to which this run has moved drafts that may have been edited. No run touches those.
func (f *Folder) KeptDrafts() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.keptDrafts)
}

func (f *Folder) keepEditedDraft() error {
	if !f.exists(DraftFile) || f.isUnchanged(f.readWritten(), DraftFile) {
		return nil
	}
	kept := f.path(f.firstName(keptDraft, func(string) bool { return false }))
	if err := os.Rename(f.path(DraftFile), kept); err != nil {
		return err
	}
	f.keptDrafts = append(f.keptDrafts, kept)
	return nil
}
