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

const runLock = "ackdrift-run.lock"

// Run is a run's private folder. It is locked for as long as the run lives,
// so a folder that can be locked is that of a dead run.
type Run struct {
	ID, Dir string
	lock    *flock.Flock
}

// NewRun makes and locks the folder of run id.
func NewRun(ctx context.Context, id string) (*Run, error) {
	runs, unlock, err := lockRuns(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := os.Mkdir(filepath.Join(runs, id), 0o700); err != nil {
		return nil, fmt.Errorf("making the run's folder: %w", err)
	}
	run, _, err := claim(runs, id)
	return run, err
}

// DeadRuns locks and returns the folders of runs that ended without removing them.
func DeadRuns(ctx context.Context) ([]*Run, error) {
	runs, unlock, err := lockRuns(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	entries, err := os.ReadDir(runs)
	if err != nil {
		return nil, err
	}
	var dead []*Run
	for _, entry := range entries {
		// The cache may be a folder that the user keeps other things in.
		if _, err := os.Stat(filepath.Join(runs, entry.Name(), runLock)); err != nil || !entry.IsDir() {
			continue
		}
		if run, locked, err := claim(runs, entry.Name()); err == nil && locked {
			dead = append(dead, run)
		}
	}
	return dead, nil
}

// lockRuns keeps a sweep from finding a folder that is made but not yet locked.
func lockRuns(ctx context.Context) (runs string, unlock func(), err error) {
	return LockDir(ctx, func() {}, "runs")
}

func claim(runs, id string) (*Run, bool, error) {
	dir := filepath.Join(runs, id)
	run := &Run{ID: id, Dir: dir, lock: flock.New(filepath.Join(dir, runLock))}
	locked, err := run.lock.TryLock()
	return run, locked, err
}

// Remove deletes the folder.
func (r *Run) Remove() error {
	// Once the lock file is gone, a sweep would take the rest for a dead run's. That is not worth a long wait.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if unlock, err := Lock(ctx, filepath.Dir(r.Dir), func() {}); err == nil {
		defer unlock()
	}
	return errors.Join(os.RemoveAll(r.Dir), r.lock.Close())
}

// Leave gives the folder up for a later sweep.
func (r *Run) Leave() { _ = r.lock.Close() }
