package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// clockGrain bounds how coarse a file system's times are. Until a file is
	// this old, it can change again without its time changing.
	clockGrain = 2 * time.Second
	// savePause is how long an editor may leave the file empty or missing
	// while it saves.
	savePause = 100 * time.Millisecond
)

// Read reads and checks a file that the user named, which must exist.
func Read(path string) (*Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Source follows a config.yaml as it changes. It is safe for concurrent use.
type Source struct {
	path   string
	config atomic.Pointer[Config]

	mu sync.Mutex
	// data is what the file last held, whether or not that was valid.
	data []byte
	// settled describes the file that data came from, once any further change
	// is sure to show in its time.
	settled    fs.FileInfo
	unreadable bool
}

// Open reads and checks the whole of the settings' config.yaml. A missing file gives the defaults.
func Open(settings Settings) (*Source, error) { return open(settings.ConfigFile(), Parse) }

// Load is [Open] for a process that judges one call and exits. It compiles a
// condition only when the rest of its rule matches. One that then does not
// compile counts as a match, so it releases nothing.
func Load(settings Settings) (*Source, error) { return open(settings.ConfigFile(), parse) }

func open(path string, parse func([]byte) (*Config, error)) (*Source, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	c, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s := &Source{path: path, data: data}
	s.config.Store(c)
	return s, nil
}

// Last returns the policy as it was last read. It touches no file and never
// waits, so it is the one to call while holding a lock of the store.
func (s *Source) Last() *Config { return s.config.Load() }

// Current returns the policy that the file holds now. While the file is broken
// it returns the last good one, and logs that once for each change.
func (s *Source) Current() *Config {
	info, err := os.Stat(s.path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if errors.Is(err, fs.ErrNotExist) && len(s.data) == 0 || err == nil && sameVersion(info, s.settled) {
		return s.Last()
	}
	s.settled = nil
	if s.reload() && err == nil && time.Since(info.ModTime()).Abs() > clockGrain {
		s.settled = info
	}
	return s.Last()
}

// EditedAt returns when the file was last written, or zero if that is unknown.
func (s *Source) EditedAt() time.Time {
	info, err := os.Stat(s.path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// reload reports whether the file could be read.
func (s *Source) reload() bool {
	data, err := readFile(s.path)
	if err == nil && len(data) == 0 && len(s.data) > 0 {
		time.Sleep(savePause)
		data, err = readFile(s.path)
	}
	if err != nil && !s.unreadable {
		s.warn(err)
	}
	if s.unreadable = err != nil; s.unreadable || bytes.Equal(data, s.data) {
		return !s.unreadable
	}
	s.data = data
	if c, err := Parse(data); err != nil {
		s.warn(err)
	} else {
		s.config.Store(c)
	}
	return true
}

func (s *Source) warn(err error) {
	slog.Warn("the policy file is broken; the last good policy stays in force", "file", s.path, "error", err)
}

func sameVersion(now, before fs.FileInfo) bool {
	return before != nil && os.SameFile(now, before) && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime())
}

func readFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the policy: %w", err)
	}
	return data, nil
}
