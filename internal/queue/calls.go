package queue

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/grants"
	"github.com/countersign/countersign/internal/store"
)

const (
	// resultKept is how long a repeat collects a result that was never delivered.
	resultKept = 24 * time.Hour
	// secondHookWithin is how far apart the hooks that a host runs for one call may
	// come. After it, the same call id is taken for another call.
	secondHookWithin = 15 * time.Second
)

// Hold implements [approval.Calls].
func (s *Session) Hold(ctx context.Context, request approval.HoldRequest) (approval.Answer, error) {
	if err := s.permit(approval.MayAsk, request.Check()); err != nil {
		return approval.Answer{}, err
	}
	if _, err := s.scope(request.Topic); err != nil {
		return approval.Answer{}, err
	}
	if !s.isGateFor(&request.Call) {
		return approval.Answer{}, approval.Refuse(approval.Forbidden, "only the server holds such calls; send an upstream's to /mcp/NAME, and an application's to /v1/guard")
	}
	terms := approval.Terms{
		Kind: request.Call.Kind(), Call: &request.Call, Ranking: approval.DefaultRanking(),
		Origin: approval.Origin{Authenticated: s.caller.Authenticated, Proof: request.Proof, Owner: s.caller.Owner},
	}
	// The title goes into notifications, so it quotes no argument.
	item := approval.Propose(approval.Proposal{Salt: approval.NewSalt(), Title: request.Call.Label(), Content: request.Args, Metadata: payload.Empty})
	item.Key = request.Key(s.caller.Actor)

	subject := s.subject(request.Topic, terms, request.Args)
	if subject.Inspection = request.Inspection; subject.Inspection == nil {
		subject.Inspection = effects.Reported(&request.Call, request.Args, request.Basis)
	}
	return s.write(ctx, request.Topic, func(tx *store.Tx, answer *approval.Answer) error {
		ruling, err := s.q.judge(tx, subject)
		if err != nil {
			return err
		}
		if ruling, err = withoutOwners(tx.Reader, subject, request.Basis.Floor.Raise(ruling)); err != nil {
			return err
		}
		item.Basis = withOffer(request.Basis, subject, ruling)
		denied := ruling.Effect == approval.Deny || request.Deny != ""
		if denied {
			// A denial must not displace an earlier request whose outcome is unknown.
			item.Key += "/denied"
		}
		repeat, err := findRepeat(tx, item.Key, request.CallID, ruling.Expires, answer)
		if err == nil && repeat && !denied {
			repeat, err = stillAnswers(tx, &answer.Item, request.Basis)
		}
		if err == nil && !repeat && !denied {
			err = checkRoom(tx, s.q.policy.Last().Limits.Pending)
		}
		if err == nil && !repeat && s.caller.Authenticated {
			terms.Origin.AdminSeq, err = s.recheckCaller(tx)
		}
		if err == nil && !repeat {
			terms.RunWithinSeconds, answer.Item = ruling.RunWithin.Seconds(), item
			err = s.create(tx, &answer.Item, terms, ruling, "")
		}
		switch {
		case err != nil || answer.Item.Status != approval.Pending:
			return err
		case !denied:
			answer.Item.Inspection = subject.Inspection
			return useGrant(tx, &answer.Item, ruling)
		}
		return tx.Record(&answer.Item, approval.Event{Type: approval.EventDenied, Actor: approval.System, Note: cmp.Or(request.Deny, approval.Note(ruling.Reason))})
	})
}

// withOffer returns a call's basis as it is stored.
func withOffer(basis approval.Basis, subject approval.Subject, ruling approval.Ruling) payload.Object {
	if basis.Offer = nil; ruling.Bar.Grantable() {
		rules := ruling.Holding
		if basis.Floor != nil {
			rules = slices.Concat(rules, []string{basis.Floor.Rule}, basis.Floor.Holding)
		}
		basis.Offer = grants.OfferFor(subject, basis, rules)
	}
	if encoded := payload.Object(approval.MustEncode(basis)); encoded != payload.Empty {
		return encoded
	}
	return ""
}

// findRepeat puts in answer the earlier item that a call repeats. An earlier
// item that no longer answers for the call gives up its key.
func findRepeat(tx *store.Tx, key, callID string, quiet time.Duration, answer *approval.Answer) (repeat bool, err error) {
	first := &answer.Item
	if found, err := findKeyed(tx, key, first); !found || err != nil {
		return false, err
	}
	within := func(since time.Time, span time.Duration) bool { return tx.Now().Before(since.Add(span)) }
	switch {
	case first.Call.Via == approval.ViaApp:
		// Its key names one call, which keeps its item however late it is resumed.
		repeat = true
	case first.Status == approval.Pending, first.Unclaimed(), first.Outcome == approval.Unknown, letThrough(first, callID, tx.Now()):
		repeat = true
	case first.Status == approval.Rejected:
		repeat = within(first.DecidedAt, quiet)
	case !first.Status.IsYes(), first.Outcome == approval.Lapsed:
	case first.DeliveredAt.IsZero():
		repeat = first.Outcome == approval.Running || within(first.DecidedAt, resultKept)
	default:
		repeat = first.WasModified && first.Outcome != approval.Stale && within(first.DeliveredAt, quiet)
		answer.Superseded = repeat
	}
	if repeat {
		return true, nil
	}
	first.Key = ""
	return false, tx.Track(first)
}

// stillAnswers cancels a pending call if what it depended on has changed, since
// its approval could only go stale. The repeat then gets a token of its own.
func stillAnswers(tx *store.Tx, first *approval.Item, now approval.Basis) (bool, error) {
	held, err := first.ReadBasis()
	drift := held.Drift(now)
	if err != nil || first.Status != approval.Pending || drift == "" {
		return true, err
	}
	first.Key = ""
	note := approval.Note("It was asked for again with a new token, since " + drift + ".")
	return false, tx.Record(first, approval.Event{Type: approval.EventCancelled, Actor: approval.System, Note: note})
}

// letThrough reports whether a hook has just released the item for this very
// attempt, which a second hook of the same host may present again.
func letThrough(item *approval.Item, callID string, now time.Time) bool {
	sameAttempt := callID != "" && item.CallID == callID && now.Before(item.DeliveredAt.Add(secondHookWithin))
	return item.Call.Via == approval.ViaHook && item.Outcome == approval.Running && sameAttempt
}

func (s *Session) isGateFor(call *approval.Call) bool {
	return !call.Via.OnServer() || s.gateway || !s.caller.Authenticated
}

// holds reports whether the item is a call that this session's gate answers for.
func (s *Session) holds(item *approval.Item) bool {
	if item.Call == nil || !s.isGateFor(item.Call) {
		return false
	}
	return s.requested(item) || s.caller.Actor == approval.System && item.Call.Via == approval.ViaGateway
}

// changeCall is [Session.change] for one of the session's own gated calls.
func (s *Session) changeCall(ctx context.Context, ref approval.Ref, invalid error, fn func(*store.Tx, *approval.Answer) error) (approval.Answer, error) {
	if err := s.permit(approval.MayAsk, invalid); err != nil {
		return approval.Answer{}, err
	}
	return s.change(ctx, ref, func(tx *store.Tx, answer *approval.Answer) error {
		if !s.holds(&answer.Item) {
			return approval.Missing(ref)
		}
		return fn(tx, answer)
	})
}

// Release implements [approval.Calls]. A hook's release also counts as delivery.
func (s *Session) Release(ctx context.Context, request approval.Release) (approval.Answer, error) {
	err := request.Check()
	return s.changeCall(ctx, request.Ref, err, func(tx *store.Tx, answer *approval.Answer) error {
		item := &answer.Item
		if !item.Call.SameTool(&request.Call) {
			return approval.Refuse(approval.Conflict, "%s was held for another tool, upstream or folder; take the token to the gate that gave it", item.ID)
		}
		basis, err := item.ReadBasis()
		if err != nil {
			return err
		}
		if item.Inspection = request.Inspection; item.Inspection == nil {
			item.Inspection = effects.Reported(item.Call, item.Content, request.Basis)
		}
		drift := basis.Drift(request.Basis)
		if !request.Basis.Floor.Raise(approval.Ruling{Bar: item.Bar}).Bar.MetBy(item.Votes) {
			drift = "the gate's rules now ask for more than its approval had"
		}
		if letThrough(item, request.CallID, tx.Now()) {
			// The call has yet to start, so whatever has happened since the first hook stops it.
			reason, err := s.objection(tx, item, drift)
			if reason != "" {
				return approval.Refuse(approval.Conflict, "%s is not let through again, since %s; tell the user", item.ID, reason)
			}
			answer.Released = err == nil
			return err
		}
		lease := approval.GateLease
		if item.Call.Via == approval.ViaHook && item.Unclaimed() {
			lease, item.DeliveredAt = approval.AgentLease, tx.Now()
		}
		if item.Call.Via == approval.ViaApp {
			lease = approval.AgentLease
		}
		answer.Released, err = s.spend(tx, item, drift, request.CallID, lease)
		return err
	})
}

// Renew implements [approval.Calls].
func (s *Session) Renew(ctx context.Context, ref approval.Ref) (approval.Answer, error) {
	err := ref.Check()
	return s.changeCall(ctx, ref, err, func(tx *store.Tx, answer *approval.Answer) error {
		item := &answer.Item
		if item.Outcome != approval.Running {
			return approval.Refuse(approval.Conflict, "%s has no lease to renew: %s", item.ID, standing(item))
		}
		item.LeaseUntil = tx.Now().Add(approval.GateLease)
		return tx.Track(item)
	})
}

// Finish implements [approval.Calls].
func (s *Session) Finish(ctx context.Context, report approval.Report) (approval.Answer, error) {
	err := report.Check()
	return s.changeCall(ctx, report.Ref, err, func(tx *store.Tx, answer *approval.Answer) error {
		return s.conclude(tx, answer, report)
	})
}

// Deliver implements [approval.Calls]. It changes nothing until there is a result.
func (s *Session) Deliver(ctx context.Context, ref approval.Ref) (approval.Answer, error) {
	err := ref.Check()
	return s.changeCall(ctx, ref, err, func(tx *store.Tx, answer *approval.Answer) error {
		item := &answer.Item
		if !item.DeliveredAt.IsZero() || !slices.Contains([]approval.Outcome{approval.Succeeded, approval.Failed, approval.Stale}, item.Outcome) {
			return nil
		}
		item.DeliveredAt = tx.Now()
		return tx.Track(item)
	})
}

// OpenCalls implements [approval.Calls].
func (s *Session) OpenCalls(ctx context.Context, query approval.OpenCallsQuery) (approval.List, error) {
	if err := s.permit(approval.MayAsk, query.Check()); err != nil {
		return approval.List{}, err
	}
	requester := s.caller.Actor
	if requester == approval.System {
		requester = ""
	}
	calls, err := list(ctx, s, query.Topic, func(r store.Reader, _ approval.Scope) ([]approval.Item, error) {
		return r.OpenCalls(query.Topic, requester)
	})
	return approval.List{Items: slices.DeleteFunc(calls, func(item approval.Item) bool { return !s.holds(&item) })}, err
}

// Announce implements [approval.Calls].
func (s *Session) Announce(ctx context.Context, query approval.OpenCallsQuery) (approval.List, error) {
	isNews := func(item *approval.Item) bool { return item.Unclaimed() && item.ToldAt.IsZero() }
	open, err := s.OpenCalls(ctx, query)
	if err != nil {
		return approval.List{}, err
	}
	var news approval.List
	for _, call := range open.Items {
		if !isNews(&call) {
			continue
		}
		_, err := s.change(ctx, call.Ref(), func(tx *store.Tx, answer *approval.Answer) error {
			if !isNews(&answer.Item) {
				return nil
			}
			answer.Item.ToldAt = tx.Now()
			news.Items = append(news.Items, answer.Item)
			return tx.Track(&answer.Item)
		})
		if err != nil {
			return approval.List{}, err
		}
	}
	return news, nil
}
