package config

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

const (
	// askEvery is how long a copy of a server's policy is used without asking. With no copy, it is askSooner.
	askEvery  = 45 * time.Second
	askSooner = 5 * time.Second
	// askTime is how long a call waits for the server's answer before it goes on with the copy.
	askTime = 2 * time.Second
)

// Fetch asks a server for its policy, unless that still has the given ETag.
type Fetch func(ctx context.Context, etag string) (Shared, error)

// ErrUnchanged is what a [Fetch] returns for a policy that the caller has already.
var ErrUnchanged = errors.New("the policy is unchanged")

// ServerCopy is what a machine knows of its server's policy. It is kept in a file, which all of its gates share.
type ServerCopy struct {
	// Policy is nil if none has arrived, and for a server of the first release, which shares none.
	Policy *Shared `json:"policy,omitzero"`
	// Answered is when the server last said what its policy is, and Asked when it was last asked.
	Answered time.Time `json:"answered,omitzero"`
	Asked    time.Time `json:"asked,omitzero"`
	// Problem is why the last request failed, if it did.
	Problem string `json:"problem,omitzero"`
}

// Describe says whose rules apply, and how old the copy is.
func (c ServerCopy) Describe() string {
	switch {
	case c.Policy != nil:
		return fmt.Sprintf("the server's rules apply, from a copy that it confirmed %s ago; this machine's can only tighten them", time.Since(c.Answered).Round(time.Second))
	case c.Answered.IsZero():
		return "the server's rules have never arrived, so only this machine's apply"
	}
	return "the server is of the first release and shares no rules, so this machine's apply"
}

func (c ServerCopy) due() bool {
	wait := askEvery
	if c.Answered.IsZero() {
		wait = askSooner
	}
	age := time.Since(c.Asked)
	return age < 0 || age > wait
}

// serverSource follows one server's policy.
type serverSource struct {
	file  string
	fetch Fetch

	mu   sync.Mutex
	copy ServerCopy
	// parsed is the copy's policy, and merged is that with own under it.
	parsed, own, merged *Config
}

// Obey puts the policy of the settings' server above the source's own, from the next [Source.Current] on.
func (s *Source) Obey(settings Settings, fetch Fetch) {
	name := payload.Digest("countersign/server-copy/v1", settings.URL, settings.Token)[:16]
	s.server = &serverSource{file: filepath.Join(settings.Home, "server-policy-"+name+".json"), fetch: fetch}
}

// AskServer fetches the server's policy now, however young the copy is.
func (s *Source) AskServer() ServerCopy {
	s.server.above(s.Last(), true)
	return s.server.copy
}

func (s *serverSource) above(own *Config, now bool) *Config {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now || s.copy.due() {
		s.readFile()
	}
	if now || s.copy.due() {
		s.ask()
	}
	if s.parsed == nil {
		return own
	}
	if s.merged == nil || s.own != own {
		s.own, s.merged = own, own.under(s.parsed)
	}
	return s.merged
}

// readFile takes what another process has learnt. A file that is gone or damaged changes nothing.
func (s *serverSource) readFile() {
	var kept ServerCopy
	if data, err := readFile(s.file, 2*maxPolicyBytes); err == nil && approval.Read(data, &kept) == nil && !kept.Answered.Before(s.copy.Answered) {
		_ = s.adopt(kept)
	}
}

func (s *serverSource) adopt(next ServerCopy) (err error) {
	var parsed *Config
	if next.Policy != nil {
		if parsed, err = next.Policy.parse(); err != nil {
			return fmt.Errorf("the server's policy cannot be read here (%w); upgrade Countersign on this machine", err)
		}
	}
	s.copy, s.parsed, s.merged = next, parsed, nil
	return nil
}

func (s *serverSource) ask() {
	ctx, cancel := context.WithTimeout(context.Background(), askTime)
	defer cancel()
	var etag string
	if s.copy.Policy != nil {
		etag = s.copy.Policy.ETag()
	}
	shared, err := s.fetch(ctx, etag)
	next := ServerCopy{Policy: &shared, Answered: time.Now(), Asked: time.Now()}
	switch {
	case errors.Is(err, ErrUnchanged):
		next.Policy, err = s.copy.Policy, nil
	case approval.CodeOf(err) == approval.NotFound && s.copy.Policy == nil:
		// Only for a server that has never shared one: a proxy before it, or an old replica, can answer so too.
		next.Policy, err = nil, nil
	}
	if err == nil {
		err = s.adopt(next)
	}
	if err != nil {
		s.copy.Asked, s.copy.Problem = next.Asked, err.Error()
	}
	// Without the file each process asks for itself, which is slower and no less safe while the server answers.
	if data, err := approval.Encode(s.copy); err == nil && os.MkdirAll(filepath.Dir(s.file), 0o700) == nil {
		_ = replaceFile(s.file, data)
	}
}
