package queue_test

import (
	"fmt"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// The store merges a few topics and sorts many, and both must give one order.
func TestListsAcrossFewAndManyTopics(t *testing.T) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s, expect := config.In(t.TempDir()), queuetest.Expect{TB: t}
		s.DB = newDB(t)
		f := queuetest.On(t, s, "")
		for n := range 80 {
			request := queuetest.Request(`{}`)
			request.Topic, request.Title, request.Priority = approval.Topic(fmt.Sprint("t/", max(n%3, n-9))), fmt.Sprint(n), new(float64(100-n))
			expect.OK(f.Agent("bot").Enqueue(t.Context(), request))
			if n != 11 && n != 79 {
				continue
			}
			pending, err := f.Reviewer().Pending(t.Context(), approval.PendingQuery{Limit: 2})
			expect.NoError(err)
			page, err := f.Reviewer().History(t.Context(), approval.HistoryQuery{Limit: 1, Offset: 7})
			expect.NoError(err)
			expect.Equal(fmt.Sprint("2 0 1 1 ", n-7), len(pending.Items), pending.Items[0].Title, pending.Items[1].Title, len(page.Items), page.Items[0].Title)
		}
	})
}
