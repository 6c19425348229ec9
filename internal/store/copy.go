package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/countersign/countersign/internal/approval"
)

// maintain runs fn on a connection of its own that waits for locks.
func (e *sqliteEngine) maintain(ctx context.Context, fn func(*sqliteConn) error) error {
	conn, err := e.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.close()
	err = conn.script(fmt.Sprintf("PRAGMA busy_timeout = %d; PRAGMA query_only = OFF; PRAGMA secure_delete = ON; %s", lockPatience.Milliseconds(), syncFully))
	if err != nil {
		return err
	}
	return fn(conn)
}

// Backup writes a consistent, synced copy of a SQLite store to a file that is
// empty or absent. Other processes go on writing.
func (s *Store) Backup(ctx context.Context, path string) error {
	e, ok := s.engine.(*sqliteEngine)
	if !ok {
		return approval.Refuse(approval.InvalidArgument, "backup copies a SQLite store; back PostgreSQL up with pg_dump, and keep the master key")
	}
	return s.classify(ctx, e.maintain(ctx, func(conn *sqliteConn) error {
		if err := conn.exec("VACUUM INTO $1", path); err != nil {
			return err
		}
		// With an identity of its own, the copy is noticed if it is put over the store while that is in use.
		if err := conn.exec("ATTACH $1 AS copy", path); err != nil {
			return err
		}
		return errors.Join(conn.exec("UPDATE copy.store_identity SET id = $1", rand.Text()), conn.script("DETACH copy"))
	}))
}

// CopyTo copies every table of the SQLite store that tx has locked into a
// PostgreSQL store that has no events, in one transaction. It calls copied for each row.
func (tx *Tx) CopyTo(ctx context.Context, target *Store, copied func()) error {
	source, fromSQLite := tx.run.(*sqliteConn)
	to, toPostgres := target.engine.(*postgresEngine)
	if !fromSQLite || !toPostgres {
		return approval.Refuse(approval.InvalidArgument, "migrate copies a SQLite store to a postgres:// URL")
	}
	layout := func(name *string) columns { return columns{text("name", name)} }
	tables, err := selectAll(source, layout, "FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
	if err != nil {
		return err
	}
	err = pgx.BeginFunc(ctx, to.pool, func(into pgx.Tx) error {
		all := strings.Join(tables, ", ")
		var used bool
		if _, err := into.Exec(ctx, "LOCK TABLE "+all); err != nil {
			return err
		} else if err := into.QueryRow(ctx, "SELECT EXISTS (SELECT 1 FROM events)").Scan(&used); err != nil {
			return err
		} else if used {
			return approval.Refuse(approval.Conflict, "the PostgreSQL store is in use already; migrate to an empty database")
		}
		_, err := into.Exec(ctx, "TRUNCATE "+all)
		for i := 0; err == nil && i < len(tables); i++ {
			err = copyTable(ctx, source, into, tables[i], copied)
		}
		return err
	})
	return target.classify(ctx, err)
}

func copyTable(ctx context.Context, source *sqliteConn, into pgx.Tx, table string, copied func()) error {
	rows, err := source.conn.QueryContext(ctx, "SELECT * FROM "+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, cells := make([]any, len(names)), make([]any, len(names))
	for i := range cells {
		cells[i] = &values[i]
	}
	_, err = into.CopyFrom(ctx, pgx.Identifier{table}, names, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, nil
		}
		copied()
		return values, rows.Scan(cells...)
	}))
	return errors.Join(err, rows.Err())
}
