package approval

import (
	"fmt"
	"slices"
	"time"
)

// Apply advances the item by one event. It is the only home of the item's
// transitions: the queue writes through it and an audit replays through it. It
// fails if the event cannot follow the item's state or names another digest,
// and the item must then be discarded.
func (i *Item) Apply(e Event) error {
	facts, err := e.ReadFacts()
	if err != nil {
		return fmt.Errorf("facts of %s event: %w", e.Type, err)
	}
	if !i.accepts(e.Type) {
		return fmt.Errorf("%s event cannot follow status %q with outcome %q", e.Type, i.Status, i.Outcome)
	}
	if facts.Bar != nil {
		i.Bar = i.Stricter(*facts.Bar)
	}
	if facts.Rule != "" {
		i.Rule = facts.Rule
	}
	if !facts.ToldAt.IsZero() {
		i.ToldAt = facts.ToldAt
	}
	switch e.Type {
	case EventQueued:
		err = i.open(e, facts.Terms)
	case EventVoted, EventEdited:
		i.vote(e, facts)
	case EventVoteWithdrawn:
		err = i.withdrawVote(e, facts.Voter)
	case EventApproved, EventModified:
		i.Grant = facts.Grant
		i.vote(e, facts)
		err = i.approve(e)
	case EventRejected, EventDenied:
		i.decide(Rejected, e)
	case EventExpired:
		i.decide(Expired, e)
	case EventCancelled:
		i.decide(Cancelled, e)
	case EventClaimed:
		i.Outcome, i.ClaimedBy, i.CallID = Running, e.Actor, facts.CallID
	case EventSucceeded, EventFailed, EventUnknown, EventStale, EventLapsed:
		i.Outcome, i.Result, i.LeaseUntil = Outcome(e.Type), e.Result, time.Time{}
	case EventErased:
		i.ErasedAt = e.At
		i.dropText()
	}
	if i.textless && (e.Type == EventQueued || e.isEdit()) {
		i.Digest = facts.Digest
	}
	if err == nil && facts.Digest != "" && facts.Digest != i.Digest {
		return fmt.Errorf("%s event is bound to other content than the item's", e.Type)
	}
	return err
}

// accepts is the item's state diagram.
func (i *Item) accepts(next EventType) bool {
	switch next {
	case EventQueued:
		return i.Status == ""
	case EventVoted, EventEdited, EventVoteWithdrawn, EventApproved, EventModified, EventRejected, EventDenied, EventExpired, EventRefused:
		return i.Status == Pending
	case EventCancelled:
		return i.Status == Pending || i.Unclaimed()
	case EventClaimed, EventStale, EventLapsed:
		return i.Unclaimed()
	case EventGranted, EventRevoked:
		return i.Call != nil && i.Status != Pending && !i.Erased()
	case EventErased:
		return i.Erasable()
	case EventUnknown:
		return i.Outcome == Running
	case EventSucceeded, EventFailed:
		return i.Outcome == Running || i.Outcome == Unknown
	}
	return false
}

func (i *Item) open(e Event, terms *Terms) error {
	if terms == nil {
		return fmt.Errorf("%s event has no terms", e.Type)
	}
	i.ID, i.Topic, i.Seq, i.CreatedAt, i.RequestedBy, i.Status = e.ItemID, e.Topic, e.Seq, e.At, e.Actor, Pending
	i.Kind, i.Call, i.Origin, i.Ranking = terms.Kind, terms.Call, terms.Origin, terms.Ranking
	i.Deadline, i.ExpiresAt, i.Escalation = terms.Deadline, terms.ExpiresAt, terms.Escalation
	i.RunWithin = time.Duration(terms.RunWithinSeconds * float64(time.Second))
	i.Priority = i.PriorityAt(e.At)
	i.Digest = i.DigestOf(i.Content)
	if terms.BasisDigest != i.BasisDigest() && !i.textless {
		return fmt.Errorf("%s event is bound to another basis than the item's", e.Type)
	}
	return i.ShowBasis()
}

func (i *Item) vote(e Event, facts Facts) {
	if e.isEdit() {
		edit := e.Edit()
		if !i.WasModified {
			i.WasModified, i.OriginalContent = true, i.Content
		}
		i.Content, i.Inspection = edit.Applied(i.Content), nil
		i.Digest = i.DigestOf(i.Content)
		_ = i.ShowBasis() // it was read when the item was queued
	}
	i.Votes = i.VotesWith(Vote{By: e.Actor, Proof: e.Proof, At: e.At, AdminSeq: facts.AdminSeq, Groups: facts.Groups}, e.isEdit())
}

// VoteOf returns the vote of the person behind an actor, whether or not it counts toward the bar.
func (i *Item) VoteOf(by Actor) (vote Vote, found bool) {
	at := slices.IndexFunc(i.Votes, func(vote Vote) bool { return vote.By.Person() == by.Person() })
	if at < 0 {
		return Vote{}, false
	}
	return i.Votes[at], true
}

func (i *Item) withdrawVote(e Event, voter Actor) error {
	standing := slices.DeleteFunc(slices.Clone(i.Votes), func(vote Vote) bool { return vote.By == voter })
	switch {
	case len(standing) == len(i.Votes):
		return fmt.Errorf("%s event names nobody who has voted", e.Type)
	case e.Actor != System && e.Actor.Person() != voter.Person():
		return fmt.Errorf("%s event is not the voter's own", e.Type)
	}
	i.Votes = standing
	return nil
}

// VotesWith returns the votes once vote is cast. It takes the place of that
// person's earlier vote, and an edit voids everyone's.
func (i *Item) VotesWith(vote Vote, edit bool) []Vote {
	standing := slices.DeleteFunc(slices.Clone(i.Votes), func(earlier Vote) bool {
		return edit || earlier.By.Person() == vote.By.Person()
	})
	return append(standing, vote)
}

func (i *Item) approve(e Event) error {
	if !i.MetBy(i.Votes) {
		return fmt.Errorf("%s event does not meet the item's bar", e.Type)
	}
	if i.WasModified {
		i.decide(Modified, e)
	} else {
		i.decide(Approved, e)
	}
	if i.Call != nil {
		i.RunBy = e.At.Add(i.RunWithin).Truncate(time.Microsecond)
	}
	return nil
}

func (i *Item) decide(status Status, e Event) {
	if i.Status == Pending {
		i.Priority = i.PriorityAt(e.At)
	}
	i.Status, i.DecidedAt, i.DecidedBy, i.Proof, i.ReviewerNote = status, e.At, e.Actor, e.Proof, e.Note
	if e.Actor == System {
		i.DecidedBy = ""
	}
	if status == Expired {
		i.DecidedAt = i.ExpiresAt
	}
}

// clock returns the event that time alone will bring, and when. The time is
// zero if no clock is running.
func (i *Item) clock() (EventType, time.Time) {
	switch {
	case i.Status == Pending:
		return EventExpired, i.ExpiresAt
	case i.Unclaimed():
		return EventLapsed, i.RunBy
	case i.Outcome == Running:
		return EventUnknown, i.LeaseUntil
	}
	return "", time.Time{}
}

// Overdue returns the event that the item's clock calls for at now, if any.
func (i *Item) Overdue(now time.Time) (Event, bool) {
	next, at := i.clock()
	return Event{Type: next, Actor: System}, !at.IsZero() && !now.Before(at)
}

// DueAt returns when time alone next changes the item, by a clock or by a rise
// in priority. It is zero if that never happens.
func (i *Item) DueAt() time.Time {
	_, due := i.clock()
	if rise := i.nextRise(); !rise.IsZero() && (due.IsZero() || rise.Before(due)) {
		return rise
	}
	return due
}
