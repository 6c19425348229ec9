package queue

import (
	"context"
	"errors"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/store"
)

// Backup copies a live SQLite store to a file that is empty or absent, and
// verifies the copy. The copy is paused, because by the time that it is
// restored its approved items may have been carried out.
func (s *Session) Backup(ctx context.Context, path string, progress audit.Progress) (report audit.Report, err error) {
	if err := s.manageAll(); err != nil {
		return report, err
	}
	if err := s.q.store.Backup(ctx, path); err != nil {
		return report, err
	}
	backup, err := store.Open(ctx, store.Options{DB: path, Now: s.q.store.Now})
	if err != nil {
		return report, err
	}
	err = backup.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error { return s.setPause(tx, approval.PauseState{Paused: true, Claims: true}) })
	if err == nil {
		report, err = audit.VerifyStore(ctx, backup, s.caller.Topics, nil, progress)
	}
	return report, errors.Join(err, backup.Close())
}

// MigrateTo copies a SQLite store into an empty PostgreSQL one, and verifies
// the copy. Nobody can write meanwhile, and this store is left paused so that
// nothing approved runs from both.
func (s *Session) MigrateTo(ctx context.Context, url string, progress audit.Progress) (audit.Report, error) {
	if err := s.manageAll(); err != nil {
		return audit.Report{}, err
	}
	if !store.IsPostgres(url) {
		return audit.Report{}, approval.Refuse(approval.InvalidArgument, "migrate copies a SQLite store to a postgres:// URL")
	}
	if _, err := s.Verify(ctx, nil, progress); err != nil {
		return audit.Report{}, err
	}
	target, err := store.Open(ctx, store.Options{DB: url})
	if err != nil {
		return audit.Report{}, err
	}
	defer target.Close()
	err = s.q.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		var rows int64
		if err := tx.CopyTo(ctx, target, func() { rows++; progress.Say(rows, 0) }); err != nil {
			return err
		}
		return s.setPause(tx, approval.PauseState{Paused: true, Claims: true})
	})
	if err != nil {
		return audit.Report{}, err
	}
	return audit.VerifyStore(ctx, target, s.caller.Topics, nil, progress)
}
