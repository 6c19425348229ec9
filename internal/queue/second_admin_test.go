package queue_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

// awaited returns the item as which a refused change waits.
func (m *team) awaited(_ any, err error) approval.Item {
	m.Helper()
	m.Refused(approval.ProofRequired, "waits for a second admin")(nil, err)
	record, err := m.Reviewer().Get(m.ctx, approval.Ref{ID: approval.AsRefusal(err).Values[0].(approval.ID)})
	m.NoError(err)
	return record.Item
}

func TestOneAdminGainsNoSecondIdentity(t *testing.T) {
	withTeam(t, func(m *team) {
		first, second := m.add("boss", approval.RoleAdmin), m.Queue.As(m.add("deputy", approval.RoleAdmin))
		boss, ana := m.Queue.Users().As(first), auth.UserRef{Name: "ana"}
		m.Configure("second_admin: true\nrules: [{effect: ask, proof: chat, reviewers: ana}]")
		puppet := auth.NewUser{TokenRequest: named("puppet"), Role: approval.RoleReviewer, Topics: []string{"*"}}
		events := func() string { return fmt.Sprint(strings.Count(m.adminRecord(), "\n")) }
		for _, change := range []func() (any, error){
			func() (any, error) { return boss.AddUser(m.ctx, puppet) },
			func() (any, error) { return boss.RemoveUser(m.ctx, puppet.UserRef) },
			func() (any, error) { return boss.Invite(m.ctx, puppet) },
			func() (any, error) {
				return boss.UpdateUser(m.ctx, auth.UserUpdate{UserRef: ana, Email: new("boss@example.com")})
			},
			func() (any, error) {
				return boss.UpdateUser(m.ctx, auth.UserUpdate{UserRef: auth.UserRef{Name: "boss"}, Groups: []string{"finance"}})
			},
			func() (any, error) { return boss.RotateToken(m.ctx, named("ben")) },
			func() (any, error) {
				return boss.IssueChatCode(m.ctx, auth.ChatCodeRequest{UserRef: ana, Service: auth.Slack})
			},
			func() (any, error) { return boss.IssueLink(m.ctx, auth.LinkRequest{Name: "admin"}) },
			func() (any, error) {
				return m.Queue.Users().ResetFactors(m.ctx, first, "ben", auth.Confirmation{SignedInAt: m.Now()})
			},
		} {
			before := events()
			item := m.awaited(change())
			m.Refused(approval.Forbidden)(m.Queue.As(first).Approve(m.ctx, queuetest.Yes(item)))
			m.Refused(approval.Forbidden)(m.ana.Approve(m.ctx, queuetest.Yes(item)))
			m.Refused(approval.InvalidArgument, "edited")(second.Modify(m.ctx, approval.Edit{Verdict: queuetest.Yes(item), Patch: `{"name":"deputy"}`}))
			m.Equal(string(item.ID), m.awaited(change()).ID)
			m.yes(second, item)
			m.Refused(approval.Forbidden)(m.bot.Claim(m.ctx, item.Ref()))
			m.Equal(before, events())
			m.Equal("1", queuetest.Race(3, func(int) bool {
				_, err := change()
				return err == nil
			}))
			m.Story(second, item, "queued refused refused approved claimed succeeded")
		}

		// What is one's own, or would be refused anyway, does not wait.
		m.must(boss.IssueLink(m.ctx, auth.LinkRequest{}))
		m.Refused(approval.NotFound)(boss.RemoveUser(m.ctx, auth.UserRef{Name: "nobody"}))
		m.must(m.accounts().RemoveUser(m.ctx, puppet.UserRef))
	})
}

func TestApprovalOfAChangeCoversNothingElse(t *testing.T) {
	withTeam(t, func(m *team) {
		boss, deputy := m.Queue.Users().As(m.add("boss", approval.RoleAdmin)), m.add("deputy", approval.RoleAdmin)
		second := m.Queue.As(deputy)
		m.Configure("second_admin: true")
		link := func() (any, error) { return boss.IssueLink(m.ctx, auth.LinkRequest{Name: "ana"}) }

		item := m.awaited(link())
		m.OK(second.Reject(m.ctx, queuetest.Yes(item)))
		m.Refused(approval.Forbidden, "rejected")(link())
		m.yes(second, m.OK(m.bot.Enqueue(m.ctx, approval.Request{Topic: item.Topic, Kind: item.Kind, Title: item.Title, Content: item.Content})))

		m.yes(second, m.awaited(link()))
		m.awaited(m.Queue.Users().As(deputy).IssueLink(m.ctx, auth.LinkRequest{Name: "ana"}))
		m.awaited(boss.IssueLink(m.ctx, auth.LinkRequest{Name: "ben"}))
		m.update("ana", approval.RoleAuditor)
		item = m.yes(second, m.awaited(link()))
		m.Advance(73 * time.Hour)
		later := m.yes(second, m.awaited(link()))
		m.update("deputy", approval.RoleReviewer)
		m.Equal("[admin] stale stale", m.awaited(link()).Reviewers, m.listed(item).Outcome, m.listed(later).Outcome)

		m.remove("boss")
		m.Refused(approval.Forbidden, "nobody else")(m.Queue.Users().As(approval.Identified("admin", approval.RoleAdmin, approval.AllTopics())).RotateToken(m.ctx, named("ana")))
	})
}
