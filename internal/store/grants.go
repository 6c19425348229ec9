package store

import (
	"time"

	"github.com/countersign/countersign/internal/approval"
)

func grantColumns(g *approval.Grant) columns {
	return columns{
		text("id", &g.ID), number("used", &g.Used), moment("revoked_at", &g.RevokedAt),
		text("topic", &g.Topic), text("requester", &g.Requester), text("label", &g.Tool),
		structure("any_args", &g.Any), structure("prefix", &g.Prefix), structure("as_offered", &g.Similar), number("uses", &g.Uses),
		text("granted_by", &g.GrantedBy), moment("granted_at", &g.GrantedAt), moment("expires_at", &g.ExpiresAt),
	}
}

// LiveGrants lists the grants in scope that can still be used, soonest to expire first.
func (r Reader) LiveGrants(scope approval.Scope, now time.Time) ([]approval.Grant, error) {
	f := r.sql.within("topic", scope)
	f.and("expires_at > " + f.parameter(now.UnixMicro()) + " AND revoked_at IS NULL AND used < uses")
	// The topic's time does not go back with the clock.
	f.and("expires_at > (SELECT last_at FROM topics WHERE topics.topic = grants.topic)")
	r.privacy.narrow(f, "grants.id")
	return selectAll(r.run, grantColumns, "FROM grants"+f.where()+" ORDER BY expires_at, id", f.args...)
}

// Grant returns the grant that was given with an item of the topic.
func (r Reader) Grant(topic approval.Topic, id approval.ID) (grant approval.Grant, found bool, err error) {
	return selectOne(r.run, grantColumns, "FROM grants WHERE topic = $1 AND id = $2", string(topic), string(id))
}

// SaveGrant stores a new grant of the locked topic, or the use or revocation of one.
func (tx *Tx) SaveGrant(grant approval.Grant) error {
	cells := grantColumns(&grant)
	return tx.run.exec(cells.insertInto("grants")+" ON CONFLICT (id) DO UPDATE SET used = excluded.used, revoked_at = excluded.revoked_at", cells.values()...)
}
