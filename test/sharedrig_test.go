package test

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
)

// shared is the rig of the released controller, for the tests that leave it as they found it.
var shared sharedRig

// sharedRig stands in for the test that owns the rig, since the rig outlives the first one that uses it.
type sharedRig struct {
	// TB is the test that has the rig now.
	testing.TB
	inUse    sync.Mutex
	rig      *rig
	cleanups []func()
	failed   atomic.Bool
}

// borrowRig returns the shared rig, which is the test's alone until it ends.
func borrowRig(t *testing.T) *rig {
	shared.inUse.Lock()
	t.Cleanup(shared.inUse.Unlock)
	shared.TB = t
	if shared.rig == nil {
		shared.rig = newRig(&shared, gates.Gates{gates.IgnoreFieldDrift: true})
	}
	r, config := shared.rig, shared.rig.config
	r.sandbox = newSandbox(t)
	t.Cleanup(func() {
		r.config.Parallel, r.config.Isolate, r.config.Wait, r.config.Fail = config.Parallel, config.Isolate, config.Wait, config.Fail
		r.fault.Store(nil)
		r.testerFault.Store(nil)
	})
	return r
}

func (s *sharedRig) Cleanup(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

// Error and Fatalf may be called when no test is running.
func (s *sharedRig) Error(args ...any) {
	s.failed.Store(true)
	fmt.Fprintln(os.Stderr, "the shared rig failed:", fmt.Sprint(args...))
}

func (s *sharedRig) Fatalf(format string, args ...any) {
	s.Error(fmt.Sprintf(format, args...))
	if s.rig == nil {
		s.FailNow()
	}
}

func (s *sharedRig) close() (ok bool) {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
	return !s.failed.Load()
}
