package auth

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
	"github.com/countersign/countersign/internal/store"
)

const (
	// rosterInterval is how often a running roster looks for changes.
	rosterInterval = 500 * time.Millisecond
	// rosterTrust is how old a reading may be and still admit a token.
	rosterTrust   = 800 * time.Millisecond
	rosterTimeout = 5 * time.Second
)

// Roster checks tokens against a copy of the store's users, so that a request
// costs no query. A new token works at once, and one that has ended is refused
// within a second. It is safe for concurrent use.
type Roster struct {
	store   *store.Store
	reading atomic.Pointer[reading]

	refreshing sync.Mutex
	// attempted is when the last refresh began, and failure is how it ended.
	attempted time.Time
	failure   error
}

// reading is the tokens, by hash, as of one event of [approval.AdminTopic].
type reading struct {
	at   time.Time
	head string
	// confirmation is [store.LastConfirmation], which is watched only once a store has one.
	confirmation string
	tokens       map[string]*Credential
}

// Credential is a valid token.
type Credential struct {
	Caller approval.Caller
	// Valid ends, with a refusal as its cause, once the token is removed,
	// replaced or expired, or its user's role or topics change.
	Valid context.Context

	end       context.CancelCauseFunc
	expiresAt time.Time
	// lasts is the time that an access token has left. A person's tokens share one Valid.
	lasts time.Duration
	// confirmed is the user's ConfirmedUntil, if they are the issuer's.
	confirmed atomic.Pointer[time.Time]
}

// Context is [Credential.Valid] for one request. It also ends when an access token expires.
func (c *Credential) Context() (ctx context.Context, release func()) {
	if c.lasts == 0 {
		return c.Valid, func() {}
	}
	return context.WithTimeoutCause(c.Valid, c.lasts, approval.Refuse(approval.Unauthenticated, "the access token has expired; send the request again with a new one"))
}

// NewRoster returns a roster of the directory's tokens. See [Roster.Run].
func (d *Directory) NewRoster() *Roster {
	r := &Roster{store: d.store}
	r.reading.Store(&reading{})
	return r
}

// Verify returns the credential of a token. It refuses with
// [approval.Unauthenticated], or [approval.Unavailable] if it cannot tell.
func (r *Roster) Verify(token string) (*Credential, error) { return r.find(hashToken(token)) }

func (r *Roster) find(hash string) (*Credential, error) {
	known := r.reading.Load()
	if known.tokens[hash] == nil || time.Since(known.at) > rosterTrust {
		if err := r.Refresh(); err != nil {
			return nil, err
		}
		known = r.reading.Load()
	}
	credential := known.tokens[hash]
	if credential == nil {
		return nil, approval.Refuse(approval.Unauthenticated, "the token is unknown here, or was removed or replaced; get one with countersign user add or user rotate")
	}
	if credential.expire(r.store.Now()); credential.Valid.Err() != nil {
		return nil, context.Cause(credential.Valid)
	}
	return credential, nil
}

// Run ends credentials that are in use when their tokens end. It returns when ctx does.
func (r *Roster) Run(ctx context.Context) {
	for clock.Sleep(ctx, clock.UntilNext(rosterInterval)) {
		_ = r.Refresh() // Verify reports an outage to callers
		now := r.store.Now()
		for _, credential := range r.reading.Load().tokens {
			credential.expire(now)
		}
	}
}

// Refresh brings the roster up to the time of the call. Concurrent calls share
// their queries, so a flood of unknown tokens occupies one connection at most.
func (r *Roster) Refresh() error {
	asked := time.Now()
	r.refreshing.Lock()
	defer r.refreshing.Unlock()
	if !r.attempted.After(asked) {
		r.attempted = time.Now()
		r.failure = r.read(r.attempted)
	}
	return r.failure
}

func (r *Roster) read(at time.Time) error {
	ctx, cancel := context.WithTimeout(context.Background(), rosterTimeout)
	defer cancel()
	before := r.reading.Load()
	now := reading{at: at, tokens: before.tokens}
	err := r.store.Read(ctx, func(db store.Reader) error {
		head, err := db.HeadOf(approval.AdminTopic)
		if now.head = head.Hash; err == nil && (before.confirmation != "" || now.head != before.head) {
			now.confirmation, err = db.Setting(store.LastConfirmation)
		}
		if err != nil || now.head == before.head && now.confirmation == before.confirmation {
			return err
		}
		users, err := db.Users()
		now.tokens = credentials(users, before.tokens, r.store.Now())
		return err
	})
	if err != nil {
		return approval.AsRefusal(err)
	}
	r.reading.Store(&now)
	for hash, credential := range before.tokens {
		switch actor := credential.Caller.Actor; now.tokens[hash] {
		case credential:
		case nil:
			credential.end(approval.Refuse(approval.Unauthenticated, "the token of %s was removed or replaced; ask an administrator for a new one", actor))
		default:
			credential.end(approval.Refuse(approval.Unavailable, "the role or topics of %s have changed; send the request again", actor))
		}
	}
	return nil
}

// credentials keeps each earlier credential that still stands as it was.
func credentials(users []store.User, earlier map[string]*Credential, now time.Time) map[string]*Credential {
	tokens := map[string]*Credential{}
	for _, user := range users {
		key := credentialOf(&user)
		if key == "" || user.Role == approval.RoleNone {
			continue
		}
		caller, credential := callerOf(&user, key), earlier[key]
		confirmedAgain := credential != nil && credential.Valid.Err() != nil && now.Before(user.ConfirmedUntil)
		if credential == nil || confirmedAgain || !reflect.DeepEqual(credential.Caller, caller) {
			credential = &Credential{Caller: caller, expiresAt: user.TokenExpiresAt}
			credential.Valid, credential.end = context.WithCancelCause(context.Background())
		}
		if user.Issuer != "" {
			credential.confirmed.Store(&user.ConfirmedUntil)
		}
		tokens[key] = credential
	}
	return tokens
}

func (c *Credential) expire(now time.Time) {
	if until := c.confirmed.Load(); until != nil && !now.Before(*until) && c.Valid.Err() == nil {
		c.end(unconfirmed(c.Caller.Actor.Name()))
	}
	if !c.expiresAt.IsZero() && !now.Before(c.expiresAt) && c.Valid.Err() == nil {
		c.end(approval.Refuse(approval.Unauthenticated, "the token of %s expired at %s; get a new one with countersign user rotate",
			c.Caller.Actor, c.expiresAt.Format(time.RFC3339)))
	}
}
