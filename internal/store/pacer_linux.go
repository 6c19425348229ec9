package store

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/countersign/countersign/internal/clock"
)

const (
	// briskFor covers the time between a write to the log and its commit.
	briskFor = time.Second
	// restFor bounds the delay for a commit that takes longer than that.
	restFor = time.Second
)

// pacer spaces a follower's polls. While nothing writes to the store's log it
// sleeps on inotify, since a hundred polls a second cost a few percent of a core.
type pacer struct {
	log string
	// briskUntil is when polling gives way to sleep.
	briskUntil time.Time
	// writes is opened only once it is needed, because closing it is slow.
	writes *os.File
}

func newPacer(path string) *pacer {
	return &pacer{log: path + "-wal", briskUntil: time.Now().Add(briskFor)}
}

// wait returns when the next poll is due.
func (p *pacer) wait(ctx context.Context) {
	if time.Now().Before(p.briskUntil) {
		clock.Sleep(ctx, pollInterval)
	} else if !p.rest(ctx) {
		p.briskUntil = time.Now().Add(briskFor)
	}
}

// rest sleeps until the log is written to, and reports whether it is sure that nothing was.
func (p *pacer) rest(ctx context.Context) (quiet bool) {
	if p.writes == nil {
		p.writes = watchWrites(p.log)
		return false
	}
	_ = p.writes.SetReadDeadline(time.Now().Add(restFor)) // fails only where the read will
	defer context.AfterFunc(ctx, func() { _ = p.writes.SetReadDeadline(time.Now()) })()
	_, err := p.writes.Read(make([]byte, 1024))
	return errors.Is(err, os.ErrDeadlineExceeded)
}

func (p *pacer) close() {
	if p.writes != nil {
		_ = p.writes.Close()
	}
}

// watchWrites returns nil if the system refuses. It does not open the file, so SQLite keeps its locks.
func watchWrites(path string) *os.File {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil
	}
	if _, err := unix.InotifyAddWatch(fd, path, unix.IN_MODIFY); err != nil {
		_ = unix.Close(fd)
		return nil
	}
	return os.NewFile(uintptr(fd), "inotify")
}
