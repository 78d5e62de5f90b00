package controller

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/host/gobuild"
)

// Platform is what a binary is built for.
type Platform struct{ OS, Arch string }

// HasCheckout reports whether the code can change from one build to the next.
func (s Source) HasCheckout() bool {
	return s.Version == "" || s.Runtime != nil && s.Runtime.Version == ""
}

// Build puts a static binary at path, by way of the cache, and reports whether it had to run the compiler.
func (s Source) Build(ctx context.Context, platform Platform, path string, progress func(string)) (compiled bool, err error) {
	runtime := cmp.Or(s.Runtime, &Source{}).String()
	key := sha256.Sum256(fmt.Append(nil, s, platform, os.Getenv("GOFLAGS"), runtime))
	name := fmt.Sprintf("%s-%x", filepath.Base(s.Module), key[:8])
	dir, unlock, err := cache.LockDir(ctx, func() { progress("waiting for another run's build") }, "controllers", name)
	if err != nil {
		return false, err
	}
	defer unlock()

	binary := filepath.Join(dir, "controller")
	intact := cache.Intact(binary)
	if !intact {
		// The go command takes a truncated binary for up to date, since it reads only its build id.
		if err := os.RemoveAll(binary); err != nil {
			return false, err
		}
	}
	// A version never changes. Whether a checkout has is for the go command to say.
	if !intact || s.HasCheckout() {
		compiled = true
		env, args := []string{"GOOS=" + platform.OS, "GOARCH=" + platform.Arch}, []string{"-o", binary}
		if s.Version != "" {
			env, args = append(env, "GOWORK=off"), append(args, "-mod=readonly", "-buildvcs=false")
		}
		if s.Runtime != nil {
			modFile, err := s.writeModFile(dir)
			if err != nil {
				return true, err
			}
			// The other runtime may need other modules. The go command adds them to the copy.
			env, args = append(env, "GOWORK=off"), append(args, "-mod=mod", "-modfile="+modFile)
		}
		// Without symbols it links faster and its image is a third smaller. Stack traces do not need them.
		if !strings.Contains(os.Getenv("GOFLAGS"), "-ldflags") { // ours would replace the user's
			args = append(args, "-ldflags=-s -w")
		}
		if err := gobuild.Build(ctx, s.Dir, env, progress, append(args, "./cmd/controller")...); err != nil {
			return true, fmt.Errorf("building the controller in %s: %w", s.Dir, err)
		}
		if err := cache.Seal(binary); err != nil {
			return true, err
		}
	}
	// The next build replaces the cached file rather than writing into it, so the link keeps this one.
	return compiled, os.Link(binary, path)
}
