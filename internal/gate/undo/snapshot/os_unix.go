//go:build unix

package snapshot

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// handle is an open folder. Names are looked up in it without walking their
// path again, and no link is followed.
type handle int

// anywhere takes absolute paths for names.
const anywhere = handle(unix.AT_FDCWD)

// uninterrupted repeats a system call that a signal cut short, as network file systems allow.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func (h handle) status(name string) (status, error) {
	var st unix.Stat_t
	if err := uninterrupted(func() error { return unix.Fstatat(int(h), name, &st, unix.AT_SYMLINK_NOFOLLOW) }); err != nil {
		return status{}, err
	}
	s := status{stamp: stamp{st.Ino, st.Mtim.Nano(), st.Ctim.Nano()}, kind: Skipped, mode: uint16(st.Mode & 0o7777), size: st.Size}
	s.links = uint64(st.Nlink) //nolint:unconvert // its type differs between systems
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.kind = File
	case unix.S_IFDIR:
		s.kind = Folder
	case unix.S_IFLNK:
		s.kind, s.mode = Link, 0
	}
	return s, nil
}

func (h handle) openAt(name string, flags int) (fd int, err error) {
	err = uninterrupted(func() (err error) {
		fd, err = unix.Openat(int(h), name, flags|unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	return fd, err
}

func (h handle) folder(name string) (handle, error) {
	fd, err := h.openAt(name, unix.O_DIRECTORY)
	return handle(fd), err
}

// open does not wait if the name has just become a pipe.
func (h handle) open(name string) (*os.File, error) {
	fd, err := h.openAt(name, unix.O_NONBLOCK)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

func (h handle) target(name string) (string, error) {
	buffer := make([]byte, unix.PathMax)
	length, err := unix.Readlinkat(int(h), name, buffer)
	return string(buffer[:max(length, 0)]), err
}

func (h handle) close() { _ = unix.Close(int(h)) }

// isGone reports whether an error says that a name is not there, or is no longer what it just was.
func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENAMETOOLONG)
}

// tryLock takes a lock that ends when the file is closed or its process dies.
func tryLock(file *os.File) (locked bool, err error) {
	err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil, err
}

func freeSpace(dir string) (int64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return int64(disk.Bavail * uint64(disk.Bsize)), err
}

func syncFolder(name string) error {
	folder, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
