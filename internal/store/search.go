package store

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/approval"
)

// A search scans the narrow table "search" once. An index of words would miss
// parts of words, and so most Japanese; one of trigrams would miss names of two
// syllables, and slow queueing.

const (
	// unclaimed is the state, in the table, of approved work that nobody has picked up.
	unclaimed = "unclaimed"
	// catchUpEvents bounds how long catching up keeps a topic locked.
	catchUpEvents = 200
	searchOrder   = historyOrder + ", id DESC"
)

var insertSearch = sync.OnceValue(func() *rowWrite { return insertRows("search", searchColumns(&approval.Item{}, "")) })

// searchKey orders the table as history is ordered.
func searchKey(i *approval.Item) columns {
	return columns{moment("created_at", &i.CreatedAt), number("seq", &i.Seq), text("id", &i.ID)}
}

// searchState is only written, as is searchColumns.
func searchState(i *approval.Item) columns {
	state := i.State()
	if i.Unclaimed() {
		state = unclaimed
	}
	return columns{text("status", &i.Status), text("state", &state)}
}

func searchColumns(i *approval.Item, words string) columns {
	rest := columns{text("words", &words), text("topic", &i.Topic), text("kind", new(approval.Fold(i.Kind)))}
	return slices.Concat(searchKey(i), searchState(i), rest)
}

// reindex follows an event that changed an item from what it was.
func (tx *Tx) reindex(item, was *approval.Item) error {
	if item.Content != was.Content || item.ReviewerNote != was.ReviewerNote || item.Erased() {
		return tx.index(item)
	}
	if item.Status == was.Status && item.Outcome == was.Outcome {
		return nil
	}
	return tx.run.exec("UPDATE search SET status = $4, state = $5 WHERE created_at = $1 AND seq = $2 AND id = $3",
		slices.Concat(searchKey(item), searchState(item)).values()...)
}

func (tx *Tx) index(item *approval.Item) error {
	const replace = " ON CONFLICT (created_at, seq, id) DO UPDATE SET words = excluded.words, status = excluded.status, state = excluded.state"
	return tx.run.exec(insertSearch().one+replace, searchColumns(item, item.SearchText()).values()...)
}

// NeedsIndex reports whether a checked query is answered from the search table, and so must follow [Store.CatchUp].
func NeedsIndex(query *approval.HistoryQuery) bool {
	isState := func(filter approval.Status) bool { return !slices.Contains(approval.Statuses(), filter) }
	return query.Search != "" || query.Kind != "" || slices.ContainsFunc(query.Statuses, isState)
}

// CatchUp indexes the items in scope that the first release wrote, whether before
// the store was migrated or from a process that outlived that. It works in
// short transactions, so it can be stopped and taken up again by any process.
func (s *Store) CatchUp(ctx context.Context, scope approval.Scope) error {
	var behind []Head
	err := s.Read(ctx, func(r Reader) (err error) {
		f := r.sql.within("topic", scope)
		behind, err = selectAll(r.run, headColumns, "FROM topics"+f.where()+" AND indexed_seq < seq", f.args...)
		return err
	})
	for _, head := range behind {
		for reached := head.indexed; err == nil && reached < head.Seq; {
			err = s.Write(ctx, head.Topic, func(tx *Tx) (err error) {
				reached, err = tx.indexMore()
				return err
			})
		}
	}
	return err
}

// indexMore indexes the items of the topic's next events, and returns the number of the last.
func (tx *Tx) indexMore() (reached int64, err error) {
	reached = min(tx.head.indexed+catchUpEvents, tx.head.Seq)
	layout := func(id *string) columns { return columns{text("DISTINCT item_id", id)} }
	ids, err := selectAll(tx.run, layout, "FROM events WHERE topic = $1 AND seq > $2 AND seq <= $3", string(tx.head.Topic), tx.head.indexed, reached)
	if err != nil {
		return 0, err
	}
	listing, err := tx.list(" WHERE "+tx.sql.amongIDs, tx.sql.idList(ids))
	for err == nil && !listing.Done() {
		var items []approval.Item
		items, err = tx.Next(&listing)
		for i := 0; err == nil && i < len(items); i++ {
			err = tx.index(&items[i])
		}
	}
	if err != nil {
		return 0, err
	}
	return reached, tx.run.exec(`UPDATE topics SET indexed_seq = $1, indexed_items = indexed_items +
		(SELECT count(*) FROM events WHERE topic = $2 AND seq > $3 AND seq <= $1 AND type = 'queued') WHERE topic = $2`,
		reached, string(tx.head.Topic), tx.head.indexed)
}

// search narrows a filter on topic and time by the rest of a query.
func (r Reader) search(f *filter, query *approval.HistoryQuery) (Listing, error) {
	if len(query.Statuses) > 0 {
		wanted := make([]string, len(query.Statuses))
		for i, status := range query.Statuses {
			wanted[i] = f.parameter(string(status))
		}
		among := " IN (" + strings.Join(wanted, ", ") + ")"
		f.and("(status" + among + " OR state" + among + ")")
	}
	if query.Unclaimed {
		f.and("state = " + f.parameter(unclaimed))
	}
	if query.Kind != "" {
		f.and("kind = " + f.parameter(approval.Fold(query.Kind)))
	}
	if query.Search != "" {
		f.and(r.sql.position + "(words, " + f.parameter(approval.Fold(query.Search)) + ") > 0")
	}
	page := filter{args: slices.Clone(f.args)}
	window := " LIMIT " + page.parameter(query.Limit) + " OFFSET " + page.parameter(query.Offset)
	found, err := selectAll(r.run, searchKey, "FROM search"+f.where()+searchOrder+window, page.args...)
	if err != nil {
		return Listing{}, err
	}
	total, err := r.countFound(f, query, found)
	if err != nil {
		return Listing{}, err
	}
	ids := make([]string, len(found))
	for i := range found {
		ids[i] = string(found[i].ID)
	}
	listing, err := r.list(" WHERE "+r.sql.amongIDs+searchOrder, r.sql.idList(ids))
	listing.Total = total
	return listing, err
}

// countFound goes on from the end of a page, so that the two read each row once between them.
func (r Reader) countFound(f *filter, query *approval.HistoryQuery, page []approval.Item) (int, error) {
	passed := query.Offset + len(page)
	switch {
	case len(page) == query.Limit:
		last := searchKey(&page[len(page)-1]).values()
		f.and("(created_at, seq, id) < (" + f.parameter(last[0]) + ", " + f.parameter(last[1]) + ", " + f.parameter(last[2]) + ")")
	case len(page) > 0 || query.Offset == 0:
		return passed, nil
	default:
		passed = 0 // the offset is past the end
	}
	rest, err := r.count("search", f)
	return passed + rest, err
}

func (r Reader) count(table string, f *filter) (count int, err error) {
	err = r.run.query("SELECT count(*) FROM "+table+f.where(), f.args, func(from row) error { return from.Scan(&count) })
	return count, err
}
