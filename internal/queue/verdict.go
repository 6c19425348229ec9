package queue

import (
	"context"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/warnings"
	"github.com/countersign/countersign/internal/store"
)

// Approve implements [approval.Queue].
func (s *Session) Approve(ctx context.Context, verdict approval.Verdict) (approval.Answer, error) {
	err := verdict.Check()
	return s.decide(ctx, verdict, err, func(b *ballot) error { return b.agree(nil) })
}

// Modify implements [approval.Queue].
func (s *Session) Modify(ctx context.Context, edit approval.Edit) (approval.Answer, error) {
	err := edit.Check()
	return s.decide(ctx, edit.Verdict, err, func(b *ballot) error { return b.agree(&edit) })
}

// Reject implements [approval.Queue].
func (s *Session) Reject(ctx context.Context, verdict approval.Verdict) (approval.Answer, error) {
	err := verdict.Check()
	return s.decide(ctx, verdict, err, (*ballot).reject)
}

// WithdrawVote implements [approval.Queue].
func (s *Session) WithdrawVote(ctx context.Context, verdict approval.Verdict) (approval.Answer, error) {
	err := verdict.Check()
	return s.decide(ctx, verdict, err, (*ballot).withdraw)
}

// decide does what every verdict shares. It asks only for the right to ask: an
// agent may relay a verdict, and the item's bar says whether that is enough.
func (s *Session) decide(ctx context.Context, verdict approval.Verdict, invalid error, cast func(*ballot) error) (committed approval.Answer, err error) {
	if !s.caller.Role.Has(approval.MayAsk) {
		return approval.Answer{}, s.caller.Require(approval.MayDecide)
	}
	if invalid != nil {
		return approval.Answer{}, invalid
	}
	b := &ballot{session: s, verdict: verdict}
	if verdict.Code != "" {
		if b.keys, err = s.q.users.Keys(ctx); err != nil {
			return approval.Answer{}, err
		}
	}
	defer func() { b.handover.end(&committed.Item) }()
	return s.change(ctx, verdict.Ref, func(tx *store.Tx, answer *approval.Answer) error {
		b.tx, b.item = tx, &answer.Item
		if answer.AlreadySettled = b.item.Status != approval.Pending; answer.AlreadySettled {
			return nil
		}
		if verdict.Digest != "" && verdict.Digest != b.item.Digest {
			return approval.Because(approval.ContentChanged).Refuse(approval.Conflict,
				"digest is not that of %s, whose content may have changed; look at it again", b.item.ID)
		}
		var err error
		if b.adminSeq, err = s.recheckCaller(tx); err != nil {
			return err
		}
		if b.ruling, err = s.q.judgeItem(tx, b.item); err != nil {
			return err
		}
		b.bar = b.item.Stricter(b.ruling.Bar)
		return cast(b)
	})
}

// agree casts a "yes", to the edited content if edit is not nil.
func (b *ballot) agree(edit *approval.Edit) error {
	if b.bar.Approvals > 1 && b.verdict.Digest == "" {
		return approval.Refuse(approval.InvalidArgument, "digest is required, because %d people must agree on the same content; send that of the item as it was shown", b.bar.Approvals)
	}
	event := approval.Event{Type: approval.EventVoted, Note: b.verdict.Note}
	facts := approval.Facts{Digest: b.item.Digest, Service: b.session.caller.Service}
	bar := b.bar
	if edit != nil {
		var err error
		if b.edited, err = b.judgeEdit(edit); err != nil {
			return err
		}
		event = event.WithEdit(edit)
		event.Type, facts.Digest = approval.EventEdited, b.item.DigestOf(b.edited)
		if bar = bar.Stricter(b.ruling.Bar); !bar.Equal(b.bar) {
			facts.Rule = b.ruling.Rule
		}
	}
	if b.ruling.Effect == approval.Deny {
		return b.refused(denial(b.ruling))
	}
	vote, err := b.prove(bar.Proof, func(by approval.Actor) error { return b.mayApprove(by, bar) })
	if err != nil {
		return b.refused(err)
	}
	vote.Groups = bar.NamedAmong(b.groups)
	earlier, voted := b.item.VoteOf(vote.By)
	switch enough := bar.MetBy(b.item.VotesWith(vote, edit != nil)); {
	case enough && edit != nil:
		event.Type = approval.EventModified
	case enough:
		event.Type = approval.EventApproved
	case edit == nil && voted && bar.Counts(earlier):
		return nil
	}
	if vote.By.IsUser() {
		facts.AdminSeq, facts.Groups = b.adminSeq, vote.Groups
	}
	event.Actor, event.Proof, facts.Bar, facts.Assertion = vote.By, vote.Proof, b.raised(bar), b.assertion
	if event.Type == approval.EventApproved || event.Type == approval.EventModified {
		if err := b.tellSleepers(); err != nil {
			return err
		}
	}
	return b.record(event.With(facts))
}

// record stores the verdict and, if that settles the item, what flags learn from it.
func (b *ballot) record(event approval.Event) error {
	if err := b.tx.Record(b.item, event); err != nil || b.item.Status == approval.Pending {
		return err
	}
	return warnings.Learn(b.tx, b.item)
}

// judgeEdit returns the edited content, and replaces the ruling with that on it.
func (b *ballot) judgeEdit(edit *approval.Edit) (payload.Object, error) {
	if b.item.Origin.ChangesUser {
		return "", approval.Because(approval.NotEditable).Refuse(approval.InvalidArgument,
			"%s is a change to a user, which cannot be edited; approve it, or reject it with a note", b.item.ID)
	}
	if call := b.item.Call; len(edit.Remove) > 0 && call != nil && call.Via == approval.ViaHook {
		return "", approval.Because(approval.CannotRemove).Refuse(approval.InvalidArgument,
			"a hook holds %s, and a host may put a removed argument back; give it another value, or reject the call with a note", b.item.ID)
	}
	subject := b.item.Subject()
	var err error
	if subject.Args, err = edit.Patched(b.item.Content); err != nil {
		return "", err
	}
	if err := checkEdit(b.item, subject.Args); err != nil {
		return "", err
	}
	if subject.Call != nil {
		basis, _ := b.item.ReadBasis() // checking the schema has read it
		subject.Inspection = effects.Reported(subject.Call, subject.Args, approval.Basis{Project: basis.Project, Home: basis.Home})
	}
	b.ruling, err = b.session.q.judge(b.tx, subject)
	return subject.Args, err
}

func (b *ballot) mayApprove(by approval.Actor, bar approval.Bar) error {
	// An agent keeps its name when it is given a person's role.
	asked := by == b.item.RequestedBy || b.item.Origin.Authenticated && by.Name() == b.item.RequestedBy.Name()
	switch {
	case by.IsUser() && asked:
		return approval.Because(approval.OwnRequest).Refuse(approval.Forbidden,
			"%s asked for %s and so cannot approve it; another reviewer must", by, b.item.ID)
	case bar.Excludes(by):
		return approval.Because(approval.OwnAgent).Refuse(approval.Forbidden,
			"%s owns the agent that asked for %s, and its rule has not_owner; another reviewer must approve it", by, b.item.ID)
	case !bar.Admits(by, b.groups...) && bar.Reviewers == nil:
		return approval.Refuse(approval.Forbidden,
			"the rule of %s has not_owner, and a verdict without a name could be the owner's; a reviewer must approve it, signed in or with their own code", b.item.ID)
	case !bar.Admits(by, b.groups...):
		return approval.Because(approval.NotNamed, bar.Who()).Refuse(approval.Forbidden,
			"only %q may approve %s, each signed in or with their own code", bar.Who(), b.item.ID)
	case !by.IsUser() && b.session.caller.Authenticated && bar.Approvals > 1:
		return approval.Refuse(approval.Forbidden, "%s needs %d people, and an agent's word counts as none of them", b.item.ID, bar.Approvals)
	}
	return b.maySpeak(by)
}

// maySpeak keeps an agent's token from deciding for others. Without a person's
// code it relays only a verdict on its own request, where policy accepts that.
func (b *ballot) maySpeak(by approval.Actor) error {
	if !by.IsUser() && b.session.caller.Authenticated && !b.session.requested(b.item) {
		return approval.Refuse(approval.Forbidden, "%s was asked for by %s, and an agent's token decides nothing for others; a reviewer must", b.item.ID, b.item.RequestedBy)
	}
	return nil
}

// reject lets any reviewer of the topic say no, whoever the bar names.
func (b *ballot) reject() error {
	vote, err := b.prove(b.bar.ToReject(), b.maySpeak)
	if err != nil {
		return b.refused(err)
	}
	event := approval.Event{Type: approval.EventRejected, Actor: vote.By, Proof: vote.Proof, Note: b.verdict.Note}
	return b.record(event.With(approval.Facts{Digest: b.item.Digest, Service: b.session.caller.Service}))
}

// withdraw takes back a vote. Like a "no", that needs no second factor.
func (b *ballot) withdraw() error {
	speaker, err := b.prove(b.bar.ToReject(), func(by approval.Actor) error {
		if !by.IsUser() && b.session.caller.Authenticated {
			return approval.Refuse(approval.Forbidden, "an agent's token has no vote to withdraw; the reviewer must do that")
		}
		return nil
	})
	if err != nil {
		return b.refused(err)
	}
	vote, found := b.item.VoteOf(speaker.By)
	if !found {
		return approval.Because(approval.NoVote).Refuse(approval.Conflict,
			"%s has no vote of %s to withdraw; see whose votes it has", b.item.ID, speaker.By)
	}
	event := approval.Event{Type: approval.EventVoteWithdrawn, Actor: speaker.By, Proof: speaker.Proof, Note: b.verdict.Note}
	return b.record(event.With(approval.Facts{Voter: vote.By}))
}

// Cancel implements [approval.Queue].
func (s *Session) Cancel(ctx context.Context, request approval.Cancellation) (approval.Answer, error) {
	if err := s.permit(approval.MayAsk, request.Check()); err != nil {
		return approval.Answer{}, err
	}
	by, proof := s.speaker(request.InHost)
	reviewer := s.caller.Role.Has(approval.MayDecide)
	return s.change(ctx, request.Ref, func(tx *store.Tx, answer *approval.Answer) error {
		item := &answer.Item
		switch {
		case !reviewer && !request.InHost && request.Topic == "" && item.Call == nil:
			return approval.Refuse(approval.NotFound, "there is no held call %s; check the token, and give the topic to cancel a queued item", item.ID)
		case !reviewer && s.caller.Authenticated && !s.requested(item):
			return approval.Refuse(approval.Forbidden, "%s was asked for by %s, and an agent cancels only its own", item.ID, item.RequestedBy)
		case item.Status != approval.Pending && !item.Unclaimed():
			answer.AlreadySettled = true
			return nil
		}
		// An application's call keeps its key, so that it learns of the cancellation.
		if item.Call != nil && item.Call.Via != approval.ViaApp && (reviewer || request.InHost) {
			if err := markTakenBack(tx, item); err != nil {
				return err
			}
		}
		event := approval.Event{Type: approval.EventCancelled, Actor: by, Proof: proof, Note: request.Note}
		if err := tx.Record(item, noteIfTold(item, event)); err != nil {
			return err
		}
		grant, given, err := tx.Grant(item.Topic, item.ID)
		if !given || !grant.RevokedAt.IsZero() {
			return err
		}
		return revoke(tx, item, &grant, by, proof)
	})
}

// requested reports whether the caller asked for the item. A name that a local
// client reports for itself never passes for an identity with a token.
func (s *Session) requested(item *approval.Item) bool {
	return item.RequestedBy == s.caller.Actor && item.Origin.Authenticated == s.caller.Authenticated
}
