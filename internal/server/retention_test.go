package server

import (
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/gate/undo"
	"github.com/countersign/countersign/internal/gate/undo/calllog"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

func TestRetentionErasesOnlyWhatIsOldAndSettled(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		const day = 24 * time.Hour
		at := config.In(t.TempDir())
		at.DB = newDB(t)
		f := queuetest.On(t, at, "")
		s := serve(t, f, Options{Queue: f.Queue})
		serve(t, f, Options{Queue: f.Reopen()})
		reject := func() approval.Item { return s.OK(s.Reviewer().Reject(t.Context(), queuetest.Yes(s.pending()))) }
		history := undo.History{Settings: at, Undo: config.DefaultUndo()}
		log := calllog.Log{Dir: history.Dir() + "/log", Keep: history.Keep}
		for id, age := range map[string]time.Duration{"old": 3 * day, "new": time.Hour} {
			s.NoError(log.Append(&calllog.Entry{ID: id, At: time.Now().Add(-age), Args: `{"to":"kim"}`}))
		}
		logged := func(id string) bool {
			entry, err := history.Find(id)
			s.NoError(err)
			return !entry.Erased
		}
		erased := func(item approval.Item) bool {
			record, err := s.Reviewer().Get(t.Context(), item.Ref())
			return err == nil && record.Item.Erased()
		}
		old, undecided := reject(), s.pending()
		s.Advance(3 * day)
		recent := reject()

		f.Configure("retention: 2d")
		testenv.Eventually(t, "the old item and call to be erased", func() bool { return erased(old) && !logged("old") })
		s.Equal("false false true", erased(recent), erased(undecided), logged("new"))
		s.Advance(3 * day)
		testenv.Eventually(t, "a later round", func() bool { return erased(recent) })
		s.Equal("system", s.Story(s.Reviewer(), old, "queued rejected erased").Events[2].Actor)
		_, err := s.Reviewer().Verify(t.Context(), nil, nil)
		s.NoError(err)
	})
}
