package queue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// A change to a user is held as a call is: asking again spends the approval. So
// a new token or link goes to the admin who asked, and is never in an item.
const changesTopic approval.Topic = "countersign/people"

const (
	changeKind = "user_change"
	// changeLife is the time to decide, and then the time to carry the change out.
	changeLife = 72 * time.Hour
)

// secondAdmin implements [auth.SecondAdmin].
type secondAdmin struct{ q *Queue }

func (a secondAdmin) Required() bool { return a.q.policy.Current().SecondAdmin }

func (a secondAdmin) Make(ctx context.Context, by approval.Caller, change auth.UserChange, commit func() error) error {
	s := a.q.As(by)
	answer, err := s.write(ctx, changesTopic, func(tx *store.Tx, answer *approval.Answer) error {
		return s.spendOrAsk(tx, change, &answer.Item)
	})
	if err != nil {
		return err
	}
	report := approval.Report{Ref: answer.Item.Ref(), Outcome: approval.Succeeded}
	failure := commit()
	switch code := approval.CodeOf(failure); {
	case failure == nil:
	case code == "" || code == approval.Unavailable:
		report.Outcome = approval.Unknown
	default:
		report.Outcome = approval.Failed
	}
	// A token is shown only once, so it must not be lost over the report. The claim would then end as unknown.
	_, _ = s.write(context.WithoutCancel(ctx), changesTopic, func(tx *store.Tx, answer *approval.Answer) (err error) {
		if answer.Item, err = tx.Load(report.ID); err != nil {
			return err
		}
		return s.conclude(tx, answer, report)
	})
	return failure
}

// spendOrAsk succeeds only if it has claimed an approval of this very change for this admin.
func (s *Session) spendOrAsk(tx *store.Tx, change auth.UserChange, item *approval.Item) error {
	content := payload.Object(approval.MustEncode(change))
	key := payload.Digest("countersign/user-change/v1", string(s.caller.Actor), string(content))
	admins, err := auth.OtherAdmins(tx.Reader, s.caller.Actor)
	if err != nil {
		return err
	}
	found, err := findKeyed(tx, key, item)
	switch {
	case err != nil:
		return err
	case found && item.Status == approval.Pending:
		return awaitsAdmin(item)
	case found:
		if claimed, err := s.spend(tx, item, outlived(item, admins, tx.Now()), "", approval.GateLease); claimed || err != nil {
			return err
		}
		if item.Key = ""; item.Status == approval.Rejected {
			return cmp.Or(tx.Track(item), approval.Because(approval.ChangeRejected, item.ID).Refuse(approval.Forbidden,
				"%s rejected this change as %s; repeat it to ask again", item.DecidedBy, item.ID))
		}
		if err := tx.Track(item); err != nil {
			return err
		}
	}
	if admins == nil {
		return approval.Because(approval.NoSecondAdmin).Refuse(approval.Forbidden,
			"second_admin is set, and nobody else is an admin of every topic; add one with countersign user add, beside the store")
	}
	*item = approval.Propose(approval.Proposal{
		Salt: approval.NewSalt(), Title: fmt.Sprintf("user %s %s", change.Action, change.Name), Content: content, Metadata: payload.Empty,
	})
	item.Key = key
	terms := approval.Terms{Kind: changeKind, Ranking: approval.DefaultRanking(), Origin: approval.Origin{Authenticated: true, ChangesUser: true}}
	ruling, err := judgeChange(tx)
	if ruling.Bar.Reviewers = admins; err != nil {
		return err
	}
	if err := s.create(tx, item, terms, ruling, ""); err != nil {
		return err
	}
	return awaitsAdmin(item)
}

// judgeChange takes the place of the rules, which are about agents' work and could leave nobody able to approve.
func judgeChange(tx *store.Tx) (approval.Ruling, error) {
	ruling := approval.Ruling{Effect: approval.Ask, Rule: "second_admin", Bar: approval.Bar{Proof: approval.ProofReviewer, Approvals: 1}, Expires: changeLife}
	return withStoreRequirements(tx, approval.Subject{}, ruling)
}

// outlived says why the approval of a change no longer counts, or returns "".
func outlived(item *approval.Item, admins []string, now time.Time) string {
	switch {
	case !slices.Contains(admins, item.DecidedBy.Name()):
		return string(item.DecidedBy) + ", who approved it, is no longer an admin of every topic"
	case now.Sub(item.DecidedAt) > changeLife:
		return "it was not carried out in time"
	}
	return ""
}

func awaitsAdmin(item *approval.Item) error {
	return approval.Because(approval.AwaitsAdmin, item.ID).Refuse(approval.ProofRequired,
		"nothing has changed yet: this waits for a second admin as %s; once one of %q has approved it, repeat the request", item.ID, item.Who())
}

func (a secondAdmin) Asked(ctx context.Context, by approval.Caller) (asked []auth.AskedChange, err error) {
	// An admin of fewer topics cannot read this one, and still sees their own.
	all := a.q.As(approval.Caller{Actor: approval.System, Role: approval.RoleAuditor, Topics: approval.Scope{string(changesTopic)}})
	for _, query := range []approval.HistoryQuery{{Unclaimed: true}, {Statuses: []approval.Status{approval.Pending}}} {
		query.Topic, query.Kind, query.Limit = changesTopic, changeKind, approval.MaxLimit
		page, err := all.History(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			tooOld := query.Unclaimed && a.q.store.Now().Sub(item.DecidedAt) > changeLife
			if !item.Origin.ChangesUser || item.RequestedBy != by.Actor || tooOld {
				continue
			}
			change := auth.AskedChange{Item: item.ID, Approved: query.Unclaimed}
			if err := approval.Read([]byte(item.Content), &change.UserChange); err != nil {
				return nil, err
			}
			asked = append(asked, change)
		}
	}
	return asked, nil
}
