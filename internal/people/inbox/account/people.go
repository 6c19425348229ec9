package account

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/auth"
	"github.com/countersign/countersign/internal/people/inbox/web"
)

const (
	peoplePath = "/people"
	editPath   = "/people/edit"
	// personDraft names the script's draft of a person's form.
	personDraft = "person"
)

func mountPeople(s web.Section[*visit]) {
	s.Page("GET "+peoplePath, showPeople)
	s.Page("GET "+editPath, showPerson)
	linkPerson := issueLink(func(v *visit) string { return v.Field("name") }, peoplePath)
	change{Key: "person_add", back: peoplePath, subject: newPerson, make: confirmed(addPerson)}.mount(s, "/people")
	change{Key: "person_update", back: editPath, subject: changedPerson, make: confirmed(updatePerson)}.mount(s, "/people/update")
	change{Key: "carry_out", back: peoplePath, subject: chosenChange, make: carryOut}.mount(s, "/people/carry-out")
	change{Key: "agent_owner", back: peoplePath, subject: chosenPerson, make: confirmed(changeOwner)}.mount(s, "/people/owner")
	change{Key: "link", back: peoplePath, subject: chosenPerson, make: linkPerson}.mount(s, "/people/link")
	change{Key: "person_reset", Destroys: true, back: peoplePath, subject: chosenPerson, make: resetPerson}.mount(s, "/people/reset")
	change{Key: "person_remove", Destroys: true, back: peoplePath, subject: chosenPerson, make: confirmed(removePerson)}.mount(s, "/people/remove")
}

func (v *visit) accounts() auth.Accounts { return v.Site.Users.As(v.Caller()) }

// personForm is what the template "person" shows.
type personForm struct {
	Name, Email, Role, Topics, Groups string
}

// Roles are those of people. Agents are added at a terminal.
func (personForm) Roles() []approval.Role {
	return []approval.Role{approval.RoleReviewer, approval.RoleAuditor, approval.RoleAdmin}
}

// typedPerson returns the form as it was sent, if this page is to show it again, and otherwise fallback.
func (v *visit) typedPerson(fallback personForm) personForm {
	if !v.Kept().Has("topics") {
		return fallback
	}
	return personForm{Name: v.Typed("name"), Email: v.Typed("email"), Role: v.Typed("role"), Topics: v.Typed("topics"), Groups: v.Typed("groups")}
}

type peoplePage struct {
	*visit
	People []person
	Agents []auth.User
	Asked  []askedChange
	Form   personForm
}

type person struct {
	auth.User
	auth.Factors
}

func showPeople(v *visit) error {
	list, err := v.accounts().Users(v.Ctx)
	if err != nil {
		return err
	}
	page := peoplePage{visit: v, Form: v.typedPerson(personForm{})}
	if page.Asked, err = v.askedChanges(); err != nil {
		return err
	}
	for _, user := range list.Users {
		if user.Role == approval.RoleAgent {
			page.Agents = append(page.Agents, user)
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

func (v *visit) findUser(name string) (auth.User, error) {
	list, err := v.accounts().Users(v.Ctx)
	if err != nil {
		return auth.User{}, err
	}
	name, _ = auth.ParseName(name) // nobody has a name that does not parse
	at := slices.IndexFunc(list.Users, func(user auth.User) bool { return user.Name == name })
	if at < 0 {
		return auth.User{}, web.Refuse(approval.NotFound, "reason.no_such_user")
	}
	return list.Users[at], nil
}

func showPerson(v *visit) error {
	user, err := v.findUser(cmp.Or(v.Typed("name"), v.Field("name")))
	if err != nil {
		return err
	}
	stored := personForm{Name: user.Name, Email: user.Email, Role: string(user.Role), Topics: writeTopics(user.Topics)}
	stored.Groups = writeTopics(user.Groups)
	return v.Render("person", peoplePage{visit: v, Form: v.typedPerson(stored)})
}

// topicPattern matches one topic as people type several: in quotes, or up to a
// comma, a line end or a space that follows a star.
var topicPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`["“]([^"”\n]*)["”]|['‘]([^'’\n]*)['’]|([^\s,;、，](?:[^,;、，\n]*?\* |[^,;、，\n]*))`)
})

func readTopics(typed string) (topics []string) {
	for _, match := range topicPattern().FindAllStringSubmatch(typed, -1) {
		if topic := strings.Join(match[1:3], "") + strings.TrimSpace(match[3]); topic != "" {
			topics = append(topics, topic)
		}
	}
	return topics
}

// TypedTopics shows, before a change is confirmed, how the topics were understood.
func (v *visit) TypedTopics() []string { return readTopics(v.Typed("topics")) }

// TypedGroups is the same for groups, which are typed as topics are.
func (v *visit) TypedGroups() []string { return readTopics(v.Typed("groups")) }

// writeTopics returns text that [readTopics] reads as these topics.
func writeTopics(topics []string) string {
	lines := slices.Clone(topics)
	for i, topic := range lines {
		if !slices.Equal(readTopics(topic), []string{topic}) {
			lines[i] = `"` + topic + `"`
		}
	}
	return strings.Join(lines, "\n")
}

func readPerson(fields url.Values) (auth.NewUser, error) {
	user := auth.NewUser{Role: approval.Role(fields.Get("role")), Topics: readTopics(fields.Get("topics")), Email: fields.Get("email")}
	user.Name, user.Groups = fields.Get("name"), readTopics(fields.Get("groups"))
	err := user.Check()
	return user, err
}

func newPerson(v *visit, fields url.Values) (string, error) {
	user, err := readPerson(fields)
	if _, unknown := v.findUser(user.Name); err == nil && unknown == nil {
		err = web.Refuse(approval.Conflict, "reason.name_taken", user.Name)
	}
	return user.Name, err
}

func changedPerson(v *visit, fields url.Values) (string, error) {
	if _, err := readPerson(fields); err != nil {
		return "", err
	}
	return chosenPerson(v, fields)
}

func chosenPerson(v *visit, fields url.Values) (string, error) {
	user, err := v.findUser(fields.Get("name"))
	return user.Name, err
}

func addPerson(v *visit) (web.Result, error) {
	user, _ := readPerson(v.Request.PostForm) // Invite checks it again
	return v.invite(user)
}

func (v *visit) invite(user auth.NewUser) (web.Result, error) {
	link, err := v.accounts().Invite(v.Ctx, user)
	result := v.toLink(link, peoplePath)
	result.Finished = []string{personDraft}
	return result, err
}

func updatePerson(v *visit) (web.Result, error) {
	user, _ := readPerson(v.Request.PostForm) // UpdateUser checks it again
	update := auth.UserUpdate{UserRef: user.UserRef, Role: user.Role, Topics: user.Topics, Email: &user.Email}
	if v.Request.PostForm.Has("groups") {
		update.Groups = user.Groups
	}
	return v.update(update)
}

func changeOwner(v *visit) (web.Result, error) {
	return v.update(auth.UserUpdate{UserRef: auth.UserRef{Name: v.Field("name")}, Owner: new(v.Field("owner"))})
}

func (v *visit) update(update auth.UserUpdate) (web.Result, error) {
	updated, err := v.accounts().UpdateUser(v.Ctx, update)
	result := web.Result{To: peoplePath, Notice: v.Say("person_update.done", updated.Name), Finished: []string{personDraft}}
	if updated.Name == v.Name() && !updated.Role.Has(approval.MayManage) {
		result.To = accountPath
	}
	return result, err
}

func resetPerson(v *visit, c auth.Confirmation) (web.Result, error) {
	return v.reset(v.Field("name"), c)
}

func (v *visit) reset(name string, c auth.Confirmation) (web.Result, error) {
	link, err := v.Site.Users.ResetFactors(v.Ctx, v.Caller(), name, c)
	result := web.Result{To: peoplePath}
	if link.URL != "" {
		result = v.toLink(link, peoplePath)
	}
	result.Notice = v.Say("person_reset.done", link.Name)
	return result, err
}

func removePerson(v *visit) (web.Result, error) { return v.remove(v.Field("name")) }

func (v *visit) remove(name string) (web.Result, error) {
	removed, err := v.accounts().RemoveUser(v.Ctx, auth.UserRef{Name: name})
	return web.Result{To: peoplePath, Notice: v.Say("person_remove.done", removed.Name)}, err
}
