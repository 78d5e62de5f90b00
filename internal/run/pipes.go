package run

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// maxPipedReport only keeps an endless pipe from filling the memory. Real reports are far smaller.
const maxPipedReport = 512 << 20

// pipes are the inputs that can be read only once, or only by this process, such as <(kustomize build).
// A run reads its inputs again after learning, and so do its baseline and its repeat command. So each is
// replaced by a copy. Those are private files in the cache, because artifacts are published and manifests may hold Secrets.
type pipes struct {
	// originals are the paths as they were given. /dev/stdin, for one, may lead to a file.
	originals []artifacts.Input
	// copies have a shared lock, since another run may have been given the same content.
	copies []*flock.Flock
	// areRepeated means that the printed repeat command names the copies, so they must stay.
	areRepeated bool
}

// read replaces each pipe in opts.
func (p *pipes) read(ctx context.Context, opts *options.Options) error {
	for i := range opts.Paths() {
		in := opts.Paths()[i] // A pipe that is named twice has been replaced by now.
		if !isPipe(in.Path) {
			continue
		}
		content, err := readPipe(ctx, in)
		if ctx.Err() != nil {
			return fmt.Errorf("reading --%s=%s: %w", in.Flag, in.Path, context.Cause(ctx))
		}
		if err != nil {
			return environment.UsageError{Err: fmt.Errorf("--%s: %w", in.Flag, err)}
		}
		// The name follows the content, so that two reports of the same input name the same files.
		path, err := p.store(ctx, fmt.Sprintf("%s-%.8x", in.Flag, sha256.Sum256(content)), content)
		if err != nil {
			return fmt.Errorf("keeping a copy of --%s=%s: %w", in.Flag, in.Path, err)
		}
		p.originals = append(p.originals, artifacts.Input{Flag: in.Flag, Path: in.Path})
		opts.ReplacePath(in.Path, path)
	}
	return nil
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	isDescriptor := path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
	return err == nil && !info.IsDir() && (isDescriptor || info.Mode().Type() == fs.ModeNamedPipe)
}

// readPipe returns when ctx ends, although opening and reading a pipe cannot be interrupted.
func readPipe(ctx context.Context, in options.FlagPath) ([]byte, error) {
	limit := yamltree.MaxBytes
	if in.Flag == "baseline" {
		limit = maxPipedReport
	}
	var content []byte
	done := make(chan error, 1)
	go func() {
		file, err := os.Open(in.Path)
		if err == nil {
			defer file.Close()
			content, err = io.ReadAll(io.LimitReader(file, int64(limit)+1))
		}
		if len(content) > limit {
			err = fmt.Errorf("%s gives more than the limit of %d KiB for one file", in.Path, limit>>10)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (p *pipes) store(ctx context.Context, name string, content []byte) (path string, err error) {
	dir, unlock, err := cache.LockPipes(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	path = filepath.Join(dir, name)
	lock := flock.New(path, flock.SetPermissions(0o600))
	if err := lock.RLock(); err != nil {
		return "", err
	}
	p.copies = append(p.copies, lock)
	// A copy that is whole may be in use, and must not be emptied even for a moment.
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(content)) {
		return path, nil
	}
	return path, os.WriteFile(path, content, 0o600)
}

// close removes the copies that neither the repeat command nor another run needs.
func (p *pipes) close() {
	if len(p.copies) == 0 {
		return
	}
	_, unlock, err := cache.LockPipes(context.Background())
	if err == nil {
		defer unlock()
	}
	for _, lock := range p.copies {
		if isOnlyUser, _ := lock.TryLock(); isOnlyUser && !p.areRepeated {
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}
