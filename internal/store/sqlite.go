package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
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
	// probePatience is shorter, since every transaction waits for the probe of [openFiles].
	probePatience = time.Second
	maxReaders    = 4
	// pollInterval bounds how late a waiter hears of another process's change.
	pollInterval = 10 * time.Millisecond
	// retireInterval is how long a follower may outlive the last watcher.
	retireInterval = 5 * time.Second
	// syncFully makes a commit or a checkpoint outlast a loss of power.
	syncFully = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
)

func sqliteDialect() dialect {
	return dialect{
		clock: "NULL", rowKey: "rowid", globOperator: "GLOB",
		nearbyHash:  "(SELECT hash FROM events p WHERE p.rowid = e.rowid - 1 AND p.topic = e.topic AND p.seq = e.seq - 1)",
		globPattern: strings.NewReplacer("[", "[[]", "?", "[?]").Replace,
		position:    positionFunction, amongIDs: "id IN (SELECT value FROM json_each($1))",
		idList: func(ids []string) any { return approval.MustEncode(ids) },
	}
}

type sqliteEngine struct {
	files  openFiles
	db     *sql.DB
	writer *groupWriter

	readSlots chan struct{}
	mu        sync.Mutex
	idle      []*sqliteConn
}

func (e *sqliteEngine) describe() (name, stateQuery, identity string) {
	return "the store " + e.files.path, "SELECT user_version, id, " + hasEvent + " FROM pragma_user_version, store_identity", e.files.content.identity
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

func connect(ctx context.Context, db *sql.DB) (*sqliteConn, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &sqliteConn{conn: conn, statements: map[string]*sql.Stmt{}}, nil
}

// connect opens the files by name, so they must still be the store's.
func (e *sqliteEngine) connect(ctx context.Context) (*sqliteConn, error) {
	if err := e.files.check(); err != nil {
		return nil, err
	}
	return connect(ctx, e.db)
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
	if err := e.files.check(); err != nil {
		return err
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
	if err := conn.scanOne("SELECT COALESCE(max(rowid), 0) FROM events", &seen); err != nil {
		return err
	}
	to.wakeAll()
	pace := newPacer(e.files.real)
	defer pace.close()
	for retired := time.Now(); ctx.Err() == nil; pace.wait(ctx) {
		if err := e.files.check(); err != nil {
			return err
		}
		before := version
		err := conn.scanOne("PRAGMA data_version", &version)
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
	return unavailable(err, "the store "+e.files.path+" "+problem)
}

func (e *sqliteEngine) close() error {
	e.writer.stop()
	if !e.files.close() {
		return nil
	}
	defer countOpenStore(-1)
	for conn := e.takeIdle(); conn != nil; conn = e.takeIdle() {
		conn.close()
	}
	e.writer.conn.close()
	return e.db.Close()
}
