package store

import (
	"cmp"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/countersign/countersign/internal/approval"
)

// A SQLite store is three files: the database, the log of its latest commits,
// and the log's index.
const (
	logSuffix   = "-wal"
	indexSuffix = "-shm"
	// orphanSuffix names a log whose database was overwritten.
	orphanSuffix = "-wal.orphaned"
)

// openFiles notices when a store's files are deleted, replaced or overwritten.
// SQLite does not: it goes on committing to files that nobody else can reach.
type openFiles struct {
	// path is as the user gave it, and real is without links, as SQLite names the other two files.
	path, real string

	mu sync.Mutex
	// probe looks at the files outside any other transaction.
	probe *sqliteConn
	// sound is how the files were when they last passed the check, and content is what they held.
	sound   fileStates
	content contentState
	// ruined is set for good once using the files, or closing them, could do more harm.
	ruined error
}

// fileStates has nil for a file that is missing.
type fileStates struct{ db, log, index fs.FileInfo }

type contentState struct {
	identity string
	// schema rises when the database is rewritten, which alone makes it smaller.
	schema    int64
	leastSize int64
}

func (f *openFiles) states() fileStates {
	return fileStates{db: stat(f.path), log: stat(f.real + logSuffix), index: stat(f.real + indexSuffix)}
}

func stat(path string) fs.FileInfo {
	info, _ := os.Stat(path) // a file that cannot be reached counts as missing
	return info
}

// start takes the files as they are for sound, if the database is still the one that was opened.
func (f *openFiles) start(probe *sqliteConn, opened fs.FileInfo) (err error) {
	f.probe = probe
	if f.content, err = f.readContent(opened); err != nil {
		return err
	}
	f.sound = f.states()
	f.sound.db = opened
	return f.check()
}

// check costs three calls of stat unless a file has changed in a way that needs a closer look.
func (f *openFiles) check() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ruined != nil {
		return f.ruined
	}
	now, was := f.states(), f.sound
	sameDB, sameLog, sameIndex := os.SameFile(now.db, was.db), os.SameFile(now.log, was.log), os.SameFile(now.index, was.index)
	if sameIndex && now.index.Size() < was.index.Size() {
		// The index is mapped into memory, so SQLite's next use of it would crash.
		f.ruined = f.refuse(f.real+indexSuffix, "was emptied")
		return f.ruined
	}
	// A checkpoint, by any process, does these things too.
	dbWritten := sameDB && (now.db.Size() != was.db.Size() || !now.db.ModTime().Equal(was.db.ModTime()))
	if dbWritten || sameLog && now.log.Size() < was.log.Size() {
		if err := f.checkContent(now, dbWritten); err != nil {
			return err
		}
	}
	if sameDB && sameLog && sameIndex {
		f.sound = now
		return nil
	}
	if now.log == nil || sameLog && !sameDB {
		// Move the latest commits into our database, wherever that now is. Otherwise they
		// would die with a deleted log, or be replayed into a database that is not theirs.
		_ = f.probe.script("PRAGMA wal_checkpoint(TRUNCATE)") // the next check tries again
	}
	switch {
	case !sameDB:
		return f.refuse(f.path, fate(now.db))
	case !sameLog:
		return f.refuse(f.real+logSuffix, fate(now.log))
	}
	return f.refuse(f.real+indexSuffix, fate(now.index))
}

func fate(now fs.FileInfo) string {
	if now == nil {
		return "was deleted or moved"
	}
	return "was replaced"
}

func (f *openFiles) refuse(file, what string) error {
	return approval.Refuse(approval.Unavailable, "the store's file %s %s while this process had it open; %s", file, what, restartAdvice)
}

// checkContent tells a checkpoint from a file that was emptied or copied over.
func (f *openFiles) checkContent(now fileStates, dbWritten bool) error {
	found, err := f.readContent(now.db)
	code := sqliteCode(err)
	switch {
	case err == nil && found.identity == f.content.identity && !f.content.isAhead(found, now.db):
		f.content = found
		return nil
	case !dbWritten && (code == sqlite3.SQLITE_IOERR || code == sqlite3.SQLITE_CORRUPT):
		return f.refuse(f.real+logSuffix, "was emptied")
	case !dbWritten:
		return cmp.Or(err, f.refuse(f.path, "was replaced"))
	case err != nil && !errors.Is(err, sql.ErrNoRows) && code != sqlite3.SQLITE_CORRUPT && code != sqlite3.SQLITE_NOTADB && code != sqlite3.SQLITE_ERROR:
		return err
	}
	if f.orphanLog(now.db) {
		_ = os.Remove(f.real + indexSuffix) // the refusal's advice covers a failure
	}
	f.ruined = f.refuse(f.path, "was emptied or overwritten")
	return f.ruined
}

// orphanLog keeps SQLite from replaying our log over a database's new content, at
// our exit or at the next start. The orphan also tells new processes what happened.
func (f *openFiles) orphanLog(db fs.FileInfo) (done bool) {
	log, orphan := stat(f.real+logSuffix), f.real+orphanSuffix
	// A log that has been written since may hold commits made on the new content.
	if os.SameFile(log, f.sound.log) && (log.ModTime().Equal(f.sound.log.ModTime()) || log.ModTime().Before(db.ModTime())) {
		return os.Rename(f.real+logSuffix, orphan) == nil
	}
	if !isEmpty(log) {
		return false
	}
	// A connection that is opened in the middle of a copy deletes the log, and may start another.
	marker, err := os.OpenFile(orphan, os.O_CREATE|os.O_WRONLY, 0o600)
	return err == nil && marker.Close() == nil
}

func isEmpty(file fs.FileInfo) bool { return file == nil || file.Size() == 0 }

// isAhead reports whether the database that is found now is an earlier version of this one.
func (c contentState) isAhead(found contentState, db fs.FileInfo) bool {
	return c.schema > found.schema || c.schema == found.schema && db != nil && db.Size() < c.leastSize
}

// readContent reads from the disk, past the cache. The identity is written only
// once and so comes from the database, and the last event is likely to come from the log.
func (f *openFiles) readContent(db fs.FileInfo) (found contentState, err error) {
	if err := f.probe.script("PRAGMA shrink_memory"); err != nil {
		return found, err
	}
	var lastEvent sql.NullInt64
	err = f.probe.scanOne(`SELECT id, schema_version, page_count * page_size, (SELECT max(rowid) FROM events)
		FROM store_identity, pragma_schema_version, pragma_page_count, pragma_page_size`, &found.identity, &found.schema, &found.leastSize, &lastEvent)
	if db != nil {
		found.leastSize = min(found.leastSize, db.Size())
	}
	return found, err
}

// close reports whether the store's other connections may be closed too. If
// not, they must stay open until the process ends.
func (f *openFiles) close() (safe bool) {
	_ = f.check() // for what it saves
	f.mu.Lock()
	defer f.mu.Unlock()
	if safe = f.ruined == nil; safe {
		f.probe.close()
		f.ruined = errClosed
	}
	return safe
}
