package store

import (
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// User is a named person or agent with its credentials.
type User struct {
	Name      string
	Role      approval.Role
	Topics    approval.Scope
	Email     string
	CreatedAt time.Time
	// Groups are a person's. Owner names the person who answers for an agent.
	Groups []string
	Owner  string

	// Issuer and Subject are set on a user whom single sign-on manages.
	Issuer, Subject string
	// ConfirmedAt is when the issuer last stated the user's groups, which are believed until ConfirmedUntil.
	ConfirmedAt, ConfirmedUntil time.Time
	// RefreshToken is encrypted. From RecheckAt on, a server may use it to ask the issuer again.
	RefreshToken string
	RecheckAt    time.Time

	TokenHash      string
	TokenExpiresAt time.Time

	// TOTPSecret is encrypted.
	TOTPSecret string
	// TOTPStep is the time step of the last code that was accepted.
	TOTPStep        int64
	TOTPFailures    int
	TOTPLockedUntil time.Time
}

func userColumns(u *User) columns {
	return columns{
		text("name", &u.Name), text("role", &u.Role), structure("topics", &u.Topics), text("email", &u.Email),
		moment("created_at", &u.CreatedAt), text("token_hash", &u.TokenHash), moment("token_expires_at", &u.TokenExpiresAt),
		text("totp_secret", &u.TOTPSecret), number("totp_step", &u.TOTPStep), number("totp_failures", &u.TOTPFailures),
		moment("totp_locked_until", &u.TOTPLockedUntil), structure("member_of", &u.Groups), text("owner", &u.Owner),
		text("issuer", &u.Issuer), text("subject", &u.Subject), moment("confirmed_at", &u.ConfirmedAt),
		moment("confirmed_until", &u.ConfirmedUntil), text("refresh_token", &u.RefreshToken), moment("recheck_at", &u.RecheckAt),
	}
}

// Users lists every user by name.
func (r Reader) Users() ([]User, error) {
	return selectAll(r.run, userColumns, "FROM users ORDER BY name")
}

// User returns the user with this name.
func (r Reader) User(name string) (user User, found bool, err error) {
	return selectOne(r.run, userColumns, "FROM users WHERE name = $1", name)
}

// UserWithToken returns the user whose token has this hash.
func (r Reader) UserWithToken(hash string) (user User, found bool, err error) {
	return selectOne(r.run, userColumns, "FROM users WHERE token_hash = $1 AND token_hash <> ''", hash)
}

// LockUser returns a user, whom no other transaction can change until this one ends.
func (tx *Tx) LockUser(name string) (user User, found bool, err error) {
	return selectOne(tx.run, userColumns, "FROM users WHERE name = $1"+tx.sql.lockRows, name)
}

// AddUser stores a user whose name is free.
func (tx *Tx) AddUser(user User) error {
	cells := userColumns(&user)
	return tx.run.exec(cells.insertInto("users"), cells.values()...)
}

// SaveUser stores the changes to a user that [Tx.LockUser] returned.
func (tx *Tx) SaveUser(user User) error {
	cells := userColumns(&user)
	return cells[1:].update(tx.run, "users", cells[0])
}

// RemoveUser deletes a user, and the sign-ins and passkeys that a later user of that name must not inherit.
func (tx *Tx) RemoveUser(name string) error {
	if err := tx.RemoveSignIns(name); err != nil {
		return err
	}
	if err := tx.run.exec("DELETE FROM passkeys WHERE user_name = $1", name); err != nil {
		return err
	}
	return tx.run.exec("DELETE FROM users WHERE name = $1", name)
}
