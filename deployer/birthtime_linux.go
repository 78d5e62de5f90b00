package deployer

import (
	"time"

	"golang.org/x/sys/unix"
)

// birthTime is when a folder was made. Where the file system does not know, it is the last change,
// which is later and so errs towards leaving a cluster alone.
func birthTime(dir string) (time.Time, error) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_BTIME|unix.STATX_MTIME, &stat)
	if stat.Mask&unix.STATX_BTIME == 0 || stat.Btime.Sec == 0 {
		stat.Btime = stat.Mtime
	}
	return time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec)), err
}
