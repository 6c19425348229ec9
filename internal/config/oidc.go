package config

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/policy"
)

// leastRecheck leaves time to ask an issuer again after it has failed once.
const leastRecheck = 5 * time.Minute

// OIDC describes the issuer through which people sign in. Its texts may refer to variables: see [OIDC.Resolve].
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	// Groups is by each group's name exactly as the issuer writes it.
	Groups      map[string]GroupRights
	GroupsClaim string
	// Scopes are asked for at sign-in. Nil selects the usual ones that the issuer offers.
	Scopes []string
	// Recheck is how long the issuer's word about someone's groups is believed.
	Recheck time.Duration
	// Audience is accepted in an access token, besides the server's own address.
	Audience string
	// MCPScopes are those that MCP clients are told to ask for.
	MCPScopes []string
}

// GroupRights is what a group gives its members.
type GroupRights struct {
	Role   approval.Role
	Topics approval.Scope
}

func (c *Config) readOIDC(node *yaml.Node) error {
	o := &OIDC{GroupsClaim: "groups", Recheck: time.Hour}
	err := keys{
		"issuer":        scalar(&o.Issuer, pasted(verbatim)),
		"client_id":     text(&o.ClientID),
		"client_secret": text(&o.ClientSecret),
		"groups":        o.readGroups,
		"groups_claim":  text(&o.GroupsClaim),
		"scopes":        list(&o.Scopes, oauthScope),
		"recheck":       scalar(&o.Recheck, positiveDuration),
		"mcp":           keys{"audience": text(&o.Audience), "scopes": list(&o.MCPScopes, oauthScope)}.read,
	}.read(node)
	switch {
	case err != nil:
		return err
	case o.Issuer == "" || o.ClientID == "":
		return errors.New("needs an issuer and a client_id")
	case len(o.Groups) == 0:
		return errors.New(`needs groups, or nobody gets in; write them like {finance: {role: reviewer, topic: ["client/*"]}}`)
	case o.Recheck < leastRecheck:
		return errors.New("has a recheck below 5m, which one slow answer of the issuer could outlast")
	}
	c.OIDC = o
	if strings.Contains(o.Issuer, "${") {
		return nil
	}
	return o.check()
}

func (o *OIDC) readGroups(node *yaml.Node) error {
	o.Groups = map[string]GroupRights{}
	folded := map[string]bool{}
	return entries(node, func(key, value *yaml.Node) error {
		var rights GroupRights
		name, invalid := approval.ParseGroup(key.Value)
		err := keys{"role": scalar(&rights.Role, role), "topic": list(&rights.Topics, pasted(topicGlob))}.read(value)
		switch {
		case invalid != nil:
			return errors.New("is not one group's name in full")
		case err != nil:
			return err
		case folded[name]:
			return errors.New("differs from another group only in letter case, which rules cannot tell apart")
		case rights.Role == "" || rights.Topics == nil:
			return errors.New(`needs a role and a topic, as in {role: reviewer, topic: ["client/*"]}`)
		}
		o.Groups[key.Value], folded[name] = rights, true
		return nil
	})
}

func role(value string) (approval.Role, error) {
	if role := approval.Role(policy.Fold(value)); role.Has(approval.MayRead) {
		return role, nil
	}
	return "", fmt.Errorf("must be agent, reviewer, auditor or admin, not %q", value)
}

func topicGlob(value string) (string, error) {
	scope, err := approval.ParseScope([]string{value})
	if err != nil {
		return "", fmt.Errorf("is no glob of topics: %s", approval.AsRefusal(err).Message)
	}
	return scope[0], nil
}

// oauthScope accepts the characters that RFC 6749 does.
func oauthScope(value string) (string, error) {
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }) {
		return "", fmt.Errorf("%q is not one scope; write them as a list, like [profile, email]", value)
	}
	return value, nil
}

// Resolve returns the settings with their variables filled in.
func (o OIDC) Resolve() (OIDC, error) {
	var errs [3]error
	o.Issuer, errs[0] = Expand(o.Issuer)
	o.ClientID, errs[1] = Expand(o.ClientID)
	o.ClientSecret, errs[2] = Expand(o.ClientSecret)
	if err := cmp.Or(errs[:]...); err != nil {
		return OIDC{}, err
	}
	if err := o.check(); err != nil {
		return OIDC{}, fmt.Errorf("oidc %w", err)
	}
	return o, nil
}

func (o *OIDC) check() error {
	switch {
	case !IsProtected(o.Issuer):
		return fmt.Errorf("has the issuer %q; give an https URL, or an http one on this machine", o.Issuer)
	case o.Audience == o.ClientID:
		return errors.New("has its client_id as mcp.audience, so an ID token would pass for an access token; register the server as an API of its own")
	}
	return nil
}
