package proc

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Output runs cmd and returns its trimmed standard output. An error quotes its standard error.
func Output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := Run(ctx, cmd)
	if err != nil {
		err = fmt.Errorf("%s: %w", filepath.Base(cmd.Path), err)
		if text := strings.TrimSpace(stderr.String()); text != "" {
			err = fmt.Errorf("%w\n%s", err, text)
		}
	}
	return strings.TrimSpace(stdout.String()), err
}
