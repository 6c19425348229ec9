package store

import "time"

// AtIssuer returns the person whom an issuer knows by this subject, and the agent
// that their access tokens act as. One that does not exist has no name.
func (r Reader) AtIssuer(issuer, subject string) (person, agent User, err error) {
	return r.atIssuer(issuer, subject, "")
}

// LockAtIssuer is [Reader.AtIssuer] with the lock of [Tx.LockUser].
func (tx *Tx) LockAtIssuer(issuer, subject string) (person, agent User, err error) {
	return tx.atIssuer(issuer, subject, tx.sql.lockRows)
}

func (r Reader) atIssuer(issuer, subject, lock string) (person, agent User, err error) {
	users, err := selectAll(r.run, userColumns, "FROM users WHERE issuer = $1 AND subject = $2 AND issuer <> ''"+lock, issuer, subject)
	for _, user := range users {
		if user.Owner == "" {
			person = user
		} else {
			agent = user
		}
	}
	return person, agent, err
}

// DueForRecheck returns the person about whom an issuer is longest due to be asked again.
func (r Reader) DueForRecheck(issuer string, now time.Time) (person User, found bool, err error) {
	const due = "FROM users WHERE issuer = $1 AND issuer <> '' AND refresh_token <> '' AND recheck_at <= $2 ORDER BY recheck_at LIMIT 1"
	return selectOne(r.run, userColumns, due, issuer, now.UnixMicro())
}
