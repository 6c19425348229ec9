//go:build unix

package store

import (
	"os"

	"golang.org/x/sys/unix"
)

// isLocked reports whether another process has a lock on any part of the file.
// It drops this process's own: see [openStores].
func isLocked(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	return unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}
