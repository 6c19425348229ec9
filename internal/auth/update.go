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
}

// Check validates the update, and puts its fields in their stored form.
func (u *UserUpdate) Check() (err error) {
	if u.Role == "" && u.Topics == nil && u.Email == nil {
		return approval.Refuse(approval.InvalidArgument, "there is nothing to change; give a role, topics or an email address")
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
	return err
}

// UpdateUser changes a user's role, topics or address. The user keeps their
// token, sign-ins and factors. What they did and could no longer do ends: see [Withdrawal].
func (a Accounts) UpdateUser(ctx context.Context, update UserUpdate) (User, error) {
	var updated store.User
	invalid := update.Check()
	err := a.change(ctx, update.Name, invalid, func(tx *store.Tx, user *store.User) error {
		updated = *user
		updated.Role = cmp.Or(update.Role, user.Role)
		if update.Topics != nil {
			updated.Topics = update.Topics
		}
		if update.Email != nil {
			updated.Email = *update.Email
		}
		sameRights := updated.Role == user.Role && slices.Equal(updated.Topics, user.Topics)
		switch {
		case sameRights && updated.Email == user.Email:
			return nil
		case !sameRights && user.Name == approval.AdminName:
			return approval.Because(approval.BuiltInUser).Refuse(approval.Forbidden,
				"the built-in user admin keeps its role and every topic; only its email address can change")
		}
		if err := a.mayGrant(tx, updated.Topics); err != nil {
			return err
		}
		if err := tx.SaveUser(updated); err != nil {
			return err
		}
		if err := endOutdatedSignIns(tx, user, &updated); err != nil {
			return err
		}
		return audit(tx, a.by, approval.EventUserUpdated, approval.Change{Name: updated.Name, Role: updated.Role, Topics: updated.Topics})
	})
	if err != nil {
		return User{}, err
	}
	return describe(updated), nil
}

// endOutdatedSignIns ends what could not be issued after an update: any sign-in
// of an agent, links for an address that has changed, and links by or for the
// user that their maker could no longer make.
func endOutdatedSignIns(tx *store.Tx, before, after *store.User) error {
	if after.Role == approval.RoleAgent {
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
	return endIssued(tx, store.SignInLink, func(link issued) bool {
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
