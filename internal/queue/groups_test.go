package queue_test

import (
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func (m *team) join(name string, groups ...string) {
	m.Helper()
	m.must(m.accounts().UpdateUser(m.ctx, auth.UserUpdate{UserRef: auth.UserRef{Name: name}, Groups: append([]string{}, groups...)}))
}

// handOver gives bot an owner, and admits its token anew.
func (m *team) handOver(to string) {
	m.Helper()
	m.must(m.accounts().UpdateUser(m.ctx, auth.UserUpdate{UserRef: auth.UserRef{Name: "bot"}, Owner: &to}))
	issued, err := m.accounts().RotateToken(m.ctx, named("bot"))
	m.NoError(err)
	credential, err := m.Queue.Users().NewRoster().Verify(issued.Token)
	m.NoError(err)
	m.bot = m.Queue.As(credential.Caller)
}

func (m *team) grantAnyOrder(by *queue.Session, call approval.Item) (approval.Granted, error) {
	return by.Grant(m.ctx, approval.GrantRequest{Verdict: queuetest.Yes(call), Reach: approval.Reach{Any: []string{"order"}}})
}

func TestGroupsApproveWhileTheyHoldTheVoter(t *testing.T) {
	withTeam(t, func(m *team) {
		m.Configure(`rules:
  - {kind: wire, effect: ask, approvals: 2, reviewers: ["group:Finance"]}
  - {kind: mail, effect: ask, reviewers: ["group:finance"]}
  - {tool: refund, effect: ask, reviewers: ["group:finance"]}`)
		m.join("ana", "FINANCE", "chess")
		wire, mail := m.yes(m.ana, m.ask("wire", payload.Empty)), m.yes(m.ana, m.ask("mail", payload.Empty))
		m.Equal("pending [finance] approved", wire.Status, wire.Votes[0].Groups, mail.Status)
		m.Refused(approval.Forbidden, "group:finance")(m.ben.Approve(m.ctx, queuetest.Yes(wire)))
		m.Refused(approval.Forbidden)(m.Reviewer().Approve(m.ctx, queuetest.Yes(wire)))
		m.Refused(approval.Forbidden)(m.grantAnyOrder(m.ben, m.refund(1)))
		m.must(m.grantAnyOrder(m.ana, m.refund(1)))

		m.join("ana", "finance")
		m.Equal("1 true", len(m.listed(wire).Votes), m.runs(m.refund(2)))
		covered := m.refund(3)

		// Coming back revives nothing.
		m.join("ana")
		m.join("ana", "finance")
		m.join("ben", "finance")
		m.Refused(approval.Conflict, "left a group")(m.bot.Claim(m.ctx, mail.Ref()))
		m.Equal("approved false pending", covered.Status, m.runs(covered), m.refund(4).Status)
		m.Equal("pending approved", m.yes(m.ben, wire).Status, m.yes(m.ana, wire).Status)
		m.OK(m.bot.Claim(m.ctx, wire.Ref()))

		// Where two rules apply, an approver must satisfy both.
		mail = m.ask("mail", payload.Empty)
		m.Configure(`rules: [{kind: mail, effect: ask, reviewers: ["group:legal", cho]}]`)
		cho := m.Queue.As(m.add("cho", approval.RoleReviewer))
		m.join("ben", "finance", "legal")
		m.Refused(approval.Forbidden, "group:finance & group:legal, cho")(m.ana.Approve(m.ctx, queuetest.Yes(mail)))
		m.Refused(approval.Forbidden)(cho.Approve(m.ctx, queuetest.Yes(mail)))
		m.OK(m.bot.Claim(m.ctx, m.yes(m.ben, mail).Ref()))
	})
}

func TestOwnerDoesNotApproveTheirAgent(t *testing.T) {
	withTeam(t, func(m *team) {
		m.handOver("ana")
		m.must(m.grantAnyOrder(m.ana, m.refund(1)))
		before, approved := m.ask("mail", payload.Empty), m.yes(m.ana, m.ask("mail", payload.Empty))
		m.Configure(`rules: [{effect: ask, not_owner: true, proof: chat}]`)
		m.Refused(approval.Conflict, "policy now asks for more")(m.bot.Claim(m.ctx, approved.Ref()))

		item, call := m.ask("mail", payload.Empty), m.refund(2)
		m.Equal("[ana] pending", item.Owners, call.Status)
		owns := m.Refused(approval.Forbidden, "owns the agent")
		owns(m.ana.Approve(m.ctx, queuetest.Yes(item)))
		owns(m.ana.Modify(m.ctx, approval.Edit{Verdict: queuetest.Yes(item), Patch: `{"to":"all"}`}))
		owns(m.grantAnyOrder(m.ana, call))
		m.Refused(approval.Forbidden, "could be the owner's")(m.bot.Approve(m.ctx, queuetest.Yes(item)))
		m.Equal("false true", m.runs(call), m.runs(m.yes(m.ben, call)))

		// A handover frees the old owner only for later work.
		m.handOver("ben")
		owns(m.ana.Approve(m.ctx, queuetest.Yes(before)))
		owns(m.ben.Approve(m.ctx, queuetest.Yes(before)))
		m.Equal("rejected", m.OK(m.ana.Reject(m.ctx, queuetest.Yes(before))).Status)
		m.OK(m.bot.Claim(m.ctx, m.yes(m.ana, m.ask("mail", payload.Empty)).Ref()))

		invalid := m.Refused(approval.InvalidArgument)
		for _, update := range []auth.UserUpdate{{Owner: new("anna")}, {Owner: new("bot")}, {Groups: []string{"ci"}}, {Role: approval.RoleReviewer, Owner: new("ana")}} {
			update.Name = "bot"
			invalid(m.accounts().UpdateUser(m.ctx, update))
		}
	})
}

func TestAGatesOwnNotOwnerKeepsTheOwnerOut(t *testing.T) {
	withTeam(t, func(m *team) {
		m.handOver("ana")
		request := queuetest.Refund(`{"order":1}`)
		request.Basis.Floor = &approval.Floor{Bar: &approval.Bar{NotOwner: true}}
		call := m.OK(m.bot.Hold(m.ctx, request))
		owns := m.Refused(approval.Forbidden, "owns the agent")
		owns(m.ana.Approve(m.ctx, queuetest.Yes(call)))
		m.handOver("ben")
		owns(m.ben.Approve(m.ctx, queuetest.Yes(call)))
		m.Equal("approved", m.yes(m.Queue.As(m.add("cho", approval.RoleReviewer)), call).Status)
	})
}
