package auth

import (
	"slices"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/store"
)

const maxGroups = 200

// parseGroups returns groups in order, each once. A blank name stands for none.
func parseGroups(given []string) ([]string, error) {
	if len(given) > maxGroups {
		return nil, approval.Refuse(approval.TooLarge, "a user is in at most %d groups; name fewer", maxGroups)
	}
	groups := []string{}
	for _, text := range given {
		if text == "" {
			continue
		}
		group, err := approval.ParseGroup(text)
		if err != nil {
			return nil, err
		}
		groups = append(groups, group)
	}
	slices.Sort(groups)
	return slices.Compact(groups), nil
}

// parseOwner accepts a user's name, or none.
func parseOwner(given string) (string, error) {
	if given == "" {
		return "", nil
	}
	return ParseName(given)
}

// checkKind refuses what only the other kind of user can have.
func checkKind(user *store.User) error {
	switch agent := user.Role == approval.RoleAgent; {
	case agent && len(user.Groups) > 0:
		return approval.Refuse(approval.InvalidArgument, "%s is an agent, and groups hold the people who may approve; give it an owner, and no group", user.Name)
	case !agent && user.Owner != "":
		return approval.Refuse(approval.InvalidArgument, "%s is a person, and only an agent has an owner", user.Name)
	}
	return nil
}

// checkOwner refuses an owner who is not a person here, since a misspelt name would keep nobody from approving.
func checkOwner(r store.Reader, agent *store.User) error {
	if agent.Owner == "" {
		return nil
	}
	owner, found, err := r.User(agent.Owner)
	if err == nil && (!found || owner.Role == approval.RoleAgent || owner.Name == agent.Name) {
		return approval.Because(approval.NoSuchOwner, agent.Owner).Refuse(approval.InvalidArgument,
			"the owner %s is not a person here; see countersign user list", agent.Owner)
	}
	return err
}

// rightsOf is what the record says of a user who is added or changed.
func rightsOf(user *store.User) approval.Change {
	change := approval.Change{Name: user.Name, Role: user.Role, Topics: user.Topics, Groups: user.Groups, Owner: user.Owner}
	change.Issuer, change.Subject = user.Issuer, user.Subject
	return change
}

// GroupsOf returns the groups of someone who is about to decide. It refuses a
// person whom the issuer has not confirmed lately.
func GroupsOf(tx *store.Tx, by approval.Actor) ([]string, error) {
	if !by.IsUser() {
		return nil, nil
	}
	user, _, err := tx.User(by.Name())
	if err != nil {
		return nil, err
	}
	return user.Groups, requireConfirmed(&user, tx.Now())
}
