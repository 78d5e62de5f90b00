package deployer

import (
	"time"

	"golang.org/x/sys/unix"
)

// birthTime is when a folder was made.
func birthTime(dir string) (time.Time, error) {
	var stat unix.Stat_t
	err := unix.Stat(dir, &stat)
	return time.Unix(stat.Btim.Unix()), err
}
