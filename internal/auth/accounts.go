package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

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
