package cli

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/countersign/countersign/internal/people/terminal"
)

// watchOutput lets commands print without checking each write: lost reports the
// first that failed. A terminal is returned as it is, so that it can be measured.
func watchOutput(file *os.File) (out io.Writer, lost func() error) {
	watched := &watchedOutput{file: file}
	if terminal.Is(file) {
		return file, watched.lost
	}
	return watched, watched.lost
}

type watchedOutput struct {
	file    *os.File
	failure atomic.Pointer[error]
}

func (w *watchedOutput) Write(data []byte) (int, error) {
	n, err := w.file.Write(data)
	if err != nil {
		failure := fmt.Errorf("%w; the output is lost, but whatever the command changed stays changed", err)
		w.failure.CompareAndSwap(nil, &failure)
		return n, failure
	}
	return n, nil
}

func (w *watchedOutput) lost() error {
	if failure := w.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}
