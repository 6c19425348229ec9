package approval

import (
	"slices"
	"strings"
	"unicode"

	"github.com/countersign/countersign/internal/payload"
)

// Actor is who did something: agent:NAME, user:NAME, local:OSUSER or [System].
type Actor string

// System is the actor of what clocks and policy do.
const System Actor = "system"

// AdminName is the built-in reviewer: whoever owns the store.
const AdminName = "admin"

const maxActorName = 64

// Agent returns the actor for an agent's name, which may be self-reported.
func Agent(name string) Actor { return actor("agent:", name) }

// User returns the actor for a named person.
func User(name string) Actor { return actor("user:", name) }

// Local returns the actor for an operating-system account.
func Local(login string) Actor { return actor("local:", login) }

func actor(prefix, name string) Actor {
	name = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || payload.Hidden(r) {
			return '-'
		}
		return r
	}, strings.TrimSpace(name))
	if name == "" {
		name = "unnamed"
	}
	name, _ = payload.Shorten(name, maxActorName)
	return Actor(prefix + name)
}

// Name returns the actor without its prefix.
func (a Actor) Name() string {
	_, name, _ := strings.Cut(string(a), ":")
	return name
}

// IsUser reports whether the actor is a named person.
func (a Actor) IsUser() bool { return strings.HasPrefix(string(a), "user:") }

// Person names the human behind a verdict. Every verdict that is not from a
// named person counts as the store's owner, so nobody gains a second vote by
// changing accounts or by adding the built-in reviewer's code.
func (a Actor) Person() string {
	if a.IsUser() {
		return a.Name()
	}
	return AdminName
}

// Role says what an identity may do.
type Role string

// The roles.
const (
	RoleAgent    Role = "agent"
	RoleReviewer Role = "reviewer"
	RoleAuditor  Role = "auditor"
	RoleAdmin    Role = "admin"
	// RoleNone has no rights. It is that of a person whose groups at the issuer give no other.
	RoleNone Role = "none"
)

// Right is something that a role may do.
type Right string

// The rights.
const (
	MayRead   Right = "read items"
	MayAsk    Right = "ask for approval or carry out approved work"
	MayDecide Right = "decide"
	MayAudit  Right = "export the record"
	MayManage Right = "manage this store"
)

var rights = map[Role][]Right{
	RoleAgent:    {MayRead, MayAsk},
	RoleReviewer: {MayRead, MayAsk, MayDecide},
	RoleAuditor:  {MayRead, MayAudit},
	RoleAdmin:    {MayRead, MayAsk, MayDecide, MayAudit, MayManage},
}

// Has reports whether the role carries the right. An unknown role has none.
func (r Role) Has(right Right) bool { return slices.Contains(rights[r], right) }

// Caller is who makes a request. The zero value may do nothing.
type Caller struct {
	Actor  Actor `json:"actor"`
	Role   Role  `json:"role"`
	Topics Scope `json:"topics"`
	// Groups are a person's, and Owner is the person who answers for an agent.
	Groups []string `json:"groups,omitempty"`
	Owner  string   `json:"owner,omitzero"`
	// Proof is what this caller's verdicts prove when nothing else comes with them.
	Proof Proof `json:"proof"`
	// Authenticated is set for a token or a sign-in, and unset for a process
	// that opened the store itself.
	Authenticated bool `json:"authenticated"`
	// Mute is set for an agent that came with an access token. It passes on no verdict, even with a code.
	Mute bool `json:"-"`
	// Credential is the hash of that token or cookie. If it is set, a change checks
	// again, under its lock, that the credential is still valid.
	Credential string `json:"-"`
	// Service names the chat service of a linked account, which is then the credential.
	Service string `json:"-"`
}

// LocalAgent is an agent that reaches the store through a process on this machine.
func LocalAgent(name string, topics Scope) Caller {
	return Caller{Actor: Agent(name), Role: RoleAgent, Topics: topics, Proof: ProofChat}
}

// LocalUser is the account that opened the store. Its verdicts prove
// [ProofReviewer] only when a person is at the terminal.
func LocalUser(login string, atTerminal bool) Caller {
	caller := Caller{Actor: Local(login), Role: RoleAdmin, Topics: AllTopics(), Proof: ProofChat}
	if atTerminal {
		caller.Proof = ProofReviewer
	}
	return caller
}

// Identified is the holder of a valid token or sign-in.
func Identified(name string, role Role, topics Scope) Caller {
	if role == RoleAgent {
		return Caller{Actor: Agent(name), Role: role, Topics: topics, Proof: ProofChat, Authenticated: true}
	}
	return Caller{Actor: User(name), Role: role, Topics: topics, Proof: ProofReviewer, Authenticated: true}
}

// Require refuses a caller whose role lacks the right.
func (c Caller) Require(right Right) error {
	if !c.Role.Has(right) {
		return Because(RoleLacksRight, c.Role).Refuse(Forbidden,
			"%s has the role %q, which may not %s; use an identity that may", c.Actor, c.Role, right)
	}
	return nil
}
