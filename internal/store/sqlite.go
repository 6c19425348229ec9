package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
)

const (
	// applicationID marks a SQLite file as ours. It spells CSGN.
	applicationID = 0x4353474e
	// lockPatience is how long another process may keep the store locked.
	lockPatience = 20 * time.Second
	maxReaders   = 4
	// pollInterval bounds how late a waiter hears of another process's change.
	pollInterval = 10 * time.Millisecond
	// retireInterval is how long a follower may outlive the last watcher.
	retireInterval = 5 * time.Second
)

func sqliteDialect() dialect {
	return dialect{
		clock: "NULL", rowKey: "rowid", foldedLike: "LIKE", globOperator: "GLOB",
		globPattern: strings.NewReplacer("[", "[[]", "?", "[?]").Replace,
	}
}

// configureDriver sets what the driver keeps for the whole process. Each call
// fails only where it does not apply, and the default is then safe.
var configureDriver = sync.OnceFunc(func() {
	_, _ = sqlite.OFDLocking(true)
	_, _ = sqlite.Fdatasync(true)
})

type sqliteEngine struct {
	path   string
	db     *sql.DB
	writer *groupWriter

	readSlots chan struct{}
	mu        sync.Mutex
	idle      []*sqliteConn
}

func openSQLite(ctx context.Context, path string) (engine, error) {
	configureDriver()
	path, err := filepath.Abs(path)
	if err == nil {
		err = createPrivately(path)
	}
	if err != nil {
		return nil, unavailable(err, fmt.Sprintf("the store cannot be created: %v", err))
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, unavailable(err, fmt.Sprintf("the store %s cannot be opened: %v", path, err))
	}
	e := &sqliteEngine{path: path, db: sql.OpenDB(connector), readSlots: make(chan struct{}, maxReaders)}
	conn, err := e.connect(ctx)
	if err == nil {
		if err = retryWhileLocked(ctx, func() error { return e.prepare(conn) }); err != nil {
			conn.close()
		}
	}
	if err != nil {
		_ = e.db.Close()
		return nil, e.explain(err)
	}
	e.writer = startGroupWriter(conn)
	return e, nil
}

// createPrivately makes a missing store readable by its owner alone. It never
// opens an existing one, since closing that descriptor would drop SQLite's locks.
func createPrivately(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

// prepare checks whose database this is before it changes anything.
func (e *sqliteEngine) prepare(conn *sqliteConn) error {
	steps, _, err := e.migrations(conn)
	if err != nil {
		return err
	}
	var mode string
	if err := conn.query("PRAGMA journal_mode = WAL", nil, func(from row) error { return from.Scan(&mode) }); err != nil {
		return err
	}
	if mode != "wal" {
		return unavailable(nil, fmt.Sprintf("the store %s cannot use write-ahead logging; put it on a local disk", e.path))
	}
	// Random ids touch a new page of their index with each item. A larger cache
	// keeps those pages, and a longer log writes each back less often.
	err = conn.script(`PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON;
		PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 8000`)
	if err != nil || len(steps) == 0 {
		return err
	}
	return conn.transaction("BEGIN IMMEDIATE", func() error {
		// Another process may have migrated while we waited for the lock.
		steps, latest, err := e.migrations(conn)
		if err != nil || len(steps) == 0 {
			return err
		}
		return conn.script(strings.Join(steps, "\n") + fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, latest))
	})
}

func (e *sqliteEngine) migrations(conn *sqliteConn) (steps []string, latest int, err error) {
	var application, version, objects int
	err = conn.query("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version",
		nil, func(from row) error { return from.Scan(&application, &version, &objects) })
	if err != nil {
		return nil, 0, err
	}
	found := format{ours: application == applicationID, empty: application == 0 && version == 0 && objects == 0, version: version}
	return migrationsFor(found, e.path)
}

// retryWhileLocked stands in for busy_timeout, whose growing sleeps starve a
// process when several write, and which does not cover a first open.
func retryWhileLocked(ctx context.Context, try func() error) error {
	for start := time.Now(); ; time.Sleep(rand.N(2 * time.Millisecond)) {
		err := try()
		if code := sqliteCode(err); code != sqlite3.SQLITE_BUSY && code != sqlite3.SQLITE_PROTOCOL ||
			ctx.Err() != nil || time.Since(start) > lockPatience {
			return err
		}
	}
}

func sqliteCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func (e *sqliteEngine) connect(ctx context.Context) (*sqliteConn, error) {
	conn, err := e.db.Conn(ctx)
	return &sqliteConn{conn: conn, statements: map[string]*sql.Stmt{}}, err
}

func (e *sqliteEngine) connectReader(ctx context.Context) (*sqliteConn, error) {
	conn, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	// A reader meets a lock only while another process recovers or closes the log.
	if err := conn.script(fmt.Sprintf("PRAGMA busy_timeout = %d; PRAGMA query_only = ON", lockPatience.Milliseconds())); err != nil {
		conn.close()
		return nil, err
	}
	return conn, nil
}

func (e *sqliteEngine) read(ctx context.Context, fn func(runner) error) (err error) {
	select {
	case e.readSlots <- struct{}{}:
		defer func() { <-e.readSlots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	conn := e.takeIdle()
	if conn == nil {
		if conn, err = e.connectReader(ctx); err != nil {
			return err
		}
	}
	defer e.putIdle(conn)
	return conn.transaction("BEGIN", func() error { return fn(conn) })
}

func (e *sqliteEngine) takeIdle() (conn *sqliteConn) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if last := len(e.idle) - 1; last >= 0 {
		conn, e.idle = e.idle[last], e.idle[:last]
	}
	return conn
}

func (e *sqliteEngine) putIdle(conn *sqliteConn) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.idle = append(e.idle, conn)
}

func (e *sqliteEngine) write(ctx context.Context, fn func(runner) error) error {
	return e.writer.write(ctx, fn)
}

// publish has nothing to do: followers see the file change.
func (*sqliteEngine) publish([]approval.Ref) {}

func (e *sqliteEngine) follow(ctx context.Context, to *hub) {
	for ctx.Err() == nil {
		if conn, err := e.connectReader(ctx); err == nil {
			_ = e.followEvents(ctx, conn, to) // watchers meet the same error when they read
			conn.close()
		}
		to.retire()
		clock.Sleep(ctx, time.Second)
	}
}

// followEvents notices commits through data_version, which reads no page, and
// then finds the new events by rowid, which only grows.
func (e *sqliteEngine) followEvents(ctx context.Context, conn *sqliteConn, to *hub) error {
	var seen, version int64
	if err := conn.query("SELECT COALESCE(max(rowid), 0) FROM events", nil, func(from row) error { return from.Scan(&seen) }); err != nil {
		return err
	}
	to.wakeAll()
	pace := newPacer(e.path)
	defer pace.close()
	for retired := time.Now(); ctx.Err() == nil; pace.wait(ctx) {
		before := version
		err := conn.query("PRAGMA data_version", nil, func(from row) error { return from.Scan(&version) })
		if err == nil && version != before {
			err = conn.query("SELECT rowid, topic, item_id FROM events WHERE rowid > $1 ORDER BY rowid", []any{seen}, func(from row) error {
				var ref approval.Ref
				err := from.Scan(&seen, &ref.Topic, &ref.ID)
				to.wake(ref)
				return err
			})
		}
		if err != nil {
			return err
		}
		if time.Since(retired) > retireInterval {
			to.retire()
			retired = time.Now()
		}
	}
	return nil
}

func (e *sqliteEngine) explain(err error) error {
	if approval.CodeOf(err) != "" {
		return err
	}
	problem := fmt.Sprintf("failed: %v", err)
	switch code := sqliteCode(err); {
	case code == sqlite3.SQLITE_CORRUPT || errors.Is(err, errDamaged):
		problem = "is corrupt; restore it from a backup, or move it aside to start afresh"
	case code == sqlite3.SQLITE_NOTADB:
		problem = "is corrupt or is not a SQLite database; restore it from a backup, or choose another with --db or COUNTERSIGN_DB"
	case code == sqlite3.SQLITE_READONLY:
		problem = "is read-only; give this account write access to the file, its -wal and -shm files and its folder"
	case code == sqlite3.SQLITE_FULL:
		problem = "is full, or its disk is; free some space and try again"
	case code == sqlite3.SQLITE_CANTOPEN:
		problem = "cannot be opened; check that it is a file and that neither it nor its folder is read-only"
	case code == sqlite3.SQLITE_IOERR:
		problem = fmt.Sprintf("cannot be read or written (%v); check whether its disk is full or failing", err)
	case code == sqlite3.SQLITE_BUSY:
		problem = fmt.Sprintf("has been locked by another process for %s; try again", lockPatience)
	}
	return unavailable(err, "the store "+e.path+" "+problem)
}

func (e *sqliteEngine) close() error {
	for conn := e.takeIdle(); conn != nil; conn = e.takeIdle() {
		conn.close()
	}
	e.writer.stop()
	return e.db.Close()
}
