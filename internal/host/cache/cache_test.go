package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDir(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	t.Setenv("HOME", root)
	t.Setenv("XDG_CACHE_HOME", "")
	user, err := os.UserCacheDir()
	check(t, err)
	for setting, want := range map[string]string{"": filepath.Join(user, "ackdrift"), "relative": filepath.Join(root, "relative")} {
		t.Setenv("ACKDRIFT_CACHE", setting)
		dir, err := Dir("a", "b")
		check(t, err)
		if _, err := os.Stat(dir); err != nil || dir != filepath.Join(want, "a", "b") {
			t.Errorf("with %q, got %s, %v; want a/b in %s", setting, dir, err, want)
		}
	}
	t.Setenv("HOME", "")
	for _, setting := range []string{"", os.DevNull} {
		t.Setenv("ACKDRIFT_CACHE", setting)
		if _, err := Dir("a"); err == nil || !strings.Contains(err.Error(), "set ACKDRIFT_CACHE") {
			t.Errorf("with %q, got %v; want advice", setting, err)
		}
	}
}

func TestLockWaitsForItsHolder(t *testing.T) {
	dir := t.TempDir()
	unlock, err := Lock(t.Context(), dir, func() { t.Error("waited for a free lock") })
	check(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Lock(ctx, dir, cancel); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v for a held lock; want to wait until cancelled", err)
	}
	unlock, err = Lock(t.Context(), dir, unlock)
	check(t, err)
	unlock()
}

func TestDeadRuns(t *testing.T) {
	t.Setenv("ACKDRIFT_CACHE", t.TempDir())
	runs := map[string]*Run{}
	for _, id := range []string{"live", "left", "removed"} {
		run, err := NewRun(t.Context(), id)
		check(t, err)
		defer run.Leave()
		runs[id] = run
	}
	if _, err := NewRun(t.Context(), "live"); !errors.Is(err, os.ErrExist) {
		t.Errorf("got %v for a repeated id; want it refused", err)
	}
	runs["left"].Leave()
	check(t, runs["removed"].Remove())
	_, err := Dir("runs", "the user's own")
	check(t, err)

	// The second sweep finds nothing, since the first holds what it found.
	for _, want := range [][]string{{"left"}, nil} {
		dead, err := DeadRuns(t.Context())
		check(t, err)
		var got []string
		for _, run := range dead {
			defer run.Leave()
			got = append(got, run.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the dead runs are %v; want %v", got, want)
		}
	}
}

func TestASweepNeverTakesARunThatIsEnding(t *testing.T) {
	t.Setenv("ACKDRIFT_CACHE", t.TempDir())
	run, err := NewRun(t.Context(), "ending")
	check(t, err)
	// Removal deletes the lock file, after which the rest would look like a dead run's.
	for i := range 500 {
		check(t, os.WriteFile(filepath.Join(run.Dir, strconv.Itoa(i)), nil, 0o600))
	}
	ctx, ended := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		defer ended()
		if err := run.Remove(); err != nil {
			t.Error(err)
		}
	})
	for ctx.Err() == nil {
		if dead, err := DeadRuns(t.Context()); err != nil || len(dead) > 0 {
			t.Fatalf("got %d dead runs, %v; want none", len(dead), err)
		}
	}
}
