package queue_test

import (
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey/passkeytest"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
)

func TestVoteEndsWithItsVoter(t *testing.T) {
	withTeam(t, func(m *team) {
		for name, withdraw := range map[string]func(string){"removed": m.remove, "reset": m.reset} {
			voter := m.Queue.As(m.add(name, approval.RoleReviewer))
			decided, listed := m.yes(voter, m.ask("wire", payload.Empty)), m.yes(voter, m.ask("wire", payload.Empty))
			others := m.yes(m.ana, m.ask("wire", payload.Empty))
			withdraw(name)
			m.Equal("pending", m.yes(m.ben, decided).Status)
			m.Refused(approval.Conflict)(m.bot.Claim(m.ctx, decided.Ref()))
			m.Equal("0 1", len(m.listed(listed).Votes), len(m.listed(others).Votes))
			m.Story(m.bot, decided, "queued voted vote_withdrawn voted")
			m.Equal("approved", m.yes(m.ana, decided).Status)
			m.OK(m.bot.Claim(m.ctx, decided.Ref()))
		}
	})
}

func TestNamesakeHasNotVoted(t *testing.T) {
	withTeam(t, func(m *team) {
		// The topic's time stays ahead, so by the clock her vote comes after her removal.
		m.Advance(time.Hour)
		item := m.yes(m.ana, m.ask("wire", payload.Empty))
		m.Advance(-time.Hour)
		m.remove("ana")
		namesake := m.Queue.As(m.add("ana", approval.RoleReviewer))
		m.Story(m.bot, item, "queued voted vote_withdrawn")
		m.Equal("pending", m.yes(namesake, item).Status)
		m.Equal("approved", m.yes(m.ben, item).Status)
		m.OK(m.bot.Claim(m.ctx, item.Ref()))
	})
}

func TestApprovalEndsWithItsApprover(t *testing.T) {
	withTeam(t, func(m *team) {
		claimed, awaited := m.yes(m.ana, m.ask("mail", payload.Empty)), m.yes(m.ana, m.ask("mail", payload.Empty))
		joint := m.yes(m.ben, m.yes(m.ana, m.ask("wire", payload.Empty)))
		call, bens := m.yes(m.ana, m.refund(1)), m.yes(m.ben, m.refund(2))
		m.remove("ana")
		m.Refused(approval.Conflict, "user:ana, who approved it, was removed")(m.bot.Claim(m.ctx, claimed.Ref()))
		m.Refused(approval.Conflict, "stale")(m.bot.Claim(m.ctx, joint.Ref()))
		// A script may have carried it out long ago, so no list calls it stale unasked.
		m.Equal("true stale", m.listed(awaited).Outcome == "", m.wait(m.bot, awaited).Outcome)
		m.Equal("stale false true", m.listed(call).Outcome, m.runs(call), m.runs(bens))
	})
}

func TestAdmittedRequestEndsWithItsCredential(t *testing.T) {
	withTeam(t, func(m *team) {
		item, approved := m.ask("mail", payload.Empty), m.yes(m.ben, m.ask("mail", payload.Empty))
		phone := m.Queue.As(m.browser(m.signIn(m.link(owner(), "ben"))).Caller)
		boss := m.Queue.Users().As(m.add("boss", approval.RoleAdmin))
		m.remove("ana")
		m.reset("ben")
		m.remove("boss")
		m.must(m.accounts().RotateToken(m.ctx, named("bot")))

		refused := m.Refused(approval.Unauthenticated)
		refused(m.ana.Approve(m.ctx, queuetest.Yes(item)))
		refused(phone.Approve(m.ctx, queuetest.Yes(item)))
		refused(m.bot.Claim(m.ctx, approved.Ref()))
		refused(m.bot.Hold(m.ctx, queuetest.Refund(payload.Empty)))
		refused(boss.IssueLink(m.ctx, auth.LinkRequest{Name: "ben"}))
		refused(boss.AddUser(m.ctx, auth.NewUser{TokenRequest: named("heir"), Role: approval.RoleAdmin, Topics: []string{"*"}}))
		m.Story(m.ben, item, "queued")
		m.Equal("approved", m.yes(m.ben, item).Status)
	})
}

func TestVoteEndsWithItsCodes(t *testing.T) {
	withTeam(t, func(m *team) {
		enrol := func(secret string) {
			m.NoError(m.Queue.Users().EnrolTOTP(m.ctx, owner(), auth.Enrolment{Name: "ana", Secret: secret, First: codeAt(secret, m.Now())}))
			m.Advance(time.Minute)
		}
		enrol(rfcSecret)
		coded, plain := m.ask("coded", payload.Empty), m.yes(m.ana, m.ask("wire", payload.Empty))
		verdict := queuetest.Yes(coded)
		verdict.Code = codeAt(rfcSecret, m.Now())
		m.Equal("1", len(m.OK(m.ana.Approve(m.ctx, verdict)).Votes))
		enrol(auth.NewSecret())
		m.Equal("0 1", len(m.listed(coded).Votes), len(m.listed(plain).Votes))
	})
}

func TestVoteAndSignInEndWithTheirPasskey(t *testing.T) {
	withTeam(t, func(m *team) {
		users, cho := m.Queue.Users(), passkeytest.NewReviewer(m, m.Queue, "cho")
		lost, kept := cho.Authenticator, passkeytest.New(m)
		confirmation := func(with *passkeytest.Authenticator) auth.Confirmation {
			prompt, err := users.AccountPrompt(m.ctx, cho.Caller, passkeytest.Origin)
			m.NoError(err)
			return auth.Confirmation{Passkey: with.Get(prompt)}
		}
		use := func(key *passkeytest.Authenticator) (voted approval.Item, cookie string) {
			cho.Authenticator = key
			prompt, err := users.SignInPrompt(m.ctx, passkeytest.Origin)
			m.NoError(err)
			cookie, err = users.SignInWithPasskey(m.ctx, key.Get(prompt), "a phone")
			m.NoError(err)
			return m.OK(cho.Approve(m.ask("signed", payload.Empty))), cookie
		}
		prompt, err := users.AccountPrompt(m.ctx, cho.Caller, passkeytest.Origin)
		m.NoError(err)
		m.NoError(users.AddPasskey(m.ctx, cho.Caller, kept.Create(prompt), "a laptop", confirmation(lost)))
		byLost, lostPhone := use(lost)
		_, asking := use(lost)
		byKept, laptop := use(kept)

		here := m.browser(asking)
		m.NoError(users.RemovePasskey(m.ctx, here.Caller, here.Factors.Passkeys[0].ID, confirmation(kept)))
		m.Equal("0 1", len(m.listed(byLost).Votes), len(m.listed(byKept).Votes))
		m.Equal("false true true", m.signedIn(lostPhone), m.signedIn(asking), m.signedIn(laptop))
	})
}

func TestLinkEndsWithItsMaker(t *testing.T) {
	withTeam(t, func(m *team) {
		rotate := func(name string) { m.must(m.accounts().RotateToken(m.ctx, named(name))) }
		for name, withdraw := range map[string]func(string){"removed": m.remove, "reset": m.reset, "rotated": rotate} {
			maker := m.add(name, approval.RoleAdmin)
			made, others := m.link(maker, "ana"), m.link(owner(), "ana")
			withdraw(name)
			m.Equal(name+" true false", name, m.signIn(made) == "", m.signIn(others) == "")
		}
	})
}

func TestOwnLinkEndsWithTheSignInThatMadeIt(t *testing.T) {
	withTeam(t, func(m *team) {
		m.add("boss", approval.RoleAdmin)
		phone := m.browser(m.signIn(m.link(owner(), "boss")))
		renewal, invitation := m.link(phone.Caller, "boss"), m.link(phone.Caller, "ana")
		m.NoError(m.Queue.Users().SignOut(m.ctx, owner(), "boss", phone.ID))
		m.Equal("true false", m.signIn(renewal) == "", m.signIn(invitation) == "")
	})
}

func TestResetWithoutFactorsSignsOutOnTheRecord(t *testing.T) {
	withTeam(t, func(m *team) {
		phone, unused, bens := m.signIn(m.link(owner(), "ana")), m.link(owner(), "ana"), m.signIn(m.link(owner(), "ben"))
		m.grant(m.ana, m.refund(1), 5)
		m.Refused(approval.Forbidden, "agent")(m.Queue.Users().ResetFactors(m.ctx, owner(), "bot", auth.Confirmation{}))
		m.reset("ana")
		m.Equal("false true true", m.signedIn(phone), m.signIn(unused) == "", m.signedIn(bens))
		m.Equal("pending 0", m.refund(2).Status, m.grants())
		m.Equal("1", strings.Count(m.adminRecord(), `"type":"user_reset"`))
	})
}

func TestRotationKeepsVotesAndGrants(t *testing.T) {
	withTeam(t, func(m *team) {
		item := m.yes(m.ana, m.ask("wire", payload.Empty))
		m.grant(m.ana, m.refund(1), 5)
		m.must(m.accounts().RotateToken(m.ctx, named("ana")))
		m.Equal("approved true", m.yes(m.ben, item).Status, m.runs(m.refund(2)))
	})
}

func TestHeldCallEndsWithItsRequester(t *testing.T) {
	withTeam(t, func(m *team) {
		approved, queued := m.grant(m.ana, m.refund(1), 5).Item, m.ask("mail", payload.Empty)
		pending := m.OK(m.bot.Hold(m.ctx, queuetest.Refund(`{"all":true}`)))
		m.remove("bot")
		m.bot = m.Queue.As(m.add("bot", approval.RoleAgent))
		m.Equal("false pending", m.runs(approved), m.refund(2).Status)
		m.Equal("cancelled pending 0", m.yes(m.ana, pending).Status, m.listed(queued).Status, m.grants())
		m.Story(m.ana, approved, "queued approved granted stale revoked")
		m.Equal("true", m.runs(m.yes(m.ana, m.refund(2))))
	})
}

func TestCancelEndsTheGrantThatCameWithIt(t *testing.T) {
	withTeam(t, func(m *team) {
		given := m.grant(m.ana, m.refund(1), 5).Item
		covered := m.refund(2)
		m.cancel(m.ana, given)
		m.Equal("pending pending 0", m.refund(1).Status, m.refund(3).Status, m.grants())
		m.Equal("stale false", m.listed(covered).Outcome, m.runs(covered))
		m.Story(m.bot, given, "queued approved granted cancelled revoked")
	})
}

func TestCancelledUseIsNotCoveredAgain(t *testing.T) {
	withTeam(t, func(m *team) {
		m.grant(m.ana, m.refund(1), 20)
		for range 2 {
			m.cancel(m.ben, m.refund(2))
			m.Equal("pending pending", m.refund(2).Status, m.refund(2).Status)
		}
		// The grant goes on for other calls, and for one that only its agent withdrew.
		m.cancel(m.bot, m.refund(3))
		m.Equal("true", m.runs(m.refund(3)))
	})
}

func TestUseEndsWithItsGrant(t *testing.T) {
	withTeam(t, func(m *team) {
		revoked := m.grant(m.ana, m.refund(1), 5).Item
		covered := m.refund(2)
		m.must(m.ana.Revoke(m.ctx, revoked.Ref()))
		m.Equal("stale true", m.listed(covered).Outcome, m.runs(revoked))

		erased := m.grant(m.ana, m.refund(3), 5).Item
		covered = m.refund(4)
		m.Equal("true", m.runs(erased))
		m.OK(m.bot.Finish(m.ctx, approval.Report{Ref: erased.Ref(), Outcome: approval.Succeeded}))
		m.OK(m.Reviewer().Erase(m.ctx, erased.Ref()))
		m.Equal("stale", m.listed(covered).Outcome)
	})
}

func TestUseEndsWithItsGrantsTime(t *testing.T) {
	withTeam(t, func(m *team) {
		m.grant(m.ana, m.refund(1), 5)
		m.Advance(59 * time.Minute)
		prompt, late := m.refund(2), m.refund(3)
		m.Equal("true", m.runs(prompt))
		m.Advance(2 * time.Minute)
		m.Equal("approved false", late.Status, m.runs(late))
	})
}

func TestGrantReleasesTheCallsThatWait(t *testing.T) {
	withTeam(t, func(m *team) {
		first, denied, second, third, fourth := m.refund(1), m.refund(9), m.refund(2), m.refund(3), m.refund(4)
		unlike := m.OK(m.bot.Hold(m.ctx, queuetest.Refund(`{"order":5,"all":true}`)))
		m.Configure("rules: [{when: args.order == 9, effect: deny}]")
		woken := make(chan approval.Status, 1)
		go func() {
			waited, _ := m.bot.Wait(m.ctx, approval.WaitFor(third.Ref(), time.Hour))
			woken <- waited.Item.Status
		}()
		m.Equal("2", m.grant(m.ana, second, 2).Grant.Used)
		m.Equal("approved true true true", <-woken, m.runs(first), m.runs(second), m.runs(third))
		m.Equal("pending pending pending", m.listed(denied).Status, m.listed(fourth).Status, m.listed(unlike).Status)
	})
}

func TestResumeLetsGrantsCoverWhatWaited(t *testing.T) {
	withTeam(t, func(m *team) {
		m.grant(m.ana, m.refund(1), 5)
		m.must(m.Reviewer().Pause(m.ctx, approval.PauseState{Paused: true}))
		waiting := m.refund(2)
		m.must(m.Reviewer().Pause(m.ctx, approval.PauseState{}))
		m.Equal("pending true", waiting.Status, m.runs(waiting))
	})
}

func TestSecondHookIsCheckedLikeTheFirst(t *testing.T) {
	withTeam(t, func(m *team) {
		request := approval.HoldRequest{
			Topic: queuetest.Topic, Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Shell: true},
			Args: `{"command":"git push --force"}`, CallID: "call_0",
		}
		item := m.yes(m.ana, m.OK(m.bot.Hold(m.ctx, request)))
		release := approval.Release{Ref: item.Ref(), Call: request.Call, CallID: request.CallID}
		released := func() bool { return m.Answer(m.bot.Release(m.ctx, release)).Released }
		m.Equal("true true", released(), released())

		m.must(m.Reviewer().Pause(m.ctx, approval.PauseState{Paused: true}))
		m.Refused(approval.Conflict, "paused")(m.bot.Release(m.ctx, release))
		m.must(m.Reviewer().Pause(m.ctx, approval.PauseState{}))
		m.remove("ana")
		m.Refused(approval.Conflict, "was removed")(m.bot.Release(m.ctx, release))
	})
}

func TestCallIDIsNotGoodForLong(t *testing.T) {
	withTeam(t, func(m *team) {
		request := queuetest.Refund(payload.Empty)
		request.Call.Via, request.CallID = approval.ViaHook, "call_0"
		item := m.yes(m.ana, m.OK(m.bot.Hold(m.ctx, request)))
		release := approval.Release{Ref: item.Ref(), Call: request.Call, CallID: request.CallID}
		m.Equal("true", m.Answer(m.bot.Release(m.ctx, release)).Released)
		m.Advance(20 * time.Second)
		m.Equal("false pending", m.Answer(m.bot.Release(m.ctx, release)).Released, m.OK(m.bot.Hold(m.ctx, request)).Status)
	})
}
