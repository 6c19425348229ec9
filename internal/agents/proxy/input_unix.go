//go:build unix

package proxy

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// pollable returns in as a file that the runtime can wait for along with the
// upstream's output, so that a message needs no hand-over between threads.
// Only a pipe or socket that is not also the output can be changed so.
func pollable(in, out *os.File) (_ *os.File, restore func()) {
	input, err := in.Stat()
	output, _ := out.Stat()
	if err != nil || input.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 || os.SameFile(input, output) {
		return in, func() {}
	}
	original := in.Fd()
	fd, err := unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0)
	if err != nil || unix.SetNonblock(fd, true) != nil {
		return in, func() {}
	}
	file := os.NewFile(uintptr(fd), in.Name())
	return file, func() {
		_ = file.Close()
		_ = unix.SetNonblock(int(original), false)
	}
}
