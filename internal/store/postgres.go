package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/countersign/countersign/internal/approval"
)

const (
	// defaultConnections lets two replicas, each with one more for LISTEN, and a
	// command share the 20 connections that PgBouncer gives by default.
	defaultConnections = 8
	// idleConnectionTime is how soon a connection that a burst opened is left to others.
	idleConnectionTime = 30 * time.Second
	// acquireTimeout is how long a transaction waits for one of the pool's connections.
	acquireTimeout = 10 * time.Second
	// postgresLanes lets us prepare one batch while the database commits another.
	// More would make each too small to repay its round trips.
	postgresLanes  = 2
	connectTimeout = 5 * time.Second
	// transactionTimeout ends a transaction whose database has gone silent.
	transactionTimeout = 30 * time.Second
)

func postgresDialect() dialect {
	return dialect{
		lockRows: " FOR UPDATE", lockFreeRows: " FOR UPDATE SKIP LOCKED",
		clock:  "(extract(epoch FROM clock_timestamp()) * 1000000)::bigint",
		rowKey: "id", globOperator: "LIKE",
		nearbyHash:  "NULL",
		globPattern: func(glob string) string { return strings.ReplaceAll(escapeLike(glob), "*", "%") },
		position:    "strpos", amongIDs: "id = ANY ($1)", idList: func(ids []string) any { return ids },
	}
}

type postgresEngine struct {
	pool *pgxpool.Pool
	*notifier
}

var errNoConnection = errors.New("no connection became free")

func openPostgres(ctx context.Context, address string) (engine, error) {
	config, err := poolConfig(address)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, approval.Refuse(approval.InvalidArgument, "the store's URL is not valid: %v", err)
	}
	if err := migratePostgres(ctx, pool); err != nil {
		pool.Close()
		if approval.CodeOf(err) == "" {
			problem := cmp.Or(poolerProblem(err), fmt.Sprintf("cannot be opened: %v", err))
			err = unavailable(err, "the PostgreSQL store "+problem)
		}
		return nil, err
	}
	return &postgresEngine{pool: pool, notifier: startNotifier(pool)}, nil
}

func poolConfig(address string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil && !strings.Contains(address, "@") && !strings.Contains(strings.ToLower(address), "password") {
		return nil, approval.Refuse(approval.InvalidArgument, "the store's URL is not valid: %v", err)
	}
	// An error would quote whatever part of a password was taken for something else.
	if err != nil || strings.Contains(config.ConnConfig.Host+config.ConnConfig.Database, "@") && !strings.Contains(address, "%40") {
		return nil, approval.Refuse(approval.InvalidArgument,
			"the store's URL is not valid; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, percent-encode signs such as @ / ? %% in the password, and check any options and the files that they name")
	}
	if !strings.Contains(address, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	if !strings.Contains(address, "pool_max_conn_idle_time") {
		config.MaxConnIdleTime = idleConnectionTime
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.AfterConnect = setUpSession
	return config, nil
}

// setUpSession ensures that, whatever the server's defaults, a commit is durable,
// a backslash in a literal is itself, and a frozen process cannot keep a topic locked.
func setUpSession(ctx context.Context, conn *pgx.Conn) error {
	// A pooler with no connection to give accepts the login, and makes the first statement wait.
	ctx, cancel := context.WithTimeout(ctx, conn.Config().ConnectTimeout)
	defer cancel()
	_, err := conn.Exec(ctx, fmt.Sprintf(`SET standard_conforming_strings = on; SET idle_in_transaction_session_timeout = %d;
		SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`, transactionTimeout.Milliseconds()))
	if errors.Is(err, context.DeadlineExceeded) {
		return errNoConnection
	}
	return err
}

// describe identifies the store by the ids of its database and of one table, which a restore makes anew.
func (*postgresEngine) describe() (name, stateQuery, identity string) {
	const ids = "(SELECT oid FROM pg_database WHERE datname = current_database())::text || '/' || tableoid::text"
	return "the PostgreSQL store", "SELECT version, " + ids + ", " + hasEvent + " FROM countersign_format", ""
}

// migratePostgres holds a lock throughout, so that replicas which start
// together migrate once. The table countersign_format marks a schema as ours.
func migratePostgres(ctx context.Context, pool *pgxpool.Pool) error {
	return pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", applicationID); err != nil {
			return err
		}
		var found format
		var name string
		err := tx.QueryRow(ctx, `SELECT current_database(), count(*) = 0, count(*) FILTER (WHERE tablename = 'countersign_format') > 0
			FROM pg_tables WHERE schemaname = current_schema()`).Scan(&name, &found.empty, &found.ours)
		if err == nil && found.ours {
			err = tx.QueryRow(ctx, "SELECT version FROM countersign_format").Scan(&found.version)
		}
		if err != nil {
			return err
		}
		steps, err := migrationsFor(found, fmt.Sprintf("the PostgreSQL database %q", name))
		if err != nil || len(steps) == 0 {
			return err
		}
		// Every transaction reads countersign_format first. The lock waits for those
		// under way, and the next ones find the new version.
		_, err = tx.Exec(ctx, "CREATE TABLE IF NOT EXISTS countersign_format (version BIGINT NOT NULL); LOCK TABLE countersign_format;"+
			strings.ReplaceAll(strings.Join(steps, "\n"), " WITHOUT ROWID", "")+
			fmt.Sprintf("DELETE FROM countersign_format; INSERT INTO countersign_format VALUES (%d)", latestFormat()))
		return err
	})
}

func (e *postgresEngine) read(ctx context.Context, fn func(runner) error) error {
	return e.transaction(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", fn)
}

// write must see what the last holder of the topic's lock committed, hence its isolation level.
func (e *postgresEngine) write(ctx context.Context, fn func(runner) error) error {
	return e.transaction(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED", fn)
}

func (e *postgresEngine) transaction(ctx context.Context, begin string, fn func(runner) error) error {
	ctx, cancel := context.WithTimeout(ctx, acquireTimeout)
	defer cancel()
	conn, err := e.pool.Acquire(ctx)
	if err != nil && ctx.Err() != nil {
		return errNoConnection
	} else if err != nil {
		return err
	}
	// The pool discards a connection that is still inside a transaction.
	defer conn.Release()
	// A caller that leaves must not cut off a commit, which would go unannounced.
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), transactionTimeout)
	defer cancel()
	run := &postgresRunner{ctx: ctx, conn: conn.Conn()}
	run.queue(begin)
	if err := fn(run); err != nil {
		_, _ = conn.Exec(ctx, "ROLLBACK")
		return err
	}
	run.queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() != "COMMIT" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	return run.flush()
}

// postgresRunner sends statements that return nothing along with the next one
// that does, which saves round trips while the topic is locked.
type postgresRunner struct {
	ctx   context.Context
	conn  *pgx.Conn
	batch pgx.Batch
	held  []heldRows
}

// queue puts a statement after the rows that have been held back.
func (r *postgresRunner) queue(sql string, args ...any) *pgx.QueuedQuery {
	for _, rows := range r.held {
		sql, args := rows.statement()
		r.batch.Queue(sql, args...)
	}
	r.held = nil
	return r.batch.Queue(sql, args...)
}

func (r *postgresRunner) exec(sql string, args ...any) error {
	r.queue(sql, args...)
	return nil
}

func (r *postgresRunner) put(write *rowWrite, values []any) error {
	at := slices.IndexFunc(r.held, func(rows heldRows) bool { return rows.write == write })
	if at < 0 {
		at, r.held = len(r.held), append(r.held, heldRows{write: write})
	}
	r.held[at].rows = append(r.held[at].rows, values)
	return nil
}

func (r *postgresRunner) query(sql string, args []any, each func(row) error) error {
	return cmp.Or(r.prefetch(sql, args, each), r.flush())
}

func (r *postgresRunner) prefetch(sql string, args []any, each func(row) error) error {
	r.queue(sql, args...).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			if err := each(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
	return nil
}

func (r *postgresRunner) flush() error {
	if r.batch.Len() == 0 {
		return nil
	}
	batch := r.batch
	r.batch = pgx.Batch{}
	return r.conn.SendBatch(r.ctx, &batch).Close()
}

// isUniqueViolation reports whether PostgreSQL refused a key that is taken.
// SQLite does so at once, and not at the commit.
func isUniqueViolation(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == "23505"
}

// explain keeps the database's own words for the log, since callers may be remote.
func (*postgresEngine) explain(err error) error {
	const diskFull, readOnly, noDatabase, noTable, noColumn = "53100", "25006", "3D000", "42P01", "42703"
	problem := "cannot be reached or failed; try again shortly"
	failure, _ := errors.AsType[*pgconn.PgError](err)
	switch {
	case errors.Is(err, errDamaged):
		problem = "holds a corrupt record; restore it from a backup"
	case poolerProblem(err) != "":
		problem = poolerProblem(err)
	case failure == nil:
	case failure.Code == noDatabase:
		problem = "was dropped or renamed while this process had it open; " + restartAdvice
	case failure.Code == noTable, failure.Code == noColumn:
		problem = "has lost its tables, or a newer Countersign has changed them, while this process had it open; " + restartAdvice
	case failure.Code == diskFull:
		problem = "is full; free some space and try again"
	case failure.Code == readOnly:
		problem = "is read-only; connect to the primary"
	default:
		problem = "failed with SQLSTATE " + failure.Code + "; try again shortly"
	}
	return unavailable(err, "the PostgreSQL store "+problem)
}

// poolerProblem describes a failure that a connection pooler causes, or returns "".
func poolerProblem(err error) string {
	const statementExists, noSuchStatement = "42P05", "26000"
	failure, _ := errors.AsType[*pgconn.PgError](err)
	switch {
	case errors.Is(err, errNoConnection):
		return "has no free connection; try again shortly. Behind a pooler such as PgBouncer, " +
			"give its pool pool_max_conns + 1 connections for each process, or lower pool_max_conns in the store's URL"
	case failure != nil && (failure.Code == statementExists || failure.Code == noSuchStatement):
		return "is behind a pooler in transaction mode, which loses prepared statements and LISTEN; set pool_mode = session, or connect directly"
	}
	return ""
}

func (e *postgresEngine) close() error {
	e.stop()
	e.pool.Close()
	return nil
}
