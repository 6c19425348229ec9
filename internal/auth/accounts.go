package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/store"
)

const (
	maxName      = 64
	maxEmail     = 254
	maxGlobs     = 1000
	maxTokenLife = 100 * 365 * 24 * time.Hour
	// tokenPrefix lets people and secret scanners recognise a token.
	tokenPrefix = "csign_"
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

// Accounts is the directory as one administrator sees it. Users with a topic
// beyond the administrator's own are out of reach, and look absent.
type Accounts struct {
	directory *Directory
	by        approval.Caller
}

// As returns the directory as this caller sees it.
func (d *Directory) As(by approval.Caller) Accounts { return Accounts{directory: d, by: by} }

// Users lists the users whom the administrator manages.
func (a Accounts) Users(ctx context.Context) (list UserList, err error) {
	if err := a.by.Require(approval.MayManage); err != nil {
		return UserList{}, err
	}
	err = a.directory.store.Read(ctx, func(r store.Reader) error {
		users, err := r.Users()
		for _, user := range users {
			if covers(a.by.Topics, user.Topics) {
				list.Users = append(list.Users, describe(user))
			}
		}
		return err
	})
	return list, err
}

// AddUser adds a user with a first token.
func (a Accounts) AddUser(ctx context.Context, request NewUser) (Issued, error) {
	var issued Issued
	err := a.add(ctx, request, ActionAdd, func(tx *store.Tx, user *store.User) error {
		issued = issue(user, request.TokenRequest, tx.Now())
		return tx.SaveUser(*user)
	})
	if err != nil {
		return Issued{}, err
	}
	return issued, nil
}

// Invite adds a person who has no token, and returns their first link.
func (a Accounts) Invite(ctx context.Context, request NewUser) (link Link, err error) {
	err = a.add(ctx, request, ActionInvite, func(tx *store.Tx, user *store.User) error {
		link, err = addLink(tx, a.by, user, invitationLife)
		return err
	})
	return linkUnless(link, err)
}

// add stores a user, together with the credential that equip gives them.
func (a Accounts) add(ctx context.Context, request NewUser, action Action, equip func(*store.Tx, *store.User) error) error {
	if err := a.by.Require(approval.MayManage); err != nil {
		return err
	}
	if err := request.Check(); err != nil {
		return err
	}
	return a.directory.administer(ctx, a.by, request.asChange(action), func(tx *store.Tx) error {
		if err := a.mayGrant(tx, request.Topics); err != nil {
			return err
		}
		if _, taken, err := tx.User(request.Name); err != nil {
			return err
		} else if taken {
			return approval.Because(approval.NameTaken, request.Name).Refuse(approval.Conflict,
				"the user %s exists; choose another name, or get a new token with countersign user rotate %[1]s", request.Name)
		}
		user := request.stored()
		user.CreatedAt = tx.Now()
		if err := checkOwner(tx.Reader, &user); err != nil {
			return err
		}
		if err := tx.AddUser(user); err != nil {
			return err
		}
		if err := audit(tx, a.by, approval.EventUserAdded, rightsOf(&user)); err != nil {
			return err
		}
		return equip(tx, &user)
	})
}

// mayGrant refuses topics beyond the administrator's own.
func (a Accounts) mayGrant(tx *store.Tx, topics approval.Scope) error {
	own, err := currentTopics(tx, a.by)
	if err == nil && !covers(own, topics) {
		return approval.Because(approval.OutsideTopics).Refuse(approval.Forbidden,
			"%s can grant only topics within %q", a.by.Actor, own)
	}
	return err
}

// RotateToken replaces a user's token. That ends the old one, the user's sign-ins
// and the links that they made, since a token can make those. Their votes and
// grants stay: rotation is routine, and says nothing against the user.
func (a Accounts) RotateToken(ctx context.Context, request TokenRequest) (Issued, error) {
	var issued Issued
	invalid := request.check()
	change := changeTo(request.Name, ActionRotate)
	change.ExpiresInSeconds = request.ExpiresInSeconds
	err := a.change(ctx, change, invalid, func(tx *store.Tx, user *store.User) error {
		if actsForPerson(user) {
			return refuseIfManaged(user)
		}
		issued = issue(user, request, tx.Now())
		if err := cmp.Or(tx.SaveUser(*user), signOutEverywhere(tx, user.Name)); err != nil {
			return err
		}
		return audit(tx, a.by, approval.EventTokenRotated, approval.Change{Name: user.Name})
	})
	if err != nil {
		return Issued{}, err
	}
	return issued, nil
}

// RemoveUser deletes a user and its credentials. Its events stay on record, and
// what they would still bring about ends: see [Withdrawal].
func (a Accounts) RemoveUser(ctx context.Context, ref UserRef) (removed User, err error) {
	name, invalid := ParseName(ref.Name)
	err = a.change(ctx, changeTo(name, ActionRemove), invalid, func(tx *store.Tx, user *store.User) error {
		if user.Name == approval.AdminName {
			return approval.Because(approval.BuiltInUser).Refuse(approval.Forbidden,
				"the built-in user admin cannot be removed; end its token with countersign user rotate admin")
		}
		removed = describe(*user)
		if err := cmp.Or(signOutEverywhere(tx, user.Name), removeAgentOf(tx, a.by, user), tx.RemoveUser(user.Name)); err != nil {
			return err
		}
		return audit(tx, a.by, approval.EventUserRemoved, rightsOf(user))
	})
	return removed, err
}

// change runs fn on a locked user whom the administrator manages.
func (a Accounts) change(ctx context.Context, change UserChange, invalid error, fn func(*store.Tx, *store.User) error) error {
	if err := a.by.Require(approval.MayManage); err != nil {
		return err
	}
	if invalid != nil {
		return invalid
	}
	return a.directory.administer(ctx, a.by, change, onUser(a.by, change.Name, fn))
}

func issue(user *store.User, request TokenRequest, now time.Time) Issued {
	token := tokenPrefix + rand.Text() + rand.Text()
	user.TokenHash, user.TokenExpiresAt = hashToken(token), time.Time{}
	if life := request.ExpiresInSeconds; life != nil {
		user.TokenExpiresAt = now.Add(time.Duration(*life * float64(time.Second))).Truncate(time.Microsecond)
	}
	return Issued{User: describe(*user), Token: token}
}

// IsToken reports whether a text has the form of a user's token.
func IsToken(text string) bool { return strings.HasPrefix(text, tokenPrefix) }

// hashToken needs no salt or stretching, because a token is too random to guess.
func hashToken(token string) string { return payload.Digest("countersign/token/v1", token) }

// covers reports whether every topic of inner is one of outer's. It reads each
// inner glob as plain text, whose stars only an outer star can match.
func covers(outer, inner approval.Scope) bool {
	return !slices.ContainsFunc(inner, func(glob string) bool {
		if glob == "*" {
			return !outer.Holds(approval.AdminTopic)
		}
		return !outer.Holds(approval.Topic(glob))
	})
}
