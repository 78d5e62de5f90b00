package artifacts

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// reclaim makes the folder again if somebody has deleted it, with the ledger that lets the next run
// tell the tester's files from others'.
func (f *Folder) reclaim() error {
	now, err := os.Stat(f.path(ledgerFile))
	if err == nil && os.SameFile(now, f.ledger) {
		return nil
	}
	f.deleted = true
	err = f.takeLock()
	if err == nil {
		err = f.writeLedger()
	}
	if err != nil {
		return fmt.Errorf("the artifacts folder %s was deleted in mid-run, and cannot be made again: %w", f.Dir, err)
	}
	return nil
}

// CheckLoss returns an error if the folder, the journal or one of logs has been deleted since it was made.
// The logs are paths inside the folder.
func (f *Folder) CheckLoss(logs []string) error {
	if err := f.reclaim(); err != nil {
		return err
	}
	lost := slices.Clone(logs)
	if f.hasJournal {
		lost = append(lost, journalFile)
	}
	lost = slices.DeleteFunc(lost, func(name string) bool {
		_, err := os.Stat(f.path(name))
		return !errors.Is(err, os.ErrNotExist)
	})
	switch {
	case len(lost) > 0:
		return fmt.Errorf("artifacts were deleted from %s in mid-run, so these are lost: %s", f.Dir, strings.Join(lost, ", "))
	case f.deleted:
		return fmt.Errorf("the artifacts folder %s was deleted in mid-run", f.Dir)
	}
	return nil
}
