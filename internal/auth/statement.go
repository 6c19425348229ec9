package auth

import (
	"slices"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Statement is what the issuer has said about a person, with what their groups give here.
type Statement struct {
	Issuer, Subject string
	// Username only suggests a name. Email is set only if the issuer has verified it.
	Username, Email string
	// Groups are in their stored form. Only an access token may leave them unstated, as nil.
	Groups []string
	// At is when an access token was issued. Other statements are taken as they are made.
	At time.Time

	// Mapping is by each group's stored name.
	Mapping map[string]Rights
	// Believed is for how long the groups count.
	Believed time.Duration
}

// Rights is what a group gives its members.
type Rights struct {
	Role   approval.Role
	Topics approval.Scope
}

// personRights returns the highest role that the groups give a person, in the
// topics of the groups that give that role. So an auditor of every topic who
// reviews one does not come to review them all.
func (s *Statement) personRights() Rights {
	for _, role := range []approval.Role{approval.RoleAdmin, approval.RoleReviewer, approval.RoleAuditor} {
		if topics := s.topicsWhere(func(given approval.Role) bool { return given == role }); topics != nil {
			return Rights{Role: role, Topics: topics}
		}
	}
	return Rights{Role: approval.RoleNone}
}

// agentTopics returns those in which the groups let the person's agent ask.
func (s *Statement) agentTopics() approval.Scope {
	return s.topicsWhere(func(given approval.Role) bool { return given.Has(approval.MayAsk) })
}

func (s *Statement) topicsWhere(counts func(approval.Role) bool) (topics approval.Scope) {
	for _, group := range s.Groups {
		if rights := s.Mapping[group]; counts(rights.Role) {
			topics = append(topics, rights.Topics...)
		}
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}
