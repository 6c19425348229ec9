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

// rechecksPerBelief is how often the issuer is asked while one answer is believed, so that an outage need not lock anyone out.
const rechecksPerBelief = 4

// byIssuer is who the record says made the changes that follow from a statement.
func byIssuer() approval.Caller { return approval.Caller{Actor: approval.System} }

// SignInFromIssuer returns a cookie for a person who has just signed in at the
// issuer, and adds them if they are new. What the statement takes away is taken
// even if that leaves them refused. refreshToken may be empty.
func (d *Directory) SignInFromIssuer(ctx context.Context, said Statement, refreshToken, device string) (cookie string, err error) {
	keys, err := d.Keys(ctx)
	if err != nil {
		return "", err
	}
	noAccess := approval.Because(approval.NoGroup).Refuse(approval.Forbidden, "none of this person's groups has a role in the inbox; see oidc.groups")
	if said.personRights().Role == approval.RoleNone && said.agentTopics() != nil {
		noAccess = approval.Because(approval.OnlyAgents).Refuse(approval.Forbidden, "this person's groups admit only their agents")
	}
	var admitted bool
	err = d.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) error {
		person, agent, err := tx.LockAtIssuer(said.Issuer, said.Subject)
		if err != nil {
			return err
		}
		admitted = said.personRights().Role != approval.RoleNone
		if person.Name == "" && !admitted && said.agentTopics() == nil {
			return noAccess
		}
		if person.ConfirmedAt.IsZero() {
			if person, err = firstSignIn(tx, &said, person.Name); err != nil {
				return err
			}
			agent.Owner = person.Name
		}
		if refreshToken != "" {
			person.RefreshToken = keys.seal(refreshOwner(&person), refreshToken)
		}
		if err := believe(tx, &said, &person, &agent); err != nil || !admitted {
			return err
		}
		cookie, err = startSignIn(tx, &person, device, "")
		return err
	})
	if err == nil && !admitted {
		err = noAccess
	}
	return cookie, err
}

// firstSignIn returns the user that a person is from now on. If their agent came
// first, a stand-in was made from an access token, which seldom has a name or an
// address. The person takes its place as the owner of agents.
func firstSignIn(tx *store.Tx, said *Statement, standIn string) (store.User, error) {
	if standIn != "" {
		if err := cmp.Or(tx.RemoveUser(standIn), audit(tx, byIssuer(), approval.EventUserRemoved, approval.Change{Name: standIn})); err != nil {
			return store.User{}, err
		}
	}
	users, err := tx.Users()
	if err != nil {
		return store.User{}, err
	}
	var person store.User
	if name := holderOfAddress(users, said.Email); name != "" {
		person, err = takeOver(tx, said, name)
	} else {
		person, err = addPerson(tx, said)
	}
	for i := 0; err == nil && i < len(users); i++ {
		if standIn != "" && users[i].Owner == standIn {
			handed := users[i]
			handed.Owner = person.Name
			err = saveUpdate(tx, byIssuer(), &users[i], &handed)
		}
	}
	return person, err
}

// holderOfAddress names the one person with this address whom no issuer manages yet, if there is just one.
func holderOfAddress(users []store.User, email string) string {
	holders := slices.DeleteFunc(slices.Clone(users), func(user store.User) bool {
		return user.Issuer != "" || user.Role == approval.RoleAgent || user.Name == approval.AdminName || !strings.EqualFold(user.Email, email)
	})
	if email == "" || len(holders) != 1 {
		return ""
	}
	return holders[0].Name
}

// takeOver prepares an existing user to become the issuer's, so that one person does
// not get two votes. If that changes their role or widens their topics, their credentials
// end: an admin could have set the address, and kept the token.
func takeOver(tx *store.Tx, said *Statement, name string) (store.User, error) {
	person, _, err := tx.LockUser(name)
	if rights := said.personRights(); err != nil || rights.Role == person.Role && covers(person.Topics, rights.Topics) {
		return person, err
	}
	person.TokenHash, person.TokenExpiresAt = "", time.Time{}
	if err := reset(tx, byIssuer(), name); err != nil {
		return person, err
	}
	err = dropTOTP(tx, byIssuer(), &person)
	return person, err
}

// addPerson adds a user who has no rights yet. Rules name people, so a name that
// someone could choose for themselves at the issuer gets a mark of their subject.
func addPerson(tx *store.Tx, said *Statement) (store.User, error) {
	const longestStem, markLength = 40, 8
	stem, _ := payload.Shorten(cmp.Or(said.Email, said.Username, said.Subject), longestStem)
	mark := "-" + payload.Digest("countersign/subject/v1", said.Issuer, said.Subject)[:markLength]
	person := store.User{Role: approval.RoleNone, Topics: said.agentTopics()}
	err := addUnderFreeName(tx, said, &person, said.Email, stem+mark, "person"+mark)
	return person, err
}

// addUnderFreeName adds a user of the issuer under the first of the names that is valid and free.
func addUnderFreeName(tx *store.Tx, said *Statement, user *store.User, names ...string) error {
	user.Issuer, user.Subject, user.CreatedAt = said.Issuer, said.Subject, tx.Now()
	for _, wanted := range append(names, rand.Text()) {
		name, invalid := ParseName(wanted)
		if _, taken, err := tx.User(name); err != nil {
			return err
		} else if invalid == nil && !taken {
			user.Name = name
			break
		}
	}
	return cmp.Or(tx.AddUser(*user), audit(tx, byIssuer(), approval.EventUserAdded, rightsOf(user)))
}

// believe applies a statement that the issuer has just made to a locked person and, if they have one, their agent.
func believe(tx *store.Tx, said *Statement, person, agent *store.User) error {
	before, rights := *person, said.personRights()
	person.Issuer, person.Subject, person.Role, person.Groups = said.Issuer, said.Subject, rights.Role, said.Groups
	// Someone without a role keeps their topics, which say whose admin manages them.
	if rights.Role != approval.RoleNone {
		person.Topics = rights.Topics
	}
	if email, err := parseEmail(said.Email); err == nil && email != "" {
		person.Email = email
	}
	person.RecheckAt = tx.Now().Add(said.Believed / rechecksPerBelief)
	said.At = tx.Now()
	if err := saveConfirmed(tx, said, &before, person); err != nil || agent.Name == "" {
		return err
	}
	return believeOfAgent(tx, said, agent)
}

func believeOfAgent(tx *store.Tx, said *Statement, agent *store.User) error {
	before := *agent
	agent.Topics = said.agentTopics()
	return saveConfirmed(tx, said, &before, agent)
}

// saveConfirmed records an event only if the statement changes more than the time.
func saveConfirmed(tx *store.Tx, said *Statement, before, after *store.User) error {
	after.ConfirmedAt, after.ConfirmedUntil = said.At, said.At.Add(said.Believed)
	if err := tx.Set(store.LastConfirmation, rand.Text()); err != nil {
		return err
	}
	if sameDetails(before, after) {
		return tx.SaveUser(*after)
	}
	return saveUpdate(tx, byIssuer(), before, after)
}

// refuseIfManaged refuses a change that the issuer's next statement would undo.
func refuseIfManaged(user *store.User) error {
	if user.Issuer == "" {
		return nil
	}
	return approval.Because(approval.ManagedByIssuer, user.Name).Refuse(approval.Forbidden,
		"%s comes from single sign-on; change their groups at %s, or what those give under oidc.groups", user.Name, user.Issuer)
}
