// Package config reads what the user has configured, for every part: the
// environment, which says where state lives, and config.yaml.
package config

import (
	"time"

	"github.com/countersign/countersign/internal/policy"
)

// Config is one version of config.yaml with its defaults filled in. It is
// shared between goroutines, so nothing may change it.
type Config struct {
	policy.Policy
	// Observe is set by gate.mode: a hook then logs what it would stop, and stops only what self-protection does.
	Observe   bool
	Undo      Undo
	Limits    Limits
	Upstreams map[string]Upstream
	Notify    []Target
	// Retention is how long a server keeps the text of settled items and logged calls. Zero is for ever.
	Retention time.Duration
	// OIDC is nil without single sign-on.
	OIDC *OIDC
	// SecondAdmin makes an admin's changes to users wait for another admin.
	SecondAdmin bool

	// text is the file as it was read.
	text []byte
	// rulePrefix says whose rules these are, unless they are the user's own.
	rulePrefix string
}

// Limits bounds what one topic or identity can demand.
type Limits struct {
	// Pending is the most pending items in a topic.
	Pending int
	// Rate is the most HTTP requests a second for each identity.
	Rate int
}

// Upstream describes an MCP server. Its texts may refer to variables: see [Expand].
type Upstream struct {
	Command []string
	Env     map[string]string
	Folder  string
	URL     string
	Headers map[string]string
	// IgnoreAnnotations stops the server's read-only annotations being believed.
	IgnoreAnnotations bool
	OAuth             OAuth
	// Private hides each agent's items in the upstream's topic from other agents.
	Private bool
}

// Served reports whether the entry says how to reach the server. One that does
// not only carries settings for a proxy of that name.
func (u Upstream) Served() bool { return len(u.Command) > 0 || u.URL != "" }

func defaults() *Config {
	return &Config{Policy: *policy.Default(), Undo: DefaultUndo(), Limits: Limits{Pending: 100_000, Rate: 200}}
}
