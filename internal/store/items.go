package store

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Reader reads one snapshot. Every query of items takes the topics that it may see.
type Reader struct {
	run runner
	sql *dialect
	// settings, if not nil, holds all of them, read once for a batch or with an item.
	settings map[Setting]string
	privacy  Privacy
}

// fixedColumns change only by erasure.
func fixedColumns(i *approval.Item) columns {
	return columns{
		text("id", &i.ID), text("topic", &i.Topic), number("seq", &i.Seq), text("kind", &i.Kind),
		moment("created_at", &i.CreatedAt), moment("deadline", &i.Deadline), moment("expires_at", &i.ExpiresAt),
		number("run_within", &i.RunWithin), text("requested_by", &i.RequestedBy),
		structure("ranking", &i.Ranking), structure("origin", &i.Origin), structure("tool_call", &i.Call), structure("escalation", &i.Escalation),
		text("salt", &i.Salt), text("title", &i.Title), text("metadata", &i.Metadata), text("basis", &i.Basis),
	}
}

func stateColumns(i *approval.Item) columns {
	return columns{
		text("status", &i.Status), text("outcome", &i.Outcome), number("priority", &i.Priority),
		moment("decided_at", &i.DecidedAt), moment("run_by", &i.RunBy), moment("erased_at", &i.ErasedAt), moment("lease_until", &i.LeaseUntil),
		moment("delivered_at", &i.DeliveredAt), moment("announced_at", &i.ToldAt),
		text("decided_by", &i.DecidedBy), text("claimed_by", &i.ClaimedBy), text("proof", &i.Proof),
		structure("bar", &i.Bar), structure("votes", &i.Votes), text("rule", &i.Rule), text("call_id", &i.CallID),
		text("repeat_key", &i.Key), text("fingerprint", &i.Fingerprint), text("digest", &i.Digest),
		text("grant_id", &i.Grant), text("reviewer_note", &i.ReviewerNote),
	}
}

// textColumns may be large, so they are written only by an event that changes them.
func textColumns(i *approval.Item) columns {
	return columns{text("content", &i.Content), text("original_content", &i.OriginalContent), text("result", &i.Result)}
}

// dueColumn is derived from the others, and only written.
func dueColumn(i *approval.Item) columns { return columns{moment("due_at", new(i.DueAt()))} }

func itemColumns(i *approval.Item) columns {
	return slices.Concat(fixedColumns(i), stateColumns(i), textColumns(i))
}

// These terms repeat the conditions of partial indexes, as SQLite needs to use them.
const (
	isPending    = "status = 'pending'"
	isOpen       = "status IN ('approved', 'modified') AND outcome IN ('', 'running')"
	pendingOrder = " ORDER BY priority DESC, COALESCE(deadline, 9000000000000000000), created_at, seq"
	historyOrder = " ORDER BY created_at DESC, seq DESC"
)

func (r Reader) items(rest string, args ...any) ([]approval.Item, error) {
	return r.itemsExpecting(0, rest, args...)
}

func (r Reader) itemsExpecting(expected int, rest string, args ...any) ([]approval.Item, error) {
	items, err := selectExpecting(expected, r.run, itemColumns, "FROM items"+rest, args...)
	for i := range items {
		items[i].WasModified = items[i].OriginalContent != ""
		if broken := items[i].ShowBasis(); broken != nil {
			return nil, fmt.Errorf("%w: %w", errDamaged, broken)
		}
	}
	return items, err
}

// page sorts keys alone, since the rows may be large.
func (r Reader) page(scope approval.Scope, f *filter, order string, limit, offset int) (Listing, error) {
	topics, err := r.fewTopics(scope)
	if err != nil {
		return Listing{}, err
	}
	keys := "SELECT " + r.sql.rowKey + " FROM items" + f.where()
	if len(topics) > 0 {
		// Indexes order one topic, so merging the start of each spares sorting them all.
		each := f.parameter(limit + offset)
		for i, topic := range topics {
			topics[i] = "SELECT * FROM (SELECT " + r.sql.rowKey + " AS row_key, priority, deadline, created_at, seq FROM items" +
				f.where() + " AND topic = " + f.parameter(topic) + order + " LIMIT " + each + ") AS one_topic"
		}
		keys = "SELECT row_key FROM (" + strings.Join(topics, " UNION ALL ") + ") AS merged"
	}
	keys += order + " LIMIT " + f.parameter(limit) + " OFFSET " + f.parameter(offset)
	return r.list(" WHERE "+r.sql.rowKey+" IN ("+keys+")"+order, f.args...)
}

// fewTopics lists the topics of a scope that is more than one name, or none if there are too many to merge.
func (r Reader) fewTopics(scope approval.Scope) ([]string, error) {
	const mostMerged = 64
	if len(scope) == 1 && !strings.Contains(scope[0], "*") {
		return nil, nil
	}
	f := r.sql.within("topic", scope)
	layout := func(topic *string) columns { return columns{text("topic", topic)} }
	topics, err := selectAll(r.run, layout, "FROM topics"+f.where()+" LIMIT "+f.parameter(mostMerged+1), f.args...)
	if len(topics) > mostMerged {
		return nil, err
	}
	return topics, err
}

// Item returns an item, or [approval.Missing] if the scope holds none at ref.
func (r Reader) Item(scope approval.Scope, ref approval.Ref) (approval.Item, error) {
	items, err := r.items(" WHERE id = $1", string(ref.ID))
	if err != nil {
		return approval.Item{}, err
	}
	if len(items) == 0 || !scope.Holds(items[0].Topic) || r.privacy.Hides(&items[0]) || ref.Topic != "" && ref.Topic != items[0].Topic {
		return approval.Item{}, approval.Missing(ref)
	}
	return items[0], nil
}

// Pending lists pending items by their stored priority, deadline and age.
func (r Reader) Pending(scope approval.Scope, limit int) (Listing, error) {
	f := r.sql.within("topic", scope)
	f.and(isPending)
	r.privacy.narrow(f, "items.id")
	return r.page(scope, f, pendingOrder, limit, 0)
}

// History lists one page of the items that a checked query selects. The scope
// stands in for the query's topic. See also [NeedsIndex].
func (r Reader) History(scope approval.Scope, query *approval.HistoryQuery, period approval.Period) (Listing, error) {
	f := r.sql.within("topic", scope)
	scopeTerms := len(f.terms)
	if !period.Since.IsZero() {
		f.and("created_at >= " + f.parameter(period.Since.UnixMicro()))
	}
	if !period.Until.IsZero() {
		f.and("created_at <= " + f.parameter(period.Until.UnixMicro()))
	}
	if NeedsIndex(query) {
		r.privacy.narrow(f, "search.id")
		return r.search(f, query)
	}
	r.privacy.narrow(f, "items.id")
	if len(query.Statuses) > 0 {
		oneOf(f, "status", query.Statuses)
	}
	if query.Unclaimed {
		f.and(isOpen + " AND outcome <> 'running' AND erased_at IS NULL")
	}
	total, err := r.countItems(f, len(f.terms) == scopeTerms)
	if err != nil {
		return Listing{}, err
	}
	listing, err := r.page(scope, f, historyOrder, query.Limit, query.Offset)
	listing.Total = total
	return listing, err
}

// countItems counts what a filter selects. If that is whole topics, it reads no item unless it must: see [Head.Items].
func (r Reader) countItems(f *filter, wholeTopics bool) (int, error) {
	if wholeTopics {
		var items, behind int
		err := r.run.query("SELECT CAST(COALESCE(sum(indexed_items), 0) AS BIGINT), count(*) FILTER (WHERE indexed_seq <> seq) FROM topics"+f.where(),
			f.args, func(from row) error { return from.Scan(&items, &behind) })
		if err != nil || behind == 0 {
			return items, err
		}
	}
	return r.count("items", f)
}

// OpenCalls lists a topic's gated calls that are pending, approved and
// unclaimed, or running, oldest first. An empty requester stands for all.
func (r Reader) OpenCalls(topic approval.Topic, requester approval.Actor) ([]approval.Item, error) {
	var calls []approval.Item
	for _, state := range []string{isPending, isOpen} {
		items, err := r.items(" WHERE topic = $1 AND "+state+" AND tool_call <> '' AND $2 IN ('', requested_by)", string(topic), string(requester))
		if err != nil {
			return nil, err
		}
		calls = append(calls, items...)
	}
	slices.SortFunc(calls, func(a, b approval.Item) int { return int(a.Seq - b.Seq) })
	return calls, nil
}

// dueTopic is the topic as an expression that no index starts with, which
// makes both engines search by due_at: few items are ever due.
const dueTopic = "(topic || '')"

// DueTopics lists the topics with an item whose [approval.Item.DueAt] has come.
func (r Reader) DueTopics(scope approval.Scope, now time.Time) ([]approval.Topic, error) {
	f := r.sql.within(dueTopic, scope)
	f.and("due_at <= " + f.parameter(now.UnixMicro()))
	layout := func(topic *approval.Topic) columns { return columns{text("DISTINCT "+dueTopic, topic)} }
	return selectAll(r.run, layout, "FROM items"+f.where(), f.args...)
}
