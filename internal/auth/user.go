package auth

import (
	"net/mail"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

// User is a person or an agent, without its credentials.
type User struct {
	Name   string         `json:"name"`
	Role   approval.Role  `json:"role"`
	Topics approval.Scope `json:"topics"`
	Email  string         `json:"email,omitzero"`
	Groups []string       `json:"groups,omitempty"`
	Owner  string         `json:"owner,omitzero"`
	// Issuer is set for a user whose role, topics and groups come from single sign-on.
	Issuer         string    `json:"issuer,omitzero"`
	CreatedAt      time.Time `json:"created_at"`
	HasToken       bool      `json:"has_token"`
	TokenExpiresAt time.Time `json:"token_expires_at"`
	HasTOTP        bool      `json:"has_totp"`
}

func describe(u store.User) User {
	return User{
		Name: u.Name, Role: u.Role, Topics: u.Topics, Email: u.Email, CreatedAt: u.CreatedAt,
		Groups: u.Groups, Owner: u.Owner, Issuer: u.Issuer,
		HasToken: u.TokenHash != "", TokenExpiresAt: u.TokenExpiresAt, HasTOTP: u.TOTPSecret != "",
	}
}

// UserList lists users by name.
type UserList struct {
	Users []User `json:"users"`
}

// Issued is a user with a new token. The store keeps only the token's hash.
type Issued struct {
	User
	Token string `json:"token"`
}

// UserRef names a user.
type UserRef struct {
	Name string `json:"name"`
}

// TokenRequest asks for a user's token.
type TokenRequest struct {
	UserRef
	// ExpiresInSeconds is the token's life. Nil means no limit.
	ExpiresInSeconds *float64 `json:"expires_in_seconds,omitzero"`
}

// NewUser describes a user to add.
type NewUser struct {
	TokenRequest
	Role   approval.Role `json:"role"`
	Topics []string      `json:"topics"`
	Email  string        `json:"email,omitzero"`
	Groups []string      `json:"groups,omitempty"`
	// Owner names the person who answers for an agent.
	Owner string `json:"owner,omitzero"`
}

func (n *NewUser) stored() store.User {
	return store.User{Name: n.Name, Role: n.Role, Topics: n.Topics, Email: n.Email, Groups: n.Groups, Owner: n.Owner}
}

// ParseName returns a user's name in the form in which it is stored and
// compared: lower case, with full-width letters folded.
func ParseName(text string) (string, error) {
	name := strings.ToLower(norm.NFKC.String(strings.TrimSpace(text)))
	foreign := func(r rune) bool {
		return payload.Hidden(r) || !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("._-@+", r)
	}
	first, _ := utf8.DecodeRuneInString(name)
	if !unicode.In(first, unicode.Letter, unicode.Digit) || strings.ContainsFunc(name, foreign) || utf8.RuneCountInString(name) > maxName {
		return "", approval.Because(approval.BadName).Refuse(approval.InvalidArgument,
			"name %.70q must start with a letter or a digit, and hold at most %d of those and . _ - @ +", text, maxName)
	}
	return name, nil
}

func (r *TokenRequest) check() (err error) {
	if s := r.ExpiresInSeconds; s != nil && !(*s > 0 && *s <= maxTokenLife.Seconds()) {
		return approval.Refuse(approval.InvalidArgument, "a token's life must be above 0 and at most 100 years; leave it out for no expiry")
	}
	r.Name, err = ParseName(r.Name)
	return err
}

// Check validates the user, and puts its fields in their stored form.
func (n *NewUser) Check() (err error) {
	if err := n.check(); err != nil {
		return err
	}
	if n.Role, err = parseRole(n.Role); err != nil {
		return err
	}
	if n.Topics, err = parseTopics(n.Topics); err != nil {
		return err
	}
	if n.Groups, err = parseGroups(n.Groups); err != nil {
		return err
	}
	if n.Owner, err = parseOwner(n.Owner); err != nil {
		return err
	}
	if n.Email, err = parseEmail(n.Email); err != nil {
		return err
	}
	return checkKind(new(n.stored()))
}

func parseRole(given approval.Role) (approval.Role, error) {
	role := approval.Role(strings.ToLower(strings.TrimSpace(string(given))))
	if !role.Has(approval.MayRead) {
		return "", approval.Refuse(approval.InvalidArgument, "role must be agent, reviewer, auditor or admin, not %.40q", role)
	}
	return role, nil
}

func parseTopics(globs []string) (approval.Scope, error) {
	if len(globs) == 0 || len(globs) > maxGlobs {
		return nil, approval.Because(approval.NoTopics).Refuse(approval.InvalidArgument,
			"a user needs 1 to %d topic globs, such as 'client/*', or '*' for all topics", maxGlobs)
	}
	return approval.ParseScope(globs)
}

// parseEmail accepts one bare address, or none.
func parseEmail(given string) (string, error) {
	email := strings.TrimSpace(given)
	if email == "" {
		return "", nil
	}
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email || len(email) > maxEmail {
		return "", approval.Because(approval.BadEmail).Refuse(approval.InvalidArgument,
			"email %.70q must be one bare address, such as kim@example.com", email)
	}
	return email, nil
}
