package config

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/policy"
)

// OAuth says how the gate signs in to an upstream. With only Enabled set, all is
// discovered and the gate registers itself. ClientID, ClientSecret and Issuer may refer to variables.
type OAuth struct {
	Enabled                bool
	ClientID, ClientSecret string
	// Unattended selects the client credentials grant, which needs no person.
	Unattended bool
	// Issuer, if set, is the only authorization server that is accepted.
	Issuer string
	// Scopes replace those that the upstream suggests.
	Scopes []string
	// RedirectURL is the loopback address at which a login ends. By default it takes a free port.
	RedirectURL string
}

func (o *OAuth) read(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return scalar(&o.Enabled, boolean)(node)
	}
	o.Enabled = true
	err := keys{
		"client_id":     text(&o.ClientID),
		"client_secret": text(&o.ClientSecret),
		"grant":         scalar(&o.Unattended, isUnattended),
		"issuer":        text(&o.Issuer),
		"scopes":        list(&o.Scopes, verbatim),
		"redirect_url":  text(&o.RedirectURL),
	}.read(node)
	switch {
	case err != nil:
		return err
	case o.ClientSecret != "" && o.ClientID == "":
		return errors.New("has a client_secret, which needs a client_id")
	case o.Unattended && o.ClientSecret == "":
		return errors.New("needs a client_id and a client_secret for the grant client_credentials")
	}
	return nil
}

func isUnattended(grant string) (bool, error) {
	switch policy.Fold(grant) {
	case "client_credentials":
		return true, nil
	case "authorization_code":
		return false, nil
	}
	return false, fmt.Errorf("must be authorization_code or client_credentials, not %q", grant)
}

func (u Upstream) hasAuthorization() bool {
	for name := range u.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	return false
}

// UpstreamTopic returns the topic of an upstream's held calls.
func UpstreamTopic(name string) approval.Topic { return approval.Topic("gate/" + name) }

// PrivateTopics lists the topics of the private upstreams, as they are stored.
func (c *Config) PrivateTopics() (topics []approval.Topic) {
	for name, u := range c.Upstreams {
		if u.Private {
			topic, _ := approval.ParseTopic(string(UpstreamTopic(name))) // nothing is stored under one that is refused
			topics = append(topics, topic)
		}
	}
	return topics
}

// retention refuses minutes, since 6m that was meant as months would erase everything.
func retention(value string) (time.Duration, error) {
	if strings.HasSuffix(policy.Fold(value), "m") {
		return 0, fmt.Errorf("%q would be minutes; give days, such as 180d", value)
	}
	return positiveDuration(value)
}
