package store

import (
	"slices"

	"github.com/countersign/countersign/internal/approval"
)

// partBytes is about how much text one read of a list takes. It always takes at least one row.
const partBytes = 4 << 20

// itemBytes is the size of an item's texts, which neither engine has to load to tell.
const itemBytes = "CAST(octet_length(content) + octet_length(original_content) + octet_length(metadata) + octet_length(basis) + octet_length(result) AS BIGINT)"

// Listing is the items that a query selected, in order. They may be large, so
// [Reader.Next] reads them in parts, each of which may have a snapshot of its own.
type Listing struct {
	// Total counts all the items that a history query selects, beyond its page too.
	Total int
	rest  []listed
}

type listed struct {
	id    approval.ID
	bytes int
}

// Done reports whether every part has been read.
func (l *Listing) Done() bool { return len(l.rest) == 0 }

// Within refuses a listing whose unread items have more than maxBytes of text. Zero sets no limit.
func (l *Listing) Within(maxBytes int) error {
	bytes := 0
	for fitting, item := range l.rest {
		if bytes += item.bytes; maxBytes > 0 && bytes > maxBytes {
			return approval.Refuse(approval.TooLarge,
				"these %d items are above the limit of %d MiB for one answer; lower limit to %d", len(l.rest), maxBytes>>20, max(fitting, 1))
		}
	}
	return nil
}

// list takes the rest of a SELECT from items. Neither engine reads a text to find its length.
func (r Reader) list(rest string, args ...any) (Listing, error) {
	layout := func(l *listed) columns { return columns{text("id", &l.id), number(itemBytes, &l.bytes)} }
	found, err := selectAll(r.run, layout, "FROM items"+rest, args...)
	return Listing{rest: found}, err
}

// Next reads the next part of a listing, as the items now stand.
func (r Reader) Next(l *Listing) ([]approval.Item, error) {
	var ids []string
	for bytes := 0; bytes < partBytes && !l.Done(); l.rest = l.rest[1:] {
		ids, bytes = append(ids, string(l.rest[0].id)), bytes+l.rest[0].bytes
	}
	if len(ids) == 0 {
		return []approval.Item{}, nil
	}
	found, err := r.items(" WHERE "+r.sql.amongIDs, r.sql.idList(ids))
	if err != nil {
		return nil, err
	}
	if len(found) != len(ids) {
		return nil, errDamaged
	}
	items := make([]approval.Item, len(ids))
	for i := range found {
		items[slices.Index(ids, string(found[i].ID))] = found[i]
	}
	return items, nil
}
