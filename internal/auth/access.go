package auth

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

// agentSuffix follows a person's name in that of the agent which all their access tokens act as.
const agentSuffix = "+mcp"

// actsForPerson reports whether a user is the agent behind someone's access tokens.
func actsForPerson(user *store.User) bool {
	return user.Issuer != "" && user.Role == approval.RoleAgent
}

// credentialOf returns what stands for a user's token: its hash or, for the agent
// behind access tokens, a text that is no hash and that a namesake would not share.
func credentialOf(user *store.User) string {
	if actsForPerson(user) {
		return "access " + user.Name + " " + strconv.FormatInt(user.CreatedAt.UnixMicro(), 10)
	}
	return user.TokenHash
}

// VerifyAgent returns the credential of a valid access token that makes this statement and
// expires then. Its topics follow the issuer's latest word, from this token, another or a sign-in.
func (r *Roster) VerifyAgent(ctx context.Context, said Statement, expires time.Time) (*Credential, error) {
	var person, agent store.User
	err := r.store.Read(ctx, func(db store.Reader) (err error) {
		person, agent, err = db.AtIssuer(said.Issuer, said.Subject)
		return err
	})
	if news, isNews := latest(said, &person, &agent); err == nil && isNews && (agent.Name != "" || news.agentTopics() != nil) {
		agent, err = r.updateAgent(ctx, said)
	}
	switch {
	case err != nil:
		return nil, err
	case said.Groups == nil && !r.store.Now().Before(agent.ConfirmedUntil):
		return nil, approval.Refuse(approval.Forbidden,
			"the access token names no groups, and none are known from a recent sign-in; sign in to the inbox with single sign-on, and try again")
	case len(agent.Topics) == 0:
		return nil, approval.Refuse(approval.Forbidden, "none of this person's groups lets an agent ask here; ask an administrator to map one under oidc.groups")
	case !r.store.Now().Before(agent.ConfirmedUntil):
		return nil, approval.Refuse(approval.Unauthenticated, "the groups in the access token are too old to be believed; get a new token")
	}
	key := credentialOf(&agent)
	if known := r.reading.Load().tokens[key]; known != nil && !known.agrees(&agent) {
		if err := r.Refresh(); err != nil {
			return nil, err
		}
	}
	shared, err := r.find(key)
	if err != nil {
		return nil, err
	}
	return &Credential{Caller: shared.Caller, Valid: shared.Valid, lasts: max(expires.Sub(r.store.Now()), time.Nanosecond)}, nil
}

func (c *Credential) agrees(agent *store.User) bool {
	return c.Valid.Err() == nil && c.Caller.Owner == agent.Owner && slices.Equal(c.Caller.Topics, agent.Topics) &&
		c.confirmed.Load().Equal(agent.ConfirmedUntil)
}

// latest returns the later of an access token's statement and the person's own, and whether the agent has yet to follow it.
func latest(said Statement, person, agent *store.User) (_ Statement, isNews bool) {
	if said.Groups == nil || !said.At.After(person.ConfirmedAt) {
		said.Groups, said.At = person.Groups, person.ConfirmedAt
	}
	return said, said.At.After(agent.ConfirmedAt)
}

// updateAgent never changes a person's own rights, since an issuer may put only some groups in an access token.
func (r *Roster) updateAgent(ctx context.Context, token Statement) (agent store.User, err error) {
	err = r.store.Write(ctx, approval.AdminTopic, func(tx *store.Tx) (err error) {
		var person store.User
		person, agent, err = tx.LockAtIssuer(token.Issuer, token.Subject)
		said, isNews := latest(token, &person, &agent)
		if err != nil || !isNews {
			return err
		}
		if agent.Name == "" {
			err = refuseIfRemovedSince(tx, &token)
		}
		if err == nil && person.Name == "" {
			person, err = addPerson(tx, &said)
		}
		if err == nil && agent.Name == "" {
			agent = store.User{Role: approval.RoleAgent, Topics: said.agentTopics(), Owner: person.Name}
			err = addUnderFreeName(tx, &said, &agent, person.Name+agentSuffix)
		}
		if err != nil {
			return err
		}
		return believeOfAgent(tx, &said, &agent)
	})
	return agent, err
}

// refuseIfRemovedSince keeps an access token from bringing back the user whose removal ended it.
func refuseIfRemovedSince(tx *store.Tx, token *Statement) error {
	removals, err := tx.AdminEventsSince(token.At, approval.EventUserRemoved)
	for _, removal := range removals {
		facts, err := removal.ReadFacts()
		if err != nil {
			return err
		}
		if gone := facts.Change; gone != nil && gone.Issuer == token.Issuer && gone.Subject == token.Subject {
			return approval.Refuse(approval.Unauthenticated, "the access token is from before its user was removed; get a new token")
		}
	}
	return err
}

// removeAgentOf removes the agent behind a person's access tokens, if there is one.
func removeAgentOf(tx *store.Tx, by approval.Caller, person *store.User) error {
	if person.Issuer == "" || actsForPerson(person) {
		return nil
	}
	_, agent, err := tx.LockAtIssuer(person.Issuer, person.Subject)
	if agent.Name == "" {
		return err
	}
	if err := tx.RemoveUser(agent.Name); err != nil {
		return err
	}
	return audit(tx, by, approval.EventUserRemoved, rightsOf(&agent))
}
