package store

import (
	"context"
	"time"
)

// BeginSubmission records that a form is being acted on, for as long as life.
// Among concurrent callers with one id, in any process, one is first. It also
// drops the submissions that have expired.
func (s *Store) BeginSubmission(ctx context.Context, id string, life time.Duration) (first bool, err error) {
	err = s.writeAt(ctx, func(run runner, now time.Time) error {
		expired := "SELECT id FROM submissions WHERE expires_at <= $1" + s.sql.lockFreeRows
		if err := run.exec("DELETE FROM submissions WHERE id IN ("+expired+")", now.UnixMicro()); err != nil {
			return err
		}
		const insert = "INSERT INTO submissions (id, expires_at, result) VALUES ($1, $2, '') ON CONFLICT DO NOTHING RETURNING 1"
		return run.query(insert, []any{id, now.Add(life).UnixMicro()}, func(row) error {
			first = true
			return nil
		})
	})
	return first && err == nil, err
}

// FinishSubmission stores the result of a submission that has begun.
func (s *Store) FinishSubmission(ctx context.Context, id, result string) error {
	return s.writeAt(ctx, func(run runner, _ time.Time) error {
		return run.exec("UPDATE submissions SET result = $1 WHERE id = $2", result, id)
	})
}

// Submission returns the result of a submission, which is empty until it has finished.
func (s *Store) Submission(ctx context.Context, id string) (result string, found bool, err error) {
	err = s.readAt(ctx, func(run runner, now time.Time) error {
		layout := func(result *string) columns { return columns{text("result", result)} }
		result, found, err = selectOne(run, layout, "FROM submissions WHERE id = $1 AND expires_at > $2", id, now.UnixMicro())
		return err
	})
	return result, found, err
}
