// Package queue is the approval queue on a store: the one home of who may do
// what to an item, and when.
package queue

import (
	"context"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/store"
)

// Options configures [Open].
type Options struct {
	Settings config.Settings
	// Config is the settings' config.yaml, if the process has opened it already.
	Config *config.Source
	// Now replaces the store's clock, for tests.
	Now func() time.Time
}

// Queue is safe for concurrent use. Callers reach it through [Queue.As].
type Queue struct {
	store    *store.Store
	policy   *config.Source
	users    *auth.Directory
	settings config.Settings
	// looking has an element for each waiter that is reading the store.
	looking  chan struct{}
	sleepers sleepers
}

// Open opens the store and the policy beside it. It fails if the policy is broken.
func Open(ctx context.Context, options Options) (_ *Queue, err error) {
	s, rules := options.Settings, options.Config
	if rules == nil {
		if rules, err = config.Open(s); err != nil {
			return nil, err
		}
	}
	db, err := store.Open(ctx, store.Options{DB: s.DB, Now: options.Now})
	if err != nil {
		return nil, err
	}
	q := &Queue{store: db, policy: rules, settings: s, looking: make(chan struct{}, maxLooking)}
	q.sleepers.byItem = map[approval.ID][]*sleeper{}
	q.users = auth.NewDirectory(db, s.KeyFile).WithSecondAdmin(secondAdmin{q})
	if s.AdminSecret != "" || s.Require2FA {
		if err := q.users.Adopt(ctx, approval.LocalUser(config.Login(), false), s.AdminSecret, s.Require2FA); err != nil {
			_ = db.Close()
			return nil, err
		}
	}
	return q, nil
}

// Close releases the store.
func (q *Queue) Close() error { return q.store.Close() }

// Store returns the store, for the parts that keep records of their own in it.
func (q *Queue) Store() *store.Store { return q.store }

// Policy returns the policy that the queue applies.
func (q *Queue) Policy() *config.Source { return q.policy }

// Settings returns those with which the queue was opened.
func (q *Queue) Settings() config.Settings { return q.settings }

// Users returns the store's users.
func (q *Queue) Users() *auth.Directory { return q.users }

// Session is the queue as one caller sees it. It is cheap, and needs no closing.
type Session struct {
	q      *Queue
	caller approval.Caller
	// gateway is set for the server's own gate.
	gateway bool
}

var _ approval.Queue = (*Session)(nil)

// As returns the queue as this caller sees it.
func (q *Queue) As(caller approval.Caller) *Session { return &Session{q: q, caller: caller} }

// ForGateway returns the session that the server's own gate uses on the
// caller's behalf. A caller with a token cannot otherwise hold, release or
// finish a call that the server would run with its own credentials.
func (s *Session) ForGateway() *Session { return &Session{q: s.q, caller: s.caller, gateway: true} }

// Whoami implements [approval.Queue].
func (s *Session) Whoami(context.Context) (approval.Caller, error) { return s.caller, nil }

// permit refuses a caller without the right, and then a request that failed its check.
func (s *Session) permit(right approval.Right, invalid error) error {
	if err := s.caller.Require(right); err != nil {
		return err
	}
	return invalid
}

// scope returns what a query of one topic, or of all if it is empty, may see.
func (s *Session) scope(topic approval.Topic) (approval.Scope, error) {
	switch {
	case topic == "":
		return s.caller.Topics, nil
	case s.caller.Topics.Holds(topic):
		return approval.Scope{string(topic)}, nil
	}
	return nil, approval.Because(approval.OutsideTopics).Refuse(approval.Forbidden,
		"topic %q is outside the topics of %s; use one that matches %q", topic, s.caller.Actor, s.caller.Topics)
}

// peek reads an item as it is stored, without applying its clocks.
func (s *Session) peek(ctx context.Context, ref approval.Ref) (item approval.Item, err error) {
	err = s.read(ctx, func(r store.Reader) error {
		item, err = r.Item(s.caller.Topics, ref)
		return err
	})
	return item, err
}

// change runs fn on an item under its topic's lock, after applying its clocks.
// Whatever was written is committed even if fn refuses.
func (s *Session) change(ctx context.Context, ref approval.Ref, fn func(*store.Tx, *approval.Answer) error) (approval.Answer, error) {
	if ref.Topic == "" {
		item, err := s.peek(ctx, ref)
		if err != nil {
			return approval.Answer{}, err
		}
		ref = item.Ref()
	}
	if !s.caller.Topics.Holds(ref.Topic) {
		return approval.Answer{}, approval.Missing(ref)
	}
	return s.write(ctx, ref.Topic, func(tx *store.Tx, answer *approval.Answer) (err error) {
		if answer.Item, err = tx.Load(ref.ID); err != nil {
			return err
		}
		if s.privacy(s.q.policy.Last()).Hides(&answer.Item) {
			return approval.Missing(ref)
		}
		if err := tick(tx, &answer.Item); err != nil {
			return err
		}
		return fn(tx, answer)
	})
}

// write returns fn's answer only once it is durable.
func (s *Session) write(ctx context.Context, topic approval.Topic, fn func(*store.Tx, *approval.Answer) error) (approval.Answer, error) {
	// Any change to config.yaml is read now, and not while the topic is locked.
	s.q.policy.Current()
	var answer approval.Answer
	if err := s.q.store.Attempt(ctx, topic, func(tx *store.Tx) error { return fn(tx, &answer) }); err != nil {
		return approval.Answer{}, err
	}
	return answer, nil
}

// judge returns today's ruling on a subject, with the store's own requirements added.
// It must run within [Session.write], which brings the policy up to date.
func (q *Queue) judge(tx *store.Tx, subject approval.Subject) (approval.Ruling, error) {
	return withStoreRequirements(tx, subject, q.policy.Last().Judge(subject))
}

// judgeItem is [Queue.judge] for an item, with what its gate found behind the call as it was held.
func (q *Queue) judgeItem(tx *store.Tx, item *approval.Item) (approval.Ruling, error) {
	if item.Origin.ChangesUser {
		return judgeChange(tx)
	}
	if item.Call != nil && item.Inspection == nil {
		basis, err := item.ReadBasis()
		if err != nil {
			return approval.Ruling{}, err
		}
		if item.WasModified {
			basis.Found = nil
		}
		item.Inspection = effects.Reported(item.Call, item.Content, basis)
	}
	subject := item.Subject()
	ruling := q.policy.Last().Judge(subject)
	// The item may have not_owner from its gate's own rules, and the agent may have changed hands since.
	ruling.Bar.NotOwner = ruling.Bar.NotOwner || item.NotOwner
	return withStoreRequirements(tx, subject, ruling)
}

func withStoreRequirements(tx *store.Tx, subject approval.Subject, ruling approval.Ruling) (approval.Ruling, error) {
	required, err := auth.Requires2FA(tx.Reader)
	if err != nil {
		return ruling, err
	}
	if required {
		ruling.Bar.Proof = ruling.Bar.Proof.AtLeast(approval.ProofTOTP)
	}
	return withoutOwners(tx.Reader, subject, ruling)
}
