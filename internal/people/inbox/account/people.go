package account

import (
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

const peoplePath = "/people"

type peoplePage struct {
	*visit
	People []person
	Roles  []approval.Role
}

type person struct {
	auth.User
	auth.Factors
}

// Typed returns what the visitor entered in a form that was refused.
func (p peoplePage) Typed(name string) string { return p.Request.PostForm.Get(name) }

func (v *visit) accounts() auth.Accounts { return v.Site.Users.As(v.Caller()) }

func showPeople(v *visit) error {
	list, err := v.accounts().Users(v.Ctx)
	if err != nil {
		return err
	}
	page := peoplePage{visit: v, Roles: []approval.Role{approval.RoleReviewer, approval.RoleAuditor, approval.RoleAdmin}}
	for _, user := range list.Users {
		if user.Role == approval.RoleAgent {
			continue
		}
		factors, err := v.Site.Users.Factors(v.Ctx, v.Caller(), user.Name)
		if err != nil {
			return err
		}
		page.People = append(page.People, person{User: user, Factors: factors})
	}
	return v.Render("people", page)
}

// confirmThen is [visit.guard] for a change whose own method takes no confirmation,
// because an admin's token may make it without one.
func (v *visit) confirmThen(g guarded, change func() error) error {
	return v.guard(g, func(c auth.Confirmation) error {
		if err := v.Site.Users.Confirm(v.Ctx, v.Caller(), c); err != nil {
			return err
		}
		return change()
	})
}

type linkPage struct {
	*visit
	Link auth.Link
	Back string
}

// showLink answers the POST itself, so that the secret is in no address or cookie.
func (v *visit) showLink(link auth.Link, err error, back string) error {
	if err != nil {
		return err
	}
	return v.Render("link", linkPage{visit: v, Link: link, Back: back})
}

func (v *visit) issueLink(name, back string) error {
	return v.confirmThen(guarded{Key: "link", Subject: payload.Visible(name), Back: back, carried: []string{"name"}}, func() error {
		link, err := v.accounts().IssueLink(v.Ctx, auth.LinkRequest{Name: name})
		return v.showLink(link, err, back)
	})
}

func addPerson(v *visit) error {
	user := auth.NewUser{Role: approval.Role(v.Field("role")), Email: v.Field("email")}
	user.Name = v.Field("name")
	for line := range strings.Lines(v.Field("topics")) {
		if glob := strings.TrimSpace(line); glob != "" {
			user.Topics = append(user.Topics, glob)
		}
	}
	// The form is checked first, so that a typing mistake does not use up a code.
	err := user.Check()
	if err == nil {
		g := guarded{Key: "person_add", Subject: user.Name, Back: peoplePath, carried: []string{"name", "role", "topics", "email"}}
		err = v.confirmThen(g, func() error {
			link, err := v.accounts().Invite(v.Ctx, user)
			if approval.CodeOf(err) == approval.Conflict {
				return web.Refuse(approval.Conflict, "people.taken", user.Name)
			}
			return v.showLink(link, err, peoplePath)
		})
	}
	if err == nil {
		return nil
	}
	v.Notice = v.Explain(err)
	return showPeople(v)
}

// undoing describes a change that resets or removes the person in the field "name".
func (v *visit) undoing(key string) guarded {
	return guarded{Key: key, Subject: payload.Visible(v.Field("name")), Destroys: true, Back: peoplePath, carried: []string{"name"}}
}

func resetPerson(v *visit) error {
	return v.guard(v.undoing("person_reset"), func(c auth.Confirmation) error {
		link, err := v.Site.Users.ResetFactors(v.Ctx, v.Caller(), v.Field("name"), c)
		return v.showLink(link, err, peoplePath)
	})
}

func removePerson(v *visit) error {
	return v.confirmThen(v.undoing("person_remove"), func() error {
		removed, err := v.accounts().RemoveUser(v.Ctx, auth.UserRef{Name: v.Field("name")})
		return v.finish(err, peoplePath, v.Say("person_remove.done", removed.Name))
	})
}
