package auth

import (
	"cmp"
	"context"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// UserUpdate changes a user. What it leaves unset stays as it is.
type UserUpdate struct {
	UserRef
	Role approval.Role `json:"role,omitzero"`
	// Topics takes the place of all the user's globs.
	Topics []string `json:"topics,omitzero"`
	// Email, if it points to an empty text, removes the address.
	Email *string `json:"email,omitzero"`
	// Groups takes the place of all the user's groups. An empty list removes them.
	Groups []string `json:"groups,omitzero"`
	// Owner, if it points to an empty text, leaves an agent without one.
	Owner *string `json:"owner,omitzero"`
}

// Check validates the update, and puts its fields in their stored form.
func (u *UserUpdate) Check() (err error) {
	if u.Role == "" && u.Topics == nil && u.Email == nil && u.Groups == nil && u.Owner == nil {
		return approval.Refuse(approval.InvalidArgument, "there is nothing to change; give a role, topics, groups, an owner or an email address")
	}
	u.Name, err = ParseName(u.Name)
	if err == nil && u.Role != "" {
		u.Role, err = parseRole(u.Role)
	}
	if err == nil && u.Topics != nil {
		u.Topics, err = parseTopics(u.Topics)
	}
	if err == nil && u.Email != nil {
		*u.Email, err = parseEmail(*u.Email)
	}
	if err == nil && u.Groups != nil {
		u.Groups, err = parseGroups(u.Groups)
	}
	if err == nil && u.Owner != nil {
		*u.Owner, err = parseOwner(*u.Owner)
	}
	return err
}

// applied returns the user after a checked update. An agent that becomes a
// person loses its owner, and a person who becomes an agent their groups.
func (u *UserUpdate) applied(user store.User) store.User {
	if user.Role = cmp.Or(u.Role, user.Role); user.Role == approval.RoleAgent {
		user.Groups = nil
	} else {
		user.Owner = ""
	}
	if u.Topics != nil {
		user.Topics = u.Topics
	}
	if u.Groups != nil {
		user.Groups = u.Groups
	}
	user.Email, user.Owner = *cmp.Or(u.Email, &user.Email), *cmp.Or(u.Owner, &user.Owner)
	return user
}

// UpdateUser changes a user's role, topics, groups, owner or address. The user keeps their
// token, sign-ins and factors. What they did and could no longer do ends: see [Withdrawal].
func (a Accounts) UpdateUser(ctx context.Context, update UserUpdate) (User, error) {
	var updated store.User
	invalid := update.Check()
	err := a.change(ctx, UserChange{Action: ActionUpdate, UserUpdate: update}, invalid, func(tx *store.Tx, user *store.User) error {
		if updated = update.applied(*user); sameDetails(user, &updated) {
			return nil
		}
		if err := a.mayUpdate(tx, user, &updated); err != nil {
			return err
		}
		return saveUpdate(tx, a.by, user, &updated)
	})
	if err != nil {
		return User{}, err
	}
	return describe(updated), nil
}

func sameRights(a, b *store.User) bool { return a.Role == b.Role && slices.Equal(a.Topics, b.Topics) }

func sameDetails(a, b *store.User) bool {
	return sameRights(a, b) && slices.Equal(a.Groups, b.Groups) && a.Owner == b.Owner && a.Email == b.Email && a.Issuer == b.Issuer
}

func (a Accounts) mayUpdate(tx *store.Tx, before, after *store.User) error {
	if err := refuseIfManaged(before); err != nil {
		return err
	}
	if before.Name == approval.AdminName && !sameRights(before, after) {
		return approval.Because(approval.BuiltInUser).Refuse(approval.Forbidden,
			"the built-in user admin keeps its role and every topic; only its email address and groups can change")
	}
	if err := cmp.Or(checkKind(after), a.mayGrant(tx, after.Topics)); err != nil || after.Owner == before.Owner {
		return err
	}
	return checkOwner(tx.Reader, after)
}

// saveUpdate stores a change to a locked user, with its event.
func saveUpdate(tx *store.Tx, by approval.Caller, before, after *store.User) error {
	if err := tx.SaveUser(*after); err != nil {
		return err
	}
	if err := endOutdatedSignIns(tx, before, after); err != nil {
		return err
	}
	return audit(tx, by, approval.EventUserUpdated, rightsOf(after))
}

// endOutdatedSignIns ends what could not be issued after an update: any sign-in
// of an agent or of someone without a role, links for an address that has changed, and links by or for the
// user that their maker could no longer make.
func endOutdatedSignIns(tx *store.Tx, before, after *store.User) error {
	if after.Role == approval.RoleAgent || after.Role == approval.RoleNone {
		return signOutEverywhere(tx, after.Name)
	}
	users, err := tx.Users()
	if err != nil {
		return err
	}
	named := make(map[string]store.User, len(users))
	for _, user := range users {
		named[user.Name] = user
	}
	return endLinks(tx, func(link issued) bool {
		if link.User == after.Name && before.Email != "" && before.Email != after.Email {
			return true
		}
		if !link.by.IsUser() || link.by.Name() == link.User {
			return false
		}
		maker := named[link.by.Name()]
		return !maker.Role.Has(approval.MayManage) || !covers(maker.Topics, named[link.User].Topics)
	})
}
