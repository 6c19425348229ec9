package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// handle is the path of a folder.
type handle string

// anywhere takes absolute paths for names.
const anywhere = handle("")

func (h handle) path(name string) string { return filepath.Join(string(h), name) }

// status has only the time of the last write to go by, so a write that puts that time back is missed.
func (h handle) status(name string) (status, error) {
	info, err := os.Lstat(h.path(name))
	if err != nil {
		return status{}, err
	}
	written := info.ModTime().UnixNano()
	s := status{stamp: stamp{1, written, written}, kind: Skipped, mode: uint16(info.Mode().Perm()), size: info.Size(), links: 1}
	switch info.Mode().Type() {
	case 0:
		s.kind = File
	case fs.ModeDir:
		s.kind = Folder
	case fs.ModeSymlink:
		s.kind, s.mode = Link, 0
	}
	return s, nil
}

func (h handle) folder(name string) (handle, error) { return handle(h.path(name)), nil }

func (h handle) open(name string) (*os.File, error) { return os.Open(h.path(name)) }

func (h handle) target(name string) (string, error) { return os.Readlink(h.path(name)) }

func (h handle) close() {}

// isGone reports whether an error says that a name is not there.
func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, windows.ERROR_INVALID_NAME)
}

// tryLock takes a lock that ends when the file is closed or its process dies.
func tryLock(file *os.File) (locked bool, err error) {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err = windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

func freeSpace(dir string) (int64, error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	var free uint64
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return int64(free), err
}

// syncFolder has nothing to do, since Windows cannot sync a folder.
func syncFolder(string) error { return nil }
