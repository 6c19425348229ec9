package account

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

// askedChange is one of the visitor's changes that needs or has a second admin's approval.
type askedChange struct{ auth.AskedChange }

// InInbox reports whether the change is one that these pages make. They show no tokens.
func (c askedChange) InInbox() bool {
	return slices.Contains([]auth.Action{auth.ActionInvite, auth.ActionUpdate, auth.ActionRemove, auth.ActionReset, auth.ActionLink}, c.Action)
}

func (v *visit) askedChanges() (changes []askedChange, err error) {
	asked, err := v.accounts().AskedChanges(v.Ctx)
	for _, change := range asked {
		changes = append(changes, askedChange{change})
	}
	return changes, err
}

func (v *visit) approvedChange(fields url.Values) (askedChange, error) {
	asked, err := v.askedChanges()
	for _, change := range asked {
		if string(change.Item) == fields.Get("id") && change.Approved && change.InInbox() {
			return change, nil
		}
	}
	return askedChange{}, cmp.Or(err, web.Refuse(approval.NotFound, "asked.gone"))
}

func chosenChange(v *visit, fields url.Values) (string, error) {
	change, err := v.approvedChange(fields)
	return change.Name, err
}

// carryOut repeats an approved change, so that nobody has to type it again.
func carryOut(v *visit, c auth.Confirmation) (web.Result, error) {
	change, err := v.approvedChange(v.Request.PostForm)
	if err != nil {
		return web.Result{}, err
	}
	if change.Action == auth.ActionReset {
		return v.reset(change.Name, c)
	}
	if err := v.Site.Users.Confirm(v.Ctx, v.Caller(), c); err != nil {
		return web.Result{}, err
	}
	switch change.Action {
	case auth.ActionInvite:
		user := auth.NewUser{Role: change.Role, Topics: change.Topics, Groups: change.Groups, Email: *cmp.Or(change.Email, new(""))}
		user.Name = change.Name
		return v.invite(user)
	case auth.ActionUpdate:
		return v.update(change.UserUpdate)
	case auth.ActionRemove:
		return v.remove(change.Name)
	default:
		link, err := v.accounts().IssueLink(v.Ctx, auth.LinkRequest{Name: change.Name})
		return v.toLink(link, peoplePath), err
	}
}

// awaitsAdmin tells a change that has been asked for from one that was refused.
func awaitsAdmin(err error) bool {
	return err != nil && approval.AsRefusal(err).Reason == approval.AwaitsAdmin
}
