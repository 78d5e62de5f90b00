package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// LockPipes returns the folder for the copies of piped input. Its lock keeps one run from removing a copy while another is making it.
func LockPipes(ctx context.Context) (dir string, unlock func(), err error) {
	return LockDir(ctx, func() {}, "pipes")
}

// SweepPipes removes the copies that were kept for a repeat command, and reports each. A live run has a lock on its own.
func SweepPipes(ctx context.Context, dryRun bool, found func(path string)) error {
	dir, unlock, err := LockPipes(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// The folder's own lock is held, and so is passed over like a copy that is in use.
		lock := flock.New(filepath.Join(dir, entry.Name()))
		if isUnused, _ := lock.TryLock(); isUnused {
			if !dryRun {
				err = errors.Join(err, os.Remove(lock.Path()))
			}
			found(lock.Path())
		}
		_ = lock.Close()
	}
	return err
}
