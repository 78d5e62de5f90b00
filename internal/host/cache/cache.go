// Package cache is the folder that runs share: built binaries, and a record of each live run.
package cache

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Dir returns the path of a folder in the cache, and creates it.
func Dir(elem ...string) (string, error) {
	root := os.Getenv("ACKDRIFT_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("finding a cache folder: %w; set ACKDRIFT_CACHE", err)
		}
		root = filepath.Join(user, "ackdrift")
	}
	dir, err := filepath.Abs(filepath.Join(root, filepath.Join(elem...)))
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return "", fmt.Errorf("making the cache folder: %w; set ACKDRIFT_CACHE to a writable one", err)
	}
	return dir, nil
}

// Lock takes dir for this process alone, and calls waiting if another has it first.
// The kernel frees the lock if the process dies.
func Lock(ctx context.Context, dir string, waiting func()) (unlock func(), err error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	return func() { _ = lock.Close() }, nil
}

// LockDir makes a folder in the cache, as Dir does, and locks it, as Lock does.
func LockDir(ctx context.Context, waiting func(), elem ...string) (dir string, unlock func(), err error) {
	dir, err = Dir(elem...)
	if err == nil {
		unlock, err = Lock(ctx, dir, waiting)
	}
	return dir, unlock, err
}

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
