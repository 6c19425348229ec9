package queue_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey/passkeytest"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func (m *team) update(name string, role approval.Role, topics ...string) {
	m.Helper()
	m.must(m.accounts().UpdateUser(m.ctx, auth.UserUpdate{UserRef: auth.UserRef{Name: name}, Role: role, Topics: topics}))
}

func TestUpdateEndsWhatTheUserCouldNoLongerDo(t *testing.T) {
	withTeam(t, func(m *team) {
		item, cookie := m.yes(m.ana, m.ask("wire", payload.Empty)), m.signIn(m.link(owner(), "ana"))
		m.grant(m.ana, m.refund(1), 5)
		m.update("ana", approval.RoleAdmin, "client/*")
		m.Equal("1 1 admin", len(m.listed(item).Votes), m.grants(), m.browser(cookie).Caller.Role)

		// Nobody looks in between, and neither comes back with the topic.
		m.update("ana", "", "project/*")
		m.Refused(approval.Forbidden, "outside")(m.ana.Approve(m.ctx, queuetest.Yes(item)))
		m.update("ana", "", "*")
		m.Equal("pending pending 0", m.yes(m.ben, item).Status, m.refund(2).Status, m.grants())
		m.update("ben", approval.RoleAuditor)
		m.Equal("pending", m.yes(m.ana, item).Status)

		m.update("ana", approval.RoleAgent)
		m.Equal("0 false", len(m.listed(item).Votes), m.signedIn(cookie))
		m.update("bot", approval.RoleReviewer)
		promoted := m.Queue.As(m.browser(m.signIn(m.link(owner(), "bot"))).Caller)
		m.Refused(approval.Forbidden, "asked for")(promoted.Approve(m.ctx, queuetest.Yes(item)))
	})
}

func TestUpdateEndsLinksThatCouldNoLongerBeMade(t *testing.T) {
	withTeam(t, func(m *team) {
		boss := m.add("boss", approval.RoleAdmin)
		m.update("ana", "", "client/1")
		within, beyond, raised := m.link(boss, "ana"), m.link(boss, "ben"), m.link(boss, "ana")
		m.update("boss", "", "client/*")
		m.Equal("false true", m.signIn(within) == "", m.signIn(beyond) == "")
		m.update("ana", "", "*")
		m.Equal("true", m.signIn(raised) == "")

		m.update("ana", "", "client/1")
		demoted := m.link(boss, "ana")
		m.update("boss", approval.RoleReviewer)
		m.Equal("true", m.signIn(demoted) == "")

		ben := auth.UserUpdate{UserRef: auth.UserRef{Name: "ben"}, Email: new("ben@example.com")}
		m.must(m.accounts().UpdateUser(m.ctx, ben))
		mailed := m.link(owner(), "ben")
		ben.Email = new("")
		updated, err := m.accounts().UpdateUser(m.ctx, ben)
		m.Equal("true true <nil>", m.signIn(mailed) == "", updated.Email == "", err)
	})
}

func TestUpdateStaysWithinTheAdministratorsRights(t *testing.T) {
	withTeam(t, func(m *team) {
		boss := m.Queue.Users().As(m.add("boss", approval.RoleAdmin))
		m.update("boss", "", "client/*")
		m.update("ana", "", "client/1")
		before := m.adminRecord()
		change := func(by auth.Accounts, name string, role approval.Role, topics ...string) (auth.User, error) {
			return by.UpdateUser(m.ctx, auth.UserUpdate{UserRef: auth.UserRef{Name: name}, Role: role, Topics: topics})
		}
		m.Refused(approval.Forbidden, "within")(change(boss, "ana", "", "*"))
		m.Refused(approval.Forbidden, "within")(change(boss, "boss", "", "*"))
		m.Refused(approval.NotFound)(change(boss, "ben", approval.RoleAuditor))
		m.Refused(approval.Forbidden, "built-in")(change(m.accounts(), "admin", approval.RoleAuditor))
		m.Refused(approval.InvalidArgument, "role")(change(boss, "ana", "root"))
		m.Refused(approval.InvalidArgument, "nothing")(change(boss, "ana", ""))
		m.must(change(boss, "ＡＮＡ", "Reviewer", "client/1"))
		m.Equal("true", strings.Count(m.adminRecord(), "\n") == strings.Count(before, "\n"))
	})
}

func TestWithdrawnSignatureCannotBePresentedAgain(t *testing.T) {
	withTeam(t, func(m *team) {
		cho, item := passkeytest.NewReviewer(m, m.Queue, "cho"), m.ask("signed", payload.Empty)
		signed := cho.Sign(item, "").Verdict
		m.OK(cho.Session.Approve(m.ctx, signed))
		m.OK(cho.Session.WithdrawVote(m.ctx, queuetest.Yes(item)))
		m.Refused(approval.ProofRequired, "another")(cho.Session.Approve(m.ctx, signed))
		m.Equal("1", len(m.OK(cho.Approve(item)).Votes))
	})
}

func TestRemovalIsSignedAndErased(t *testing.T) {
	withTeam(t, func(m *team) {
		cho, item := passkeytest.NewReviewer(m, m.Queue, "cho"), m.ask("coded", `{"to":"kim","xylophone":"lee"}`)
		edit := approval.Edit{Verdict: queuetest.Yes(item), Remove: []string{"xylophone"}}
		prompt, err := cho.Session.PasskeyPrompt(m.ctx, edit, passkeytest.Origin)
		m.NoError(err)
		edit.Passkey = cho.Get(prompt)
		m.Equal(`{"to":"kim"}`, m.OK(cho.Session.Modify(m.ctx, edit)).Content)
		m.verify()

		m.OK(m.Reviewer().Erase(m.ctx, m.cancel(m.bot, item).Ref()))
		var file strings.Builder
		m.NoError(m.Reviewer().Export(m.ctx, audit.Request{Topic: item.Topic}, &file, nil))
		m.Equal("false", strings.Contains(file.String(), "xylophone"))
	})
}

func TestAdminIsRecoveredOnlyBesideTheStore(t *testing.T) {
	withTeam(t, func(m *team) {
		users, fresh := m.Queue.Users(), auth.NewSecret()
		enrol := func(by approval.Caller, secret string, lost bool) error {
			m.Advance(time.Minute)
			return users.EnrolTOTP(m.ctx, by, auth.Enrolment{Name: "admin", Secret: secret, First: codeAt(secret, m.Now()), Recover: lost})
		}
		m.NoError(enrol(owner(), rfcSecret, false))
		phone := m.signIn(m.link(owner(), "admin"))
		m.Refused(approval.ProofRequired, "--recover")(nil, enrol(owner(), fresh, false))
		for _, by := range []approval.Caller{m.browser(phone).Caller, m.add("boss", approval.RoleAdmin), approval.LocalUser("agent", false)} {
			m.Refused(approval.ProofRequired, "terminal")(nil, enrol(by, fresh, true))
		}
		m.Equal("true", m.signedIn(phone))

		m.NoError(enrol(owner(), fresh, true))
		m.Advance(time.Minute)
		m.Equal("false true", m.signedIn(phone), strings.Contains(m.adminRecord(), `"type":"user_reset"`))
		m.Refused(approval.ProofRequired, "wrong")(approveWith(m.TB.(*testing.T), m.Queue, codeAt(rfcSecret, m.Now())))
		m.OK(approveWith(m.TB.(*testing.T), m.Queue, codeAt(fresh, m.Now())))
	})
}

func TestWaiterAndCancellerNeverBothMissEachOther(t *testing.T) {
	withTeam(t, func(m *team) {
		for range 10 {
			item := m.yes(m.ana, m.ask("mail", payload.Empty))
			m.Equal("1", queuetest.Race(2, func(i int) bool {
				if i == 0 {
					waited, err := m.bot.Wait(m.ctx, approval.WaitFor(item.Ref(), 0))
					return err == nil && waited.Item.Status == approval.Cancelled
				}
				answer, err := m.ana.Cancel(m.ctx, approval.Cancellation{Ref: item.Ref()})
				return err == nil && answer.Item.Told()
			}))
		}
	})
}

func TestBackupReleasesNoQueuedItem(t *testing.T) {
	t.Parallel()
	f, want, ctx := queuetest.New(t, ""), queuetest.Expect{TB: t}, t.Context()
	item := want.OK(f.Agent("a").Enqueue(ctx, queuetest.Request(payload.Empty)))
	want.OK(f.Reviewer().Approve(ctx, queuetest.Yes(item)))
	restored := f.Settings
	restored.DB = filepath.Join(t.TempDir(), "saved.db")
	_, err := f.Reviewer().Backup(ctx, restored.DB, nil)
	want.NoError(err)
	want.OK(f.Agent("a").Claim(ctx, item.Ref()))
	want.Refused(approval.Conflict, "paused")(queuetest.On(t, restored, "").Agent("a").Claim(ctx, item.Ref()))
}
