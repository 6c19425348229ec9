package inbox

import (
	"strings"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/payload"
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
func (p peoplePage) Typed(name string) string { return p.r.PostForm.Get(name) }

func (v *visit) accounts() auth.Accounts { return v.users().As(v.Caller()) }

func showPeople(v *visit) error {
	list, err := v.accounts().Users(v.ctx)
	if err != nil {
		return err
	}
	page := peoplePage{visit: v, Roles: []approval.Role{approval.RoleReviewer, approval.RoleAuditor, approval.RoleAdmin}}
	for _, user := range list.Users {
		if user.Role == approval.RoleAgent {
			continue
		}
		factors, err := v.users().Factors(v.ctx, v.Caller(), user.Name)
		if err != nil {
			return err
		}
		page.People = append(page.People, person{User: user, Factors: factors})
	}
	return v.render("people", page)
}

// confirmThen is [visit.guard] for a change that tokens make without a confirmation.
func (v *visit) confirmThen(g guarded, change func() error) error {
	return v.guard(g, func(c auth.Confirmation) error {
		if err := v.users().Confirm(v.ctx, v.Caller(), c); err != nil {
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
	return v.render("link", linkPage{visit: v, Link: link, Back: back})
}

func (v *visit) issueLink(name, back string) error {
	return v.confirmThen(guarded{Key: "link", Subject: payload.Visible(name), Back: back, carried: []string{"name"}}, func() error {
		link, err := v.accounts().IssueLink(v.ctx, auth.LinkRequest{Name: name})
		return v.showLink(link, err, back)
	})
}

func linkPerson(v *visit) error { return v.issueLink(v.field("name"), peoplePath) }

func addPerson(v *visit) error {
	user := auth.NewUser{Role: approval.Role(v.field("role")), Email: v.field("email")}
	user.Name = v.field("name")
	for line := range strings.Lines(v.field("topics")) {
		if glob := strings.TrimSpace(line); glob != "" {
			user.Topics = append(user.Topics, glob)
		}
	}
	// A slip in the form must not cost a code.
	err := user.Check()
	if err == nil {
		g := guarded{Key: "person_add", Subject: user.Name, Back: peoplePath, carried: []string{"name", "role", "topics", "email"}}
		err = v.confirmThen(g, func() error {
			link, err := v.accounts().Invite(v.ctx, user)
			if approval.CodeOf(err) == approval.Conflict {
				return refuse(approval.Conflict, "people.taken", user.Name)
			}
			return v.showLink(link, err, peoplePath)
		})
	}
	if err == nil {
		return nil
	}
	v.Notice = v.explain(err)
	return showPeople(v)
}

// undoing describes a change that takes something from the person in the field "name".
func (v *visit) undoing(key string) guarded {
	return guarded{Key: key, Subject: payload.Visible(v.field("name")), Destroys: true, Back: peoplePath, carried: []string{"name"}}
}

func resetPerson(v *visit) error {
	return v.guard(v.undoing("person_reset"), func(c auth.Confirmation) error {
		link, err := v.users().ResetFactors(v.ctx, v.Caller(), v.field("name"), c)
		return v.showLink(link, err, peoplePath)
	})
}

func removePerson(v *visit) error {
	return v.confirmThen(v.undoing("person_remove"), func() error {
		removed, err := v.accounts().RemoveUser(v.ctx, auth.UserRef{Name: v.field("name")})
		return v.finish(err, peoplePath, v.say("person_remove.done", removed.Name))
	})
}
