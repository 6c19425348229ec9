package queue_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/audit"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/auth/passkey"
	"github.com/countersign/countersign/internal/auth/passkey/passkeytest"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

const twoPasskeys = "rules: [{kind: charge, effect: ask, proof: passkey, approvals: 2}]"

func verifyStore(t *testing.T, f *queuetest.Fixture) error {
	_, err := audit.VerifyStore(t.Context(), f.Queue.Store(), approval.AllTopics(), nil, nil)
	return err
}

func TestPasskeySignsOneVerdict(t *testing.T) {
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		s := config.In(t.TempDir())
		s.DB = newDB(t)
		f, want, ctx := queuetest.On(t, s, twoPasskeys), queuetest.Expect{TB: t}, t.Context()
		ana, ben := passkeytest.NewReviewer(t, f.Queue, "ana"), passkeytest.NewReviewer(t, f.Queue, "ben")
		item := want.OK(f.Agent("a").Enqueue(ctx, queuetest.Request(`{"amount":1}`)))
		twin := want.OK(f.Agent("a").Enqueue(ctx, queuetest.Request(`{"amount":1}`)))

		want.Refused(approval.ProofRequired, "countersign serve")(ana.Session.Approve(ctx, queuetest.Yes(twin)))
		want.NoError(f.Queue.Users().SetInboxURL(ctx, passkeytest.Origin))
		want.Refused(approval.ProofRequired, passkeytest.Origin+"/items/"+string(twin.ID))(ana.Session.Approve(ctx, queuetest.Yes(twin)))

		yes, edit := ana.Sign(item, ""), ana.Sign(item, `{"amount":2}`)
		elsewhere := queuetest.Yes(twin)
		elsewhere.Passkey = yes.Passkey
		another := want.Refused(approval.ProofRequired, "another request")
		another(ana.Session.Approve(ctx, elsewhere))
		another(ana.Session.Approve(ctx, edit.Verdict))
		another(ana.Session.Modify(ctx, approval.Edit{Verdict: yes.Verdict, Patch: `{"amount":1}`}))
		another(ana.Session.Modify(ctx, approval.Edit{Verdict: edit.Verdict, Patch: `{"amount":3}`}))
		want.Refused(approval.ProofRequired, "not enrolled for ben")(ben.Session.Approve(ctx, yes.Verdict))
		want.Refused(approval.ProofRequired, `only "chat"`)(f.Agent("ana").Approve(ctx, yes.Verdict))

		// An edit and its undoing restore the digest, but not the challenge.
		edited := want.OK(ben.Session.Modify(ctx, ben.Sign(item, `{"amount":2}`)))
		want.Refused(approval.Conflict)(ana.Session.PasskeyPrompt(ctx, yes, passkeytest.Origin))
		restored := want.OK(ben.Session.Modify(ctx, ben.Sign(edited, `{"amount":1}`)))
		want.Equal(item.Digest, restored.Digest)
		another(ana.Session.Approve(ctx, yes.Verdict))
		want.Equal("pending", want.OK(ben.Approve(item)).Status)

		// Both sign before either is counted, and another replica takes the verdict.
		first, second := ana.Sign(twin, ""), ben.Sign(twin, "")
		want.Equal("pending", want.OK(ana.Session.Approve(ctx, first.Verdict)).Status)
		done := want.OK(f.Reopen().As(ben.Caller).Approve(ctx, second.Verdict))
		want.Equal("approved passkey user:ben", done.Status, done.Proof, done.DecidedBy)

		want.Equal("modified", want.OK(ana.Approve(item)).Status)
		want.NoError(verifyStore(t, f))
		want.OK(f.Reviewer().Erase(ctx, item.Ref()))
		want.NoError(verifyStore(t, f))
	})
}

func TestPasskeyMustBeEnrolledVerifiedAndNotCopied(t *testing.T) {
	t.Parallel()
	f, want, ctx := queuetest.New(t, "rules: [{kind: charge, effect: ask, proof: totp}]"), queuetest.Expect{TB: t}, t.Context()
	ana := passkeytest.NewReviewer(t, f.Queue, "ana")
	queue := func() approval.Item { return want.OK(f.Agent("a").Enqueue(ctx, queuetest.Request(payload.Empty))) }
	ana.Counter = 7
	want.Equal("passkey", want.OK(ana.Approve(queue())).Proof)

	item, own := queue(), *ana.Authenticator
	for words, spoil := range map[string]func(){
		"copied":                  func() { ana.Counter = 7 },
		"did not verify its user": func() { ana.Flags = passkeytest.Present },
		"not enrolled":            func() { ana.UserHandle = []byte("other") },
		"signature is wrong":      func() { ana.Key = passkeytest.New(t).Key },
	} {
		spoil()
		signed := ana.Sign(item, "")
		signed.Passkey.PublicKey = ana.PublicKey()
		want.Refused(approval.ProofRequired, words)(ana.Session.Approve(ctx, signed.Verdict))
		*ana.Authenticator = own
	}
	want.Story(ana.Session, item, "queued refused refused refused refused")

	// A later user of the name inherits nothing.
	_, err := f.Queue.Users().As(approval.LocalUser("owner", true)).RemoveUser(ctx, auth.UserRef{Name: "ana"})
	want.NoError(err)
	passkeytest.NewReviewer(t, f.Queue, "ana")
	want.Refused(approval.ProofRequired, "not enrolled")(ana.Approve(item))
	want.Equal("reviewer", want.OK(ana.Session.Reject(ctx, ana.Sign(item, "").Verdict)).Proof)
	want.NoError(verifyStore(t, f))
}

// The challenge is a stored format, so it is computed here as docs/audit.md gives it.
func TestPasskeyChallengeFormat(t *testing.T) {
	t.Parallel()
	f, want := queuetest.New(t, twoPasskeys), queuetest.Expect{TB: t}
	ana := passkeytest.NewReviewer(t, f.Queue, "ana")
	item := want.OK(f.Agent("a").Enqueue(t.Context(), queuetest.Request(payload.Empty)))
	edited := want.OK(ana.Session.Modify(t.Context(), ana.Sign(item, `{"to":"a secret"}`)))
	events := want.Story(ana.Session, item, "queued edited").Events
	var framed []byte
	for _, part := range []string{"countersign/passkey/v1", "client/42", string(item.ID), events[0].Hash, "user:ana", "modify", edited.Digest} {
		framed = append(binary.BigEndian.AppendUint64(framed, uint64(len(part))), part...)
	}
	facts, err := events[1].ReadFacts()
	want.NoError(err)
	want.Equal(fmt.Sprint(sha256.Sum256(framed)), passkey.ClaimedChallenge(facts.Assertion))
	want.Equal("true false", bytes.Equal(facts.Assertion.PublicKey, ana.PublicKey()), strings.Contains(string(events[1].Facts), "secret"))
}

// Whoever can write to the store can extend its chain, but cannot sign.
func TestAuditFindsForgedPasskeyVotes(t *testing.T) {
	t.Parallel()
	for problem, forge := range map[string]func(*approval.Facts){
		"no approval with an assertion": func(facts *approval.Facts) { facts.Assertion = nil },
		"another request":               func(*approval.Facts) {},
	} {
		f, want := queuetest.New(t, twoPasskeys), queuetest.Expect{TB: t}
		ana := passkeytest.NewReviewer(t, f.Queue, "ana")
		item := want.OK(ana.Approve(want.OK(f.Agent("a").Enqueue(t.Context(), queuetest.Request(payload.Empty)))))
		facts, err := want.Story(ana.Session, item, "queued voted").Events[1].ReadFacts()
		want.NoError(err)
		want.NoError(verifyStore(t, f))
		forge(&facts)
		want.NoError(f.Queue.Store().Write(t.Context(), item.Topic, func(tx *store.Tx) error {
			return tx.Record(&item, approval.Event{Type: approval.EventApproved, Actor: "user:ben", Proof: approval.ProofPasskey}.With(facts))
		}))
		if err := verifyStore(t, f); !strings.Contains(fmt.Sprint(err), problem) {
			t.Errorf("verify = %v, want %s", err, problem)
		}
	}
}
