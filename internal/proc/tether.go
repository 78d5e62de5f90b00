package proc

import (
	"fmt"
	"io"
	"os"
	"syscall"

	"al.essio.dev/pkg/shellescape"
)

// The watchdog of a Group, in a form that can stand in for a program's path. It names the group
// by its leader, so it kills nothing if the child was started in the tester's own group.
// Opening the pipe for writing first keeps the open from blocking once the tester is gone.
const tetherScript = `#!/bin/sh
export %s
[ "$1" != --help ] || exec "$0.program" "$@"
exec 4<>"$0.lifeline" 3<"$0.lifeline" 4>&-
(trap '' TERM; read _ <&3; kill -s KILL -- "-$$") >/dev/null 2>&1 &
exec "$0.program" "$@" 3<&-
`

// Tether writes a wrapper for program at path, for a library that starts children by
// itself, each in a process group of its own. A child started through the wrapper is
// killed when the result is closed or the tester dies. It also gets the variables in env.
func Tether(path, program string, env ...string) (io.Closer, error) {
	if err := os.Symlink(program, path+".program"); err != nil {
		return nil, err
	}
	// A fork while the script is open for writing would make running it fail with ETXTBSY.
	syscall.ForkLock.RLock()
	err := os.WriteFile(path, fmt.Appendf(nil, tetherScript, shellescape.QuoteCommand(append(env, "PATH"))), 0o700)
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	if err := syscall.Mkfifo(path+".lifeline", 0o600); err != nil {
		return nil, fmt.Errorf("making %s.lifeline: %w", path, err)
	}
	return os.OpenFile(path+".lifeline", os.O_RDWR, 0)
}
