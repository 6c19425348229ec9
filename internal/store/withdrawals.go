package store

import (
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// AdminEvents lists the events of [approval.AdminTopic] that follow the given one and have one of these types.
func (r Reader) AdminEvents(after int64, types ...approval.EventType) ([]approval.Event, error) {
	f := r.sql.within("topic", approval.Scope{string(approval.AdminTopic)})
	f.and("seq > " + f.parameter(after))
	oneOf(f, "type", types)
	return selectAll(r.run, eventColumns, "FROM events"+f.where()+" ORDER BY seq", f.args...)
}

// AdminEventsSince lists the events of [approval.AdminTopic] that have this type, from a time on.
func (r Reader) AdminEventsSince(since time.Time, what approval.EventType) ([]approval.Event, error) {
	return selectAll(r.run, eventColumns, "FROM events WHERE topic = $1 AND at >= $2 AND type = $3 ORDER BY seq",
		string(approval.AdminTopic), since.UnixMicro(), string(what))
}

// RestingOnUsers lists, by topic, the items that a change to a user could
// affect: pending ones with a vote, calls that have yet to start, and calls whose grant is live.
func (r Reader) RestingOnUsers(now time.Time) (map[approval.Topic][]approval.ID, error) {
	layout := func(ref *approval.Ref) columns { return columns{text("topic", &ref.Topic), text("id", &ref.ID)} }
	refs, err := selectAll(r.run, layout, `FROM (
		SELECT topic, id FROM items WHERE `+isPending+` AND (votes <> '' OR tool_call <> '')
		UNION SELECT topic, id FROM items WHERE `+isOpen+` AND outcome <> 'running' AND tool_call <> ''
		UNION SELECT topic, id FROM grants WHERE expires_at > $1 AND revoked_at IS NULL) AS resting`, now.UnixMicro())
	byTopic := map[approval.Topic][]approval.ID{}
	for _, ref := range refs {
		byTopic[ref.Topic] = append(byTopic[ref.Topic], ref.ID)
	}
	return byTopic, err
}
