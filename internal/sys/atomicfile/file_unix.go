//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// tryLock locks the folder itself, since each write puts another file in the old one's place.
func tryLock(folder string) (unlock func(), err error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = dir.Close() }
	switch err := unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB); {
	case err == nil:
		// A child that is being started holds a copy of the descriptor for a moment.
		return func() { _, _ = unix.Flock(int(dir.Fd()), unix.LOCK_UN), dir.Close() }, nil
	case errors.Is(err, unix.EWOULDBLOCK), errors.Is(err, unix.EINTR):
		unlock()
		return nil, errBusy
	}
	return unlock, nil // some network shares have no locks, which leaves the watch for changes
}

func rename(from, to string) error { return os.Rename(from, to) }

// keepOwner matters under sudo, where a user's private file would become root's. Others may lack the right.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
