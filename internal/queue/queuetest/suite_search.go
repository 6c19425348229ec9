package queuetest

import (
	"fmt"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// finds requires that a query selects exactly these items, newest first.
func (s *scene) finds(query approval.HistoryQuery, want ...approval.Item) {
	s.Helper()
	page, err := s.ana.History(s.ctx, query)
	s.NoError(err)
	if got, wanted := fmt.Sprint(page.Total, idsOf(page.Items)), fmt.Sprint(len(want), idsOf(want)); got != wanted {
		s.Errorf("%+v found %s, want %s", query, got, wanted)
	}
}

func idsOf(items []approval.Item) (ids []approval.ID) {
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	return ids
}

func searchFindsWhatRowsShow(s *scene) {
	search := func(text string, want ...approval.Item) {
		s.Helper()
		s.finds(approval.HistoryQuery{Search: text}, want...)
	}
	german, japanese := s.queue(`{"payee":"MÜLLER GmbH","share":"50%"}`), s.queue(`{"payee":"ｻｸﾗ商店"}`)
	korean := s.queue("{\"payee\":\"\u1112\u1161\u11ab\u1100\u1173\u11af\"}")
	push := s.hold(approval.HoldRequest{
		Topic: Topic, Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Shell: true}, Args: `{"command":"git push --force upstream"}`,
	})
	search("müller", german)
	search("サクラ", japanese)
	search("한글", korean)
	search("ＵＰＳＴＲＥＡＭ", push)
	search(strings.ToLower(string(push.ID)), push)
	search("%", german)
	search("m_ller")
	s.finds(approval.HistoryQuery{Kind: "CHARGE"}, korean, japanese, german)

	verdict := Yes(german)
	verdict.Note = "Checked by phone"
	s.OK(s.ana.Modify(s.ctx, approval.Edit{Verdict: verdict, Patch: `{"payee":"Schmidt"}`}))
	search("by PHONE", german)
	search("schmidt", german)
	search("müller")

	outsider, err := s.identity("cho", approval.RoleReviewer, "other/*").History(s.ctx, approval.HistoryQuery{Search: "schmidt"})
	s.Equal("0 0 <nil>", outsider.Total, len(outsider.Items), err)
	second, err := s.ana.History(s.ctx, approval.HistoryQuery{Search: "payee", Limit: 1, Offset: 1})
	s.Equal(fmt.Sprint("3 [", japanese.ID, "] <nil>"), second.Total, idsOf(second.Items), err)

	_, err = s.Queue.As(approval.LocalUser("owner", true)).Erase(s.ctx, german.Ref())
	s.NoError(err)
	search("schmidt")
	search("by phone")
	search(string(german.ID), german)
}

func filtersMatchTheBadges(s *scene) {
	filter := func(status approval.Status, want ...approval.Item) {
		s.Helper()
		s.finds(approval.HistoryQuery{Statuses: []approval.Status{status}}, want...)
	}
	ending := func(outcome approval.Outcome) approval.Item {
		item := s.OK(s.ana.Approve(s.ctx, Yes(s.queue(`{}`))))
		s.OK(s.agent.Claim(s.ctx, item.Ref()))
		return s.OK(s.agent.Report(s.ctx, approval.Report{Ref: item.Ref(), Outcome: outcome}))
	}
	done, failed, unknown := ending(approval.Succeeded), ending(approval.Failed), ending(approval.Unknown)
	refused := Refund(`{"amount":1}`)
	refused.Deny = "never"
	denied, rejected := s.OK(s.agent.Hold(s.ctx, refused)), s.OK(s.ana.Reject(s.ctx, Yes(s.queue(`{}`))))
	filter("Done", done)
	filter("failed", failed)
	filter("Outcome unknown", unknown)
	filter("denied", denied)
	filter(approval.Rejected, rejected, denied)
	filter("approved", unknown, failed, done)
	s.Refused(approval.InvalidArgument, "status_filter")(s.ana.History(s.ctx, approval.HistoryQuery{Statuses: []approval.Status{"late"}}))
}

// largeListArrivesWhole queues more than the store reads at once.
func largeListArrivesWhole(s *scene) {
	content := payload.Build(payload.Member{Key: "text", Value: payload.String(strings.Repeat("x", 900_000))})
	var newestFirst []approval.Item
	for range 7 {
		newestFirst = append([]approval.Item{s.queue(content)}, newestFirst...)
	}
	s.finds(approval.HistoryQuery{}, newestFirst...)
	pending, err := s.agent.Pending(s.ctx, approval.PendingQuery{})
	s.NoError(err)
	s.Equal(fmt.Sprint("7 true ", newestFirst[0].ID), len(pending.Items), pending.Items[6].Content == content, pending.Items[6].ID)

	const room = 2 << 20
	s.Refused(approval.TooLarge, "2 MiB")(s.agent.Pending(s.ctx, approval.PendingQuery{MaxBytes: room}))
	s.Refused(approval.TooLarge, "2 MiB")(s.agent.History(s.ctx, approval.HistoryQuery{MaxBytes: room}))
	page, err := s.agent.History(s.ctx, approval.HistoryQuery{MaxBytes: room, Limit: 2})
	s.NoError(err)
	s.Equal("2 7", len(page.Items), page.Total)
}

func titles(items []approval.Item) (all []string) {
	for _, item := range items {
		all = append(all, item.Title)
	}
	return all
}

func orderAndHistory(s *scene) {
	add := func(title string, days int, priority *float64) approval.Item {
		request := Request(payload.Empty)
		request.Title, request.Priority = title, priority
		if days > 0 {
			request.Deadline = s.Now().AddDate(0, 0, days).Format(time.RFC3339)
		}
		return s.OK(s.agent.Enqueue(s.ctx, request))
	}
	old := add("old", 0, nil)
	add("young", 0, nil)
	add("far", 30, nil)
	add("fixed_100%", 20, new(45.0))
	pending := func() []approval.Item {
		list, err := s.ana.Pending(s.ctx, approval.PendingQuery{Topic: Topic})
		s.NoError(err)
		return list.Items
	}
	s.Equal("[fixed_100% far old young]", titles(pending()))
	s.Advance(31 * 24 * time.Hour)
	s.Equal("[far fixed_100% old young] 60 45", titles(pending()), pending()[0].Priority, pending()[1].Priority)

	s.OK(s.ana.Approve(s.ctx, Yes(old)))
	add("late", 0, nil)
	history := func(want string, query approval.HistoryQuery) {
		s.Helper()
		page, err := s.agent.History(s.ctx, query)
		s.NoError(err)
		s.Equal(want, titles(page.Items), page.Total, page.Limit)
	}
	yesterday := s.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly)
	history("[late fixed_100% far young old] 5 500", approval.HistoryQuery{Topic: Topic, Limit: 9000})
	history("[far young] 5 2", approval.HistoryQuery{Limit: 2, Offset: 2})
	history("[old] 1 100", approval.HistoryQuery{Statuses: []approval.Status{"APPROVED", "rejected", "Canceled"}})
	history("[late] 1 100", approval.HistoryQuery{Since: yesterday})
	history("[fixed_100%] 1 100", approval.HistoryQuery{Until: yesterday, Search: "D_100%", Kind: "charge"})
	history("[] 0 100", approval.HistoryQuery{Search: "o_d"})
	history("[old] 1 100", approval.HistoryQuery{Unclaimed: true})
	s.OK(s.agent.Claim(s.ctx, old.Ref()))
	history("[] 0 100", approval.HistoryQuery{Unclaimed: true})
	topics, err := s.ana.Topics(s.ctx)
	s.Equal("[{client/42 4}] <nil>", topics.Topics, err)
}
