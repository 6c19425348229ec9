package chat

import (
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/chat/chattest"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
)

func TestATapDecidesAndEveryCopyFollows(t *testing.T) {
	onServicesAndEngines(t, "", func(b *bed) {
		item := b.ask(`{"to":"kim@example.com","lines":[{"amount":12.50}]}`)
		first := b.card(ana, item)
		b.has(first.Text, "Approval needed", "Charge the client", "to: kim@example.com", "lines[0].amount: 12.50", "bot (agent)")
		b.Equal(everyButton+" 0", first.Labels(), len(b.copies(cho, item)))

		b.has(b.tap(stranger, first, "Approve"), "not linked")
		b.has(b.tap(cho, first, "Approve"), "no such item")
		b.has(b.tap(ana, first, "Approve"), "Approved: "+string(item.ID))
		b.has(b.tap(ana, first, "Approve"), "already been settled (Approved by ana)")
		b.has(b.tap(ben, b.card(ben, item), "Reject"), "nothing was changed")
		verdict := b.Story(b.Reviewer(), item, "queued approved").Events[1]
		facts, _ := verdict.ReadFacts()
		b.Equal("user:ana reviewer "+b.bot.identity.Service, verdict.Actor, verdict.Proof, facts.Service)

		b.start(b.Reopen())
		b.settle()
		b.has(b.card(ben, item).Text, "Approved by ana", "to: kim@example.com")
		b.Equal("0 0", len(b.card(ana, item).Buttons), len(b.card(ben, item).Buttons))
		b.OK(b.Agent("bot").Claim(b.Context(), item.Ref()))
		b.OK(b.Agent("bot").Report(b.Context(), approval.Report{Ref: item.Ref(), Outcome: approval.Failed}))
		b.settle()
		b.has(b.card(ana, item).Text, "Approved by ana", "It was tried, and it failed")
		b.has(b.tap(ana, first, "Reject"), "already been settled")

		noted := b.ask(`{"amount":5}`)
		b.has(b.tap(ben, b.card(ben, noted), "Reject with a note"), "Why do you reject "+string(noted.ID))
		b.Equal("pending", b.now(noted).Status)
		b.start(b.Queue)
		b.has(b.answer(ben, "Wrong client, @here"), "Rejected")
		b.Equal("rejected Wrong client, @here", b.now(noted).Status, b.now(noted).ReviewerNote)
		b.settle()
		b.has(b.card(ana, noted).Text, "Rejected by ben", "Wrong client")
		b.lacks(b.card(ana, noted).Parsed, "@here")
	})
}

func TestATapIsBoundToWhatWasShown(t *testing.T) {
	onServices(t, "{effect: ask, approvals: 2, expires: 1h}", func(b *bed) {
		item, long := b.ask(`{"amount":5}`), b.ask(payload.Object(`{"body":"`+strings.Repeat("😀", 2000)+`"}`))
		shown, cut := b.card(ana, item), b.card(ana, long)
		b.has(cut.Text, "too long to show here")
		b.lacks(cut.Text, "😀")
		b.Equal(noApprove, cut.Labels())
		forged := strings.Replace(cut.Data("Reject"), "reject", "approve", 1)
		for _, data := range []string{"nonsense", forged, shown.Data("Approve")} {
			b.has(b.service.Tap(ana, cut, data), "does not offer this")
		}
		b.has(b.service.Tap(ana, shown, forged), "does not offer this")
		b.has(b.service.Tap(ana, chattest.Message{Chat: shown.Chat, ID: "77777"}, shown.Data("Approve")), "does not offer this")

		edited := b.OK(b.Reviewer().Modify(b.Context(), approval.Edit{Verdict: queuetest.Yes(item), Patch: `{"amount":500}`}))
		b.has(b.tap(ana, shown, "Approve"), "not for the item as it is now")
		b.has(b.service.Tap(ana, shown, view{}.button(approve, &edited).Data), "does not offer this")
		b.Story(b.Reviewer(), item, "queued edited")
		b.settle()
		copies := b.copies(ana, item)
		b.Equal("2 0", len(copies), len(copies[0].Buttons))
		b.has(copies[0].Text, "has edited")
		b.has(copies[1].Text, "amount: 500", "1 of 2 approvals")
		b.has(b.tap(ana, copies[1], "Approve"), "Approved")
		b.Equal(`modified {"amount":500}`, b.now(item).Status, b.now(item).Content)

		b.Advance(time.Hour)
		b.has(b.tap(ana, cut, "Reject"), "already been settled (Expired)")
		b.settle()
		b.has(b.card(ben, long).Text, "Expired")
		b.Equal("0", len(b.card(ben, long).Buttons))
		b.Story(b.Reviewer(), long, "queued expired")
	})
}

func TestACodeIsAskedForAndAPasskeyLeadsToTheInbox(t *testing.T) {
	const secret = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
	onServices(t, "", func(b *bed) {
		const admin = 4
		b.NoError(b.Queue.Users().Adopt(b.Context(), approval.LocalUser("owner", true), secret, false))
		b.say(admin, b.code("admin"))
		item := b.ask(`{"amount":5}`)
		b.configure("{effect: ask, proof: totp}", "content: true")
		for range 2 { // the first tap finds that the bar has risen
			b.has(b.tap(admin, b.card(admin, item), "Approve"), "enter your 6-digit code")
		}
		code, err := totp.GenerateCode(secret, b.Now())
		b.NoError(err)
		b.lacks(b.answer(admin, "12345"), "Approved")
		b.Equal("pending", b.now(item).Status)
		b.has(b.answer(admin, code), "Approved")
		b.Equal("user:admin totp", b.now(item).DecidedBy, b.now(item).Proof)

		b.configure("{effect: ask, proof: passkey}", "content: true")
		guarded := b.card(ana, b.ask(`{"amount":6}`))
		b.has(guarded.Text, "takes a passkey", inbox+"/items/")
		b.Equal(noApprove, guarded.Labels())
	})
}

func TestApproveAndSimilarGivesTheOfferedGrant(t *testing.T) {
	b := onSQLite(t, newTelegram, "{command: ./report, effect: ask}")
	hold := func(command string) approval.Item {
		return b.OK(b.Agent("bot").Hold(b.Context(), approval.HoldRequest{
			Topic: queuetest.Topic, Call: approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash", Shell: true, Folder: "/shop"},
			Args:  payload.Build(payload.Member{Key: "command", Value: payload.String(command)}),
			Basis: approval.Basis{Effects: []approval.Impact{{Type: approval.ImpactRun, Text: "send a report"}}},
		}))
	}
	item := hold("./report daily")
	b.settle()
	b.has(b.card(ana, item).Text, "Would: send a report", "this same command", "/shop")
	b.has(b.tap(ana, b.card(ana, item), "Approve and similar"), "with similar calls")
	given, err := b.Reviewer().Grants(b.Context(), approval.GrantsQuery{})
	b.NoError(err)
	b.Equal("approved true user:ana", b.now(item).Status, given.Grants[0].Similar, given.Grants[0].GrantedBy)
	b.Equal("pending", hold("./report all").Status)
}

func TestAnAnswerGoesOnlyToItsQuestion(t *testing.T) {
	b := onSQLite(t, newTelegram, "")
	one, two := b.ask(`{"n":1}`), b.ask(`{"n":2}`)
	b.has(b.say(ana, "hello"), "No question is waiting")
	b.tap(ana, b.card(ana, one), "Reject with a note")
	messages := b.service.Messages("1")
	b.tap(ana, b.card(ana, two), "Reject with a note")
	b.has(b.service.(*chattest.Telegram).Reply(ana, messages[len(messages)-1].ID, "about the first"), "No question is waiting")
	b.has(b.say(ana, "/cancel"), "Nothing was changed")
	b.has(b.answer(ana, "after cancelling"), "No question is waiting")
	b.tap(ana, b.card(ana, two), "Reject with a note")
	b.Advance(questionLife)
	b.has(b.answer(ana, "late"), "No question is waiting")
	b.Equal("pending pending", b.now(one).Status, b.now(two).Status)
	b.tap(ana, b.card(ana, two), "Reject with a note")
	b.has(b.say(ana, "stop it"), "Rejected")
	b.Equal("pending stop it", b.now(one).Status, b.now(two).ReviewerNote)
}

func TestAUserWhomTheIssuerHasNotConfirmedIsLeftOut(t *testing.T) {
	b := onSQLite(t, newTelegram, "")
	b.NoError(b.Queue.Store().Write(b.Context(), approval.AdminTopic, func(tx *store.Tx) error {
		user, _, err := tx.LockUser("ana")
		b.NoError(err)
		user.Issuer, user.Subject, user.ConfirmedUntil = "https://id.example.com", "1", tx.Now().Add(time.Hour)
		return tx.SaveUser(user)
	}))
	item := b.ask(`{"n":1}`)
	b.Advance(time.Hour)
	b.has(b.tap(ana, b.card(ana, item), "Approve"), "ana")
	b.Equal("pending 0", b.now(item).Status, len(b.copies(ana, b.ask(`{"n":2}`))))
}

func TestALinkIsMadeOnceAndEndsWithItsUser(t *testing.T) {
	onServices(t, "", func(b *bed) {
		owner := approval.LocalUser("owner", true)
		code, late := b.code("ana"), b.code("ben")
		const newPhone = 5
		old := b.card(ana, b.ask(`{"n":0}`))
		b.has(b.say(newPhone, code), "Linked")
		b.has(b.say(stranger, code), "wrong, used or expired")
		b.has(b.tap(ana, old, "Approve"), "not linked")
		b.Advance(auth.LinkLife)
		b.has(b.say(stranger, late), "wrong, used or expired")

		item := b.ask(`{"amount":5}`)
		anas, bens := b.card(newPhone, item), b.card(ben, item)
		linked, err := b.Queue.Users().LinkedAccounts(b.Context())
		b.NoError(err)
		unused := b.code("ana")
		_, err = b.accounts().RemoveUser(b.Context(), auth.UserRef{Name: "ana"})
		b.NoError(err)
		// A tap that was admitted just before is refused under the item's lock.
		b.Refused(approval.Unauthenticated)(b.Queue.As(linked[len(linked)-1].Caller).Approve(b.Context(), queuetest.Yes(item)))
		_, err = b.accounts().AddUser(b.Context(), auth.NewUser{TokenRequest: auth.TokenRequest{UserRef: auth.UserRef{Name: "ana"}}, Role: approval.RoleAdmin, Topics: []string{"*"}})
		b.NoError(err)
		b.has(b.tap(newPhone, anas, "Approve"), "not linked")
		b.has(b.say(newPhone, unused), "wrong, used or expired")

		_, err = b.accounts().UpdateUser(b.Context(), auth.UserUpdate{UserRef: auth.UserRef{Name: "ben"}, Role: approval.RoleAuditor})
		b.NoError(err)
		b.lacks(b.tap(ben, bens, "Approve"), "Approved")
		b.Refused(approval.Forbidden)(b.accounts().IssueChatCode(b.Context(), auth.ChatCodeRequest{UserRef: auth.UserRef{Name: "ben"}, Service: auth.Slack}))
		_, err = b.Queue.Users().ResetFactors(b.Context(), owner, "ben", auth.Confirmation{})
		b.NoError(err)
		b.has(b.tap(ben, bens, "Approve"), "not linked")
		b.Story(b.Reviewer(), item, "queued")
		b.has(b.say(cho, "/stop"), "Unlinked")
		linked, err = b.Queue.Users().LinkedAccounts(b.Context())
		b.Equal("0 <nil>", len(linked), err)

		b.OK(b.Reviewer().Modify(b.Context(), approval.Edit{Verdict: queuetest.Yes(item), Patch: `{"amount":777}`}))
		b.settle()
		messages := b.service.Messages(bens.Chat)
		b.has(messages[len(messages)-1].Text, "no longer shown here")
		b.lacks(messages[len(messages)-1].Text, "amount")
	})
}
