package store

import "time"

// SignInKind tells a one-time link from a browser's cookie.
type SignInKind string

// The kinds of sign-in.
const (
	SignInLink   SignInKind = "link"
	SignInCookie SignInKind = "cookie"
	// SignInChatCode becomes a SignInChat, a linked chat account, when it is sent to a bot.
	SignInChatCode SignInKind = "chat_code"
	SignInChat     SignInKind = "chat"
)

// SignIn is a secret that opens the inbox as one user. It is changed only
// under the lock of [approval.AdminTopic].
type SignIn struct {
	Hash string
	Kind SignInKind
	User string
	// Device describes the browser that holds a cookie, the service of a chat code, or a chat account.
	Device    string
	CreatedAt time.Time
	ExpiresAt time.Time
}

func signInColumns(s *SignIn) columns {
	return columns{
		text("hash", &s.Hash), text("kind", &s.Kind), text("user_name", &s.User), text("device", &s.Device),
		moment("created_at", &s.CreatedAt), moment("expires_at", &s.ExpiresAt),
	}
}

// SignIn returns the sign-in of this kind and hash, unless it has expired at now.
func (r Reader) SignIn(kind SignInKind, hash string, now time.Time) (signIn SignIn, found bool, err error) {
	return selectOne(r.run, signInColumns, "FROM sign_ins WHERE hash = $1 AND kind = $2 AND expires_at > $3", hash, string(kind), now.UnixMicro())
}

// SignIns lists a user's sign-ins of one kind that have not expired at now, newest first.
func (r Reader) SignIns(kind SignInKind, user string, now time.Time) ([]SignIn, error) {
	return selectAll(r.run, signInColumns, "FROM sign_ins WHERE user_name = $1 AND kind = $2 AND expires_at > $3 ORDER BY created_at DESC",
		user, string(kind), now.UnixMicro())
}

// AllSignIns lists everyone's sign-ins of one kind that have not expired at now, oldest first.
func (r Reader) AllSignIns(kind SignInKind, now time.Time) ([]SignIn, error) {
	return selectAll(r.run, signInColumns, "FROM sign_ins WHERE kind = $1 AND expires_at > $2 ORDER BY created_at", string(kind), now.UnixMicro())
}

// AddSignIn stores a sign-in and drops the user's expired ones.
func (tx *Tx) AddSignIn(signIn SignIn) error {
	if err := tx.run.exec("DELETE FROM sign_ins WHERE user_name = $1 AND expires_at <= $2", signIn.User, tx.now.UnixMicro()); err != nil {
		return err
	}
	cells := signInColumns(&signIn)
	return tx.run.exec(cells.insertInto("sign_ins"), cells.values()...)
}

// RemoveSignIn deletes one sign-in.
func (tx *Tx) RemoveSignIn(hash string) error {
	return tx.run.exec("DELETE FROM sign_ins WHERE hash = $1", hash)
}

// RemoveSignIns deletes every link and cookie of a user.
func (tx *Tx) RemoveSignIns(user string) error {
	return tx.run.exec("DELETE FROM sign_ins WHERE user_name = $1", user)
}
