// Package store keeps items, events and users in SQLite or PostgreSQL. It holds
// the SQL, the locks and the wake-ups, and none of the product's rules.
package store

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Options says which store to open.
type Options struct {
	// DB is a SQLite path or a postgres:// URL.
	DB string
	// Now replaces the clock. Nil selects this machine's for SQLite and the
	// database's for PostgreSQL.
	Now func() time.Time
}

// Store is safe for concurrent use, and any number of processes may share one.
type Store struct {
	engine engine
	sql    dialect
	now    func() time.Time
	hub    *hub
	// continuity is checked by [Store.read] and [Store.write], through which every transaction goes.
	continuity continuity
	// lanes hold the calls of [Store.AttemptTogether]. A topic keeps to one, and
	// the lanes commit side by side.
	lanes []batchQueue
}

// engine is what differs between the databases. Its errors are not yet classified.
type engine interface {
	// describe gives the name and the query of a [continuity], and the store's identity if opening has read that.
	describe() (name, stateQuery, identity string)
	// read runs fn on one snapshot.
	read(ctx context.Context, fn func(runner) error) error
	// write runs fn once, and commits and syncs its changes unless it fails.
	write(ctx context.Context, fn func(runner) error) error
	// publish tells other processes of changes that have been committed.
	publish(changed []approval.Ref)
	// follow reports other processes' changes to the hub until ctx ends. It
	// calls [hub.wakeAll] whenever it may have missed some, as at its start.
	follow(ctx context.Context, to *hub)
	// explain turns an error of the database into a refusal that names the cause.
	explain(err error) error
	close() error
}

// runner executes SQL, with parameters $1, $2 and so on, inside a transaction.
type runner interface {
	// exec may hold the statement back until the next query or the commit, and
	// its error may surface there.
	exec(sql string, args ...any) error
	// put is exec for a [rowWrite], which changes no row twice between two other statements.
	put(write *rowWrite, values []any) error
	query(sql string, args []any, each func(row) error) error
	// prefetch is a query whose rows may come as late as the next query or flush.
	prefetch(sql string, args []any, each func(row) error) error
	flush() error
}

type row interface{ Scan(into ...any) error }

// dialect holds the fragments of SQL that differ between the databases.
type dialect struct {
	// lockRows ends a SELECT that must exclude other writers.
	lockRows string
	// lockFreeRows is lockRows, passing over the rows that others have locked.
	lockFreeRows string
	// clock is the time in microseconds, or NULL to use this process's.
	clock string
	// rowKey identifies a row of items as cheaply as possible.
	rowKey string
	// nearbyHash is a quick guess, or NULL, at the hash of the event before e in its topic.
	nearbyHash string
	// globOperator matches against the pattern that globPattern makes of a glob.
	globOperator string
	globPattern  func(glob string) string
	// position names the function that finds one text in another, and is 0 if it does not.
	position string
	// amongIDs selects the rows whose id is in $1, which is what idList makes of some ids.
	amongIDs string
	idList   func(ids []string) any
}

// IsPostgres reports whether db is the URL of a PostgreSQL database.
func IsPostgres(db string) bool {
	return strings.HasPrefix(db, "postgres://") || strings.HasPrefix(db, "postgresql://")
}

// Open opens a store, creating or migrating it as needed. One that is corrupt,
// another program's or from a newer version is refused and left as it was.
func Open(ctx context.Context, options Options) (*Store, error) {
	s := &Store{now: options.Now}
	var err error
	switch {
	case IsPostgres(options.DB):
		s.sql, s.lanes = postgresDialect(), make([]batchQueue, postgresLanes)
		s.engine, err = openPostgres(ctx, options.DB)
	case options.DB == "" || strings.Contains(options.DB, "://"):
		err = approval.Refuse(approval.InvalidArgument, "the store must be a SQLite path or a postgres:// URL")
	default:
		s.sql, s.lanes = sqliteDialect(), make([]batchQueue, 1)
		s.engine, err = openSQLite(ctx, options.DB)
	}
	if err != nil {
		return nil, err
	}
	if err := s.continuity.start(ctx, s.engine); err != nil {
		_ = s.engine.close()
		return nil, s.classify(ctx, err)
	}
	s.hub = newHub(s.engine.follow)
	return s, nil
}

// Close waits for writes under way and releases the store.
func (s *Store) Close() error {
	s.hub.close()
	return s.engine.close()
}

// Now returns this process's idea of the time. Only [Tx.Now] may be recorded.
func (s *Store) Now() time.Time {
	if s.now != nil {
		return s.now()
	}
	return time.Now()
}

// Read runs fn on one consistent snapshot. It must not wait for anything else meanwhile.
func (s *Store) Read(ctx context.Context, fn func(Reader) error) error {
	return s.classify(ctx, s.read(ctx, func(run runner) error { return fn(Reader{run: run, sql: &s.sql}) }))
}

// Write runs fn once while it alone may change the topic. If fn returns nil its
// changes are committed and synced, and then announced to watchers, before
// Write returns; otherwise none are made. fn must be quick and must not call
// the store. If Write fails while committing, the changes may still have been made.
func (s *Store) Write(ctx context.Context, topic approval.Topic, fn func(*Tx) error) error {
	var changed changes
	err := s.write(ctx, func(run runner) error {
		tx, err := s.begin(run, topic)
		if err != nil {
			return err
		}
		if err := fn(tx); err != nil {
			return err
		}
		changed.add(tx)
		return tx.saveHead()
	})
	if err == nil {
		s.announce(changed)
	}
	return s.classify(ctx, err)
}

// changes is what a transaction has appended.
type changes struct {
	refs []approval.Ref
	// last is the head of one of the topics that it changed.
	last Head
}

func (c *changes) add(tx *Tx) {
	if len(tx.changed) > 0 {
		c.refs, c.last = append(c.refs, tx.changed...), tx.head
	}
}

// announce follows a commit.
func (s *Store) announce(changed changes) {
	if len(changed.refs) > 0 {
		s.continuity.lastWrite.Store(&changed.last)
		s.hub.wake(changed.refs...)
		s.engine.publish(changed.refs)
	}
}

// Attempt is [Store.Write] for a request that may be refused. When fn returns a
// refusal, what it wrote before, such as an expiry or the record of a wrong
// code, is still committed, and then the refusal is returned.
func (s *Store) Attempt(ctx context.Context, topic approval.Topic, fn func(*Tx) error) error {
	var refusal error
	err := s.Write(ctx, topic, func(tx *Tx) error {
		err := fn(tx)
		// A refusal in a topic with no events leaves no trace of the topic.
		if isRefusal(err) && tx.head.Seq > 0 {
			refusal, err = err, nil
		}
		return err
	})
	return cmp.Or(err, refusal)
}

// isRefusal tells a request that was turned down from one that failed.
func isRefusal(err error) bool {
	code := approval.CodeOf(err)
	return code != "" && code != approval.Unavailable
}

func (s *Store) classify(ctx context.Context, err error) error {
	switch {
	case err == nil || approval.CodeOf(err) != "":
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return s.engine.explain(err)
}

func unavailable(cause error, message string) error {
	return &approval.Refusal{Code: approval.Unavailable, Message: message, Cause: cause}
}
