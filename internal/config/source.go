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

// clockGrain bounds how coarse a file system's times are. Until a file is
// this old, it can change again without its time changing.
const clockGrain = 2 * time.Second

// Read reads and checks a file that the user named, which must exist.
func Read(path string) (*Config, error) {
	data, err := readFile(path, maxPolicyBytes)
	if err != nil {
		return nil, err
	}
	return parseFile(path, data, Parse)
}

func parseFile(path string, data []byte, parse func([]byte) (*Config, error)) (*Config, error) {
	c, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Source follows a config.yaml as it changes. Losing the file never loosens
// policy: a running process keeps the last good one in memory, and a new process
// finds it in [Settings.LastGoodFile]. It is safe for concurrent use.
type Source struct {
	path, lastGood string
	config         atomic.Pointer[Config]
	// server is set by [Source.Obey].
	server *serverSource

	mu sync.Mutex
	// data is what the file last held, whether or not that was valid, and
	// problem is why that is not in force.
	data    []byte
	problem error
	// settled describes the file that data came from, once any further change
	// is sure to show in its time.
	settled fs.FileInfo
}

// Open reads and checks the whole of the settings' config.yaml, and fails if it
// is broken. If it is missing or blank, the last good policy applies, with a
// warning in the log, or the defaults if there never was one.
func Open(settings Settings) (*Source, error) {
	s, err := open(settings, Parse)
	if err == nil && s.problem != nil {
		warn(s.problem)
	}
	return s, err
}

// Load is [Open] for a process that judges one call and exits. It compiles a
// condition only when the rest of its rule matches. One that then does not
// compile counts as a match, so it releases nothing. It logs nothing: see [Source.Problem].
func Load(settings Settings) (*Source, error) { return open(settings, parse) }

func open(settings Settings, parse func([]byte) (*Config, error)) (_ *Source, err error) {
	s := &Source{path: settings.ConfigFile(), lastGood: settings.LastGoodFile()}
	if s.data, err = readPolicy(s.path); err != nil {
		return nil, err
	}
	from, text := s.path, s.data
	if text == nil {
		from = s.lastGood
		if text, err = readPolicy(from); err != nil {
			return nil, err
		}
	}
	c, err := parseFile(from, text, parse)
	switch {
	case err != nil:
		return nil, err
	case s.data != nil:
		s.keepCopy()
	case text != nil:
		s.problem = s.lost()
	}
	s.config.Store(c)
	return s, nil
}

// Last returns the file's policy as it was last read. It touches no file and never
// waits, so it is the one to call while holding a lock of the store.
func (s *Source) Last() *Config { return s.config.Load() }

// Current returns the policy that the file holds now. While the file is broken,
// missing or blank it returns the last good one, and logs that once for each change.
// Under a server, that policy only tightens the server's.
func (s *Source) Current() *Config {
	if s.server != nil {
		return s.server.above(s.reread(), false)
	}
	return s.reread()
}

// ForOneCall is [Source.Current] for a source that has just been loaded.
func (s *Source) ForOneCall() *Config {
	if s.server != nil {
		return s.server.above(s.Last(), false)
	}
	return s.Last()
}

func (s *Source) reread() *Config {
	info, err := os.Stat(s.path)
	s.mu.Lock()
	defer s.mu.Unlock()
	unused := errors.Is(err, fs.ErrNotExist) && s.Last().text == nil
	if unused || err == nil && sameVersion(info, s.settled) {
		return s.Last()
	}
	s.settled = nil
	data, failure := readPolicy(s.path)
	if failure != nil {
		s.data = nil
		s.report(failure)
		return s.Last()
	}
	if data == nil || !bytes.Equal(data, s.data) {
		s.data = data
		s.report(s.adopt())
	}
	if err == nil && time.Since(info.ModTime()).Abs() > clockGrain {
		s.settled = info
	}
	return s.Last()
}

// Problem says why the policy that was last read is not what config.yaml holds, or returns nil.
func (s *Source) Problem() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.problem
}

// EditedAt returns when the file was last written, or zero if that is unknown.
func (s *Source) EditedAt() time.Time {
	info, err := os.Stat(s.path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// adopt puts in force what the file holds, or says why it cannot.
func (s *Source) adopt() error {
	if s.data == nil {
		if s.Last().text == nil {
			return nil
		}
		return s.lost()
	}
	c, err := parseFile(s.path, s.data, Parse)
	if err == nil {
		s.config.Store(c)
		s.keepCopy()
	}
	return err
}

func (s *Source) lost() error {
	return fmt.Errorf("%s is missing or empty; put it back from its copy, %s, or write `rules: []` in it to have no rules of your own", s.path, s.lastGood)
}

// keepCopy passes over a failure, because a home may be read-only. Doctor reports it.
func (s *Source) keepCopy() {
	if kept, _ := readFile(s.lastGood, maxPolicyBytes); !bytes.Equal(kept, s.data) {
		_ = replaceFile(s.lastGood, s.data)
	}
}

// HasCopy reports whether [Settings.LastGoodFile] holds the policy that was last read.
func (s *Source) HasCopy() bool {
	kept, _ := readFile(s.lastGood, maxPolicyBytes)
	return bytes.Equal(kept, s.Last().text)
}

func (s *Source) report(problem error) {
	if problem != nil && (s.problem == nil || s.problem.Error() != problem.Error()) {
		warn(problem)
	}
	s.problem = problem
}

func warn(problem error) { slog.Warn("the last good policy stays in force", "error", problem) }

func sameVersion(now, before fs.FileInfo) bool {
	return before != nil && os.SameFile(now, before) && now.Size() == before.Size() && now.ModTime().Equal(before.ModTime())
}
