package auth

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// Action is what a [UserChange] does.
type Action string

// The actions. Add gives a new user a token, and Invite a link.
const (
	ActionAdd    Action = "add"
	ActionInvite Action = "invite"
	ActionUpdate Action = "update"
	ActionRemove Action = "remove"
	ActionReset  Action = "reset"
	ActionRotate Action = "rotate"
	ActionLink   Action = "link"
	ActionChat   Action = "link_chat"
)

// UserChange is a change to a user as a second admin is shown it.
type UserChange struct {
	Action Action `json:"action"`
	UserUpdate
	ExpiresInSeconds *float64 `json:"expires_in_seconds,omitzero"`
	Service          string   `json:"service,omitzero"`
	// Currently is the user before the change, which the approval therefore also binds.
	Currently *approval.Change `json:"currently,omitzero"`
}

func changeTo(name string, action Action) UserChange {
	return UserChange{Action: action, UserUpdate: UserUpdate{UserRef: UserRef{Name: name}}}
}

func (n *NewUser) asChange(action Action) UserChange {
	change := changeTo(n.Name, action)
	change.Role, change.Topics, change.ExpiresInSeconds = n.Role, n.Topics, n.ExpiresInSeconds
	if len(n.Groups) > 0 {
		change.Groups = n.Groups
	}
	if n.Email != "" {
		change.Email = &n.Email
	}
	if n.Owner != "" {
		change.Owner = &n.Owner
	}
	return change
}

// AskedChange is a change that waits for a second admin or, once approved, for the first to carry it out.
type AskedChange struct {
	UserChange
	Item     approval.ID
	Approved bool
}

// SecondAdmin holds changes to users until another admin agrees. The queue implements it.
type SecondAdmin interface {
	// Required reports whether changes wait at present.
	Required() bool
	// Make runs commit if it can spend an approval of this change. Otherwise it asks for one, and refuses.
	Make(ctx context.Context, by approval.Caller, change UserChange, commit func() error) error
	// Asked lists a caller's open changes.
	Asked(ctx context.Context, by approval.Caller) ([]AskedChange, error)
}

// WithSecondAdmin completes a new directory. Without one, no change waits.
func (d *Directory) WithSecondAdmin(second SecondAdmin) *Directory {
	d.second = second
	return d
}

func (d *Directory) hasSecondAdmin() bool { return d.second != nil && d.second.Required() }

// waits reports whether a change needs a second admin. A credential for oneself gives no
// second identity, and a process that opened the store could write to it anyway.
func (d *Directory) waits(by approval.Caller, change UserChange) bool {
	own := by.Actor == approval.User(change.Name) && slices.Contains([]Action{ActionRotate, ActionLink, ActionChat}, change.Action)
	return by.Authenticated && !own && d.hasSecondAdmin()
}

// administer is the one way in which an admin changes a user. A change that must
// wait is first tried and rolled back, so that nobody is asked about one that would be refused.
func (d *Directory) administer(ctx context.Context, by approval.Caller, change UserChange, apply func(*store.Tx) error) error {
	commit := func() error { return d.store.Write(ctx, approval.AdminTopic, apply) }
	if !d.waits(by, change) {
		return commit()
	}
	rolledBack := approval.Refuse(approval.Conflict, "the change was only tried")
	err := d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		user, found, err := tx.User(change.Name)
		if found {
			change.Currently = new(rightsOf(&user))
		}
		if err != nil {
			return err
		}
		return cmp.Or(apply(tx), rolledBack)
	})
	if !errors.Is(err, rolledBack) {
		return err
	}
	return d.second.Make(ctx, by, change, commit)
}

// AskedChanges lists the administrator's own changes that have yet to be approved or carried out.
func (a Accounts) AskedChanges(ctx context.Context) ([]AskedChange, error) {
	if err := a.by.Require(approval.MayManage); err != nil || !a.directory.hasSecondAdmin() {
		return nil, err
	}
	return a.directory.second.Asked(ctx, a.by)
}

// OtherAdmins names those who could be the second admin for a caller: the admins of every topic.
func OtherAdmins(r store.Reader, by approval.Actor) ([]string, error) {
	users, err := r.Users()
	var names []string
	for _, user := range users {
		if user.Role.Has(approval.MayManage) && user.Topics.Holds(approval.AdminTopic) && user.Name != by.Name() {
			names = append(names, user.Name)
		}
	}
	return names, err
}
