package store

// UpstreamSignIn is the gate's sign-in to one upstream. Change it under the lock of [approval.AdminTopic].
type UpstreamSignIn struct {
	Name, Target string
	Sealed       string
}

func upstreamColumns(u *UpstreamSignIn) columns {
	return columns{text("name", &u.Name), text("target", &u.Target), text("sealed", &u.Sealed)}
}

// UpstreamSignIns lists the sign-ins to the upstreams of one name.
func (r Reader) UpstreamSignIns(name string) ([]UpstreamSignIn, error) {
	return selectAll(r.run, upstreamColumns, "FROM upstream_sign_ins WHERE name = $1", name)
}

// SaveUpstreamSignIn stores a sign-in, or removes it if it is empty.
func (tx *Tx) SaveUpstreamSignIn(u UpstreamSignIn) error {
	if u.Sealed == "" {
		return tx.run.exec("DELETE FROM upstream_sign_ins WHERE name = $1 AND target = $2", u.Name, u.Target)
	}
	cells := upstreamColumns(&u)
	return tx.run.exec(cells.insertInto("upstream_sign_ins")+" ON CONFLICT (name, target) DO UPDATE SET sealed = excluded.sealed", cells.values()...)
}
