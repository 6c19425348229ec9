package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/clock"
)

// settleTime is how long another process may take to open or close all of a store's files.
const settleTime = 2 * time.Second

// configureDriver sets what the driver keeps for the whole process. Each call
// fails only where it does not apply, and the default is then safe.
var configureDriver = sync.OnceFunc(func() {
	_, _ = sqlite.OFDLocking(true)
	_, _ = sqlite.Fdatasync(true)
	sqlite.MustRegisterFunction(positionFunction, &sqlite.FunctionImpl{NArgs: 2, Deterministic: true, VolatileArgs: true,
		Scalar: func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			text, _ := args[0].(string)
			part, _ := args[1].(string)
			return int64(strings.Index(text, part) + 1), nil
		}})
})

// positionFunction stands in for SQLite's instr, which compares a byte at a time.
const positionFunction = "countersign_position"

// openStores counts this process's SQLite stores. While there is one, no file of
// a store may be opened outside the driver: closing it would drop SQLite's locks.
var openStores struct {
	sync.Mutex
	count int
}

func countOpenStore(change int) {
	openStores.Lock()
	defer openStores.Unlock()
	openStores.count += change
}

func openSQLite(ctx context.Context, path string) (engine, error) {
	configureDriver()
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, unavailable(err, fmt.Sprintf("the store cannot be found: %v", err))
	}
	e := &sqliteEngine{files: openFiles{path: path}, readSlots: make(chan struct{}, maxReaders)}
	if db := stat(path); db != nil && db.Mode().IsRegular() && db.Size() <= 1 { // SQLite takes one byte for none
		return nil, approval.Refuse(approval.Unavailable,
			"the store %s is empty, so whatever it held is gone; restore it from a backup (see docs/backup.md), or delete it and any -wal and -shm file to start over", path)
	}
	if err := e.awaitWholeFiles(ctx); err != nil {
		return nil, err
	}
	countOpenStore(1)
	if err := e.open(ctx); err != nil {
		countOpenStore(-1)
		return nil, e.explain(err)
	}
	return e, nil
}

// awaitWholeFiles refuses files that do not belong together. A process that is
// opening or closing the store looks the same, for a moment.
func (e *sqliteEngine) awaitWholeFiles(ctx context.Context) error {
	for start := time.Now(); ; {
		e.files.real = resolve(e.files.path)
		problem := describeStrayFiles(e.files.real)
		if problem == "" {
			return nil
		}
		if time.Since(start) > settleTime {
			return approval.Refuse(approval.Unavailable, "the store %s %s", e.files.path, problem)
		}
		if !clock.Sleep(ctx, time.Millisecond) {
			return ctx.Err()
		}
	}
}

func resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

// describeStrayFiles relies on this: a process that has a store open holds locks
// on the database and on the index, and the log is made before the index and deleted after it.
func describeStrayFiles(path string) string {
	openStores.Lock()
	defer openStores.Unlock()
	mayProbe := openStores.count == 0
	db, log, index := stat(path), stat(path+logSuffix), stat(path+indexSuffix)
	inUse := mayProbe && isLocked(path)
	switch {
	case inUse && index == nil && isEmpty(log) && stat(path+orphanSuffix) != nil:
		return "was overwritten while another process had it open; " + restartAdvice
	case inUse && (log == nil || index == nil):
		return "is in use, but its -wal or -shm file has been removed; " + restartAdvice
	case !inUse && mayProbe && isLocked(path+indexSuffix):
		return "was deleted or replaced while another process had it open; " + restartAdvice
	case db != nil && log == nil && index != nil:
		return "has lost its -wal file, which held its latest changes; restore a backup, or delete the -shm file to go on without them"
	case db == nil && !isEmpty(log):
		return "is missing, though its -wal file is there; put it back, or delete the -wal and -shm files to start over"
	}
	return ""
}

func (e *sqliteEngine) open(ctx context.Context) (err error) {
	path := e.files.path
	opened, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = create(ctx, path); err == nil {
			opened, err = os.Stat(path)
		}
	}
	switch {
	case err != nil && sqliteCode(err) == 0:
		return unavailable(err, fmt.Sprintf("the store cannot be created: %v", err))
	case err != nil:
		return err
	}
	e.files.real = resolve(path)
	if e.db, err = openDB(path); err != nil {
		return err
	}
	var conns [2]*sqliteConn
	defer func() {
		if err != nil {
			closeAll(e.db, conns[:]...)
		}
	}()
	for i := range conns {
		if conns[i], err = connect(ctx, e.db); err != nil {
			return err
		}
	}
	writer, probe := conns[0], conns[1]
	if err := retryWhileLocked(ctx, func() error { return prepare(writer, path) }); err != nil {
		return err
	}
	if err := probe.script(fmt.Sprintf("PRAGMA busy_timeout = %d; %s", probePatience.Milliseconds(), syncFully)); err != nil {
		return err
	}
	if err := retryWhileLocked(ctx, func() error { return e.files.start(probe, opened) }); err != nil {
		return err
	}
	e.writer = startGroupWriter(writer, e.files.check)
	return nil
}

// openDB never makes the file, so that a store which vanishes is not made anew.
func openDB(path string) (*sql.DB, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=rw"}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

func closeAll(db *sql.DB, conns ...*sqliteConn) {
	for _, conn := range conns {
		if conn != nil {
			conn.close()
		}
	}
	_ = db.Close()
}

// create links a whole, private store into place. So an empty file is never one
// that is still being made, and no process replaces another's.
func create(ctx context.Context, path string) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	drafts, err := os.MkdirTemp(folder, ".partial-*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(drafts)
	draft := filepath.Join(drafts, "store")
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	db, err := openDB(draft)
	if err != nil {
		return err
	}
	conn, err := connect(ctx, db)
	if err == nil {
		err = prepare(conn, path)
	}
	closeAll(db, conn)
	if err != nil {
		return err
	}
	// SQLite syncs the folder when it makes the log.
	if err := os.Link(draft, path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// prepare checks whose database this is before it changes anything.
func prepare(conn *sqliteConn, path string) error {
	steps, err := sqliteMigrations(conn, path)
	if err != nil {
		return err
	}
	var mode string
	if err := conn.scanOne("PRAGMA journal_mode = WAL", &mode); err != nil {
		return err
	}
	if mode != "wal" {
		return unavailable(nil, fmt.Sprintf("the store %s cannot use write-ahead logging; put it on a local disk", path))
	}
	// Random ids touch a new page of their index with each item. A larger cache
	// keeps those pages, and a longer log writes each back less often.
	err = conn.script(syncFully + `; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON;
		PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 8000`)
	if err != nil || len(steps) == 0 {
		return err
	}
	err = conn.transaction("BEGIN IMMEDIATE", func() error {
		// Another process may have migrated while we waited for the lock.
		steps, err := sqliteMigrations(conn, path)
		if err != nil || len(steps) == 0 {
			return err
		}
		mark := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, latestFormat())
		if err := conn.script(strings.Join(steps, "\n") + mark); err != nil {
			return err
		}
		return conn.exec("INSERT INTO store_identity SELECT $1 WHERE NOT EXISTS (SELECT 1 FROM store_identity)", rand.Text())
	})
	if err != nil {
		return err
	}
	// This puts the identity in the database's own file, where [openFiles] looks for it.
	return conn.script("PRAGMA wal_checkpoint(TRUNCATE)")
}

func sqliteMigrations(conn *sqliteConn, path string) ([]string, error) {
	var application, version, objects int
	const query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
	if err := conn.scanOne(query, &application, &version, &objects); err != nil {
		return nil, err
	}
	found := format{ours: application == applicationID, empty: application == 0 && version == 0 && objects == 0, version: version}
	return migrationsFor(found, path)
}
