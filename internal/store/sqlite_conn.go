package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
)

// sqliteConn is one connection with its prepared statements, for one goroutine
// at a time. Its statements are short and are never interrupted.
type sqliteConn struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	// reading counts the queries whose rows are still being read.
	reading int
}

// maxPrepared bounds a connection's statements, whose text varies with a caller's filters.
const maxPrepared = 256

func (c *sqliteConn) prepared(query string) (*sql.Stmt, error) {
	if statement, ok := c.statements[query]; ok {
		return statement, nil
	}
	if len(c.statements) >= maxPrepared && c.reading == 0 {
		c.forgetStatements()
	}
	statement, err := c.conn.PrepareContext(context.Background(), query)
	if err == nil {
		c.statements[query] = statement
	}
	return statement, err
}

func (c *sqliteConn) exec(query string, args ...any) error {
	statement, err := c.prepared(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

func (c *sqliteConn) put(write *rowWrite, values []any) error { return c.exec(write.one, values...) }

func (c *sqliteConn) query(query string, args []any, each func(row) error) error {
	statement, err := c.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	c.reading++
	defer func() { c.reading-- }()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// scanOne reads the one row of a query that has no parameters.
func (c *sqliteConn) scanOne(query string, into ...any) error {
	statement, err := c.prepared(query)
	if err != nil {
		return err
	}
	return statement.QueryRow().Scan(into...)
}

func (c *sqliteConn) prefetch(query string, args []any, each func(row) error) error {
	return c.query(query, args, each)
}

func (*sqliteConn) flush() error { return nil }

// script runs statements that are not worth keeping prepared.
func (c *sqliteConn) script(statements string) error {
	_, err := c.conn.ExecContext(context.Background(), statements)
	return err
}

func (c *sqliteConn) transaction(begin string, fn func() error) error {
	if err := c.exec(begin); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_ = c.exec("ROLLBACK") // fails only if SQLite has already rolled back
		}
	}()
	if err := fn(); err != nil {
		return err
	}
	err := c.exec("COMMIT")
	committed = err == nil
	return err
}

func (c *sqliteConn) forgetStatements() {
	for _, statement := range c.statements {
		_ = statement.Close()
	}
	clear(c.statements)
}

func (c *sqliteConn) close() {
	c.forgetStatements()
	_ = c.conn.Close()
}

// maxGroup bounds how long one commit keeps other processes waiting.
const maxGroup = 128

var errClosed = errors.New("it is closed")

// groupWriter owns the process's one write connection. Writes that arrive while
// it is busy share the next transaction, and so one sync, each in a savepoint.
type groupWriter struct {
	conn *sqliteConn
	// checkFiles must pass before a transaction, and again before anyone hears of its commit.
	checkFiles func() error
	jobs       chan *writeJob
	closing    chan struct{}
	stop       func()
}

type writeJob struct {
	ctx  context.Context
	fn   func(runner) error
	err  error
	done chan struct{}
}

func startGroupWriter(conn *sqliteConn, checkFiles func() error) *groupWriter {
	w := &groupWriter{conn: conn, checkFiles: checkFiles, jobs: make(chan *writeJob), closing: make(chan struct{})}
	var running sync.WaitGroup
	running.Go(w.serve)
	w.stop = sync.OnceFunc(func() {
		close(w.closing)
		running.Wait()
	})
	return w
}

func (w *groupWriter) write(ctx context.Context, fn func(runner) error) error {
	job := &writeJob{ctx: ctx, fn: fn, done: make(chan struct{})}
	select {
	case w.jobs <- job:
		<-job.done
		return job.err
	case <-w.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *groupWriter) serve() {
	for {
		select {
		case first := <-w.jobs:
			w.commit(first)
		case <-w.closing:
			return
		}
	}
}

// commit answers no job before the sync: even a refusal may rest on an earlier
// job's change.
func (w *groupWriter) commit(first *writeJob) {
	var group []*writeJob
	err := retryWhileLocked(first.ctx, func() error {
		if err := w.checkFiles(); err != nil {
			return err
		}
		return w.conn.exec("BEGIN IMMEDIATE")
	})
	begun := err == nil
	for job := first; job != nil; job = w.next(err == nil && len(group) < maxGroup) {
		if group = append(group, job); err == nil {
			err = w.run(job, job == first)
		}
	}
	if err == nil {
		err = w.conn.exec("COMMIT")
	}
	if err == nil {
		err = w.checkFiles()
	} else if begun {
		_ = w.conn.exec("ROLLBACK") // fails only if SQLite has already rolled back
	}
	for _, job := range group {
		if err != nil {
			job.err = err
		}
		close(job.done)
	}
}

// next returns a job that is already waiting, if one is wanted.
func (w *groupWriter) next(wanted bool) *writeJob {
	if wanted {
		select {
		case job := <-w.jobs:
			return job
		default:
		}
	}
	return nil
}

// run returns an error only if the whole transaction is lost.
func (w *groupWriter) run(job *writeJob, first bool) error {
	if job.err = job.ctx.Err(); job.err != nil {
		return nil //nolint:nilerr // the job fails alone
	}
	// A savepoint copies each page that changes, and the first job has nothing before it to keep.
	if first {
		return callSafely(job.fn, w.conn)
	}
	if err := w.conn.exec("SAVEPOINT job"); err != nil {
		return err
	}
	if job.err = callSafely(job.fn, w.conn); job.err != nil && w.conn.exec("ROLLBACK TO job") != nil {
		return job.err
	}
	return w.conn.exec("RELEASE job")
}

func callSafely(fn func(runner) error, run runner) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = unavailable(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()), "Countersign met an internal error and changed nothing")
		}
	}()
	return fn(run)
}
