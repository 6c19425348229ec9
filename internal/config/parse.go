package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/countersign/countersign/internal/policy"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/approval"
)

// Parse reads the text of a config.yaml and compiles all of its conditions.
// An error names its line.
func Parse(data []byte) (*Config, error) {
	c, err := parse(data)
	if err != nil {
		return nil, err
	}
	for _, rule := range c.Rules {
		if rule.When == nil {
			continue
		}
		if err := rule.When.Check(); err != nil {
			return nil, located(err, rule.When.Line, "when")
		}
	}
	return c, nil
}

// parse leaves each condition to be compiled when it is first needed.
func parse(data []byte) (*Config, error) {
	c := defaults()
	if c.text = data; data == nil {
		return c, nil
	}
	if err := readDocument(data, c.keys()); err != nil {
		return nil, err
	}
	return c, nil
}

func readDocument(data []byte, known keys) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for read := false; ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return syntaxError(err)
		}
		root := document.Content[0]
		if isNull(root) {
			continue
		}
		if read {
			return errorAt(document.Line, "a second document starts here; remove the --- and join the two")
		}
		if err := known.read(root); err != nil {
			return located(err, root.Line, "the file")
		}
		read = true
	}
}

// syntaxError supplies the line that the YAML library leaves out when it is the first.
func syntaxError(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if !strings.HasPrefix(message, "line ") {
		message = "line 1 or later: " + message
	}
	return fmt.Errorf("%s (not valid YAML; a value that starts with *, ! or {, or has a colon, needs quotes)", message)
}

func (c *Config) keys() keys {
	return keys{
		"gate": keys{
			"mode":       scalar(&c.Observe, observes),
			"proof":      scalar(&c.Gate.Proof, proof),
			"expires":    stated(&c.Gate.Expires, &c.Gate.StatedExpires),
			"run_within": stated(&c.Gate.RunWithin, &c.Gate.StatedRunWithin),
			"hold":       scalar(&c.Gate.Hold, duration),
			"unmatched":  scalar(&c.Gate.Unmatched, effectAmong(approval.Allow, approval.Ask)),
		}.read,
		"limits": keys{
			"pending": scalar(&c.Limits.Pending, positive),
			"rate":    scalar(&c.Limits.Rate, positive),
		}.read,
		"undo":         c.Undo.read,
		"rules":        each("a rule", c.readRule),
		"oidc":         c.readOIDC,
		"second_admin": scalar(&c.SecondAdmin, boolean),
		"upstreams":    c.readUpstreams,
		"retention":    scalar(&c.Retention, retention),
		"notify":       each("a target", c.readTarget),
	}
}

func (c *Config) readUpstreams(node *yaml.Node) error {
	c.Upstreams = map[string]Upstream{}
	return entries(node, func(name, value *yaml.Node) error {
		var u Upstream
		err := keys{
			"command":            list(&u.Command, verbatim),
			"env":                textMap(&u.Env),
			"folder":             text(&u.Folder),
			"url":                text(&u.URL),
			"headers":            textMap(&u.Headers),
			"ignore_annotations": scalar(&u.IgnoreAnnotations, boolean),
			"oauth":              u.OAuth.read,
			"private":            scalar(&u.Private, boolean),
		}.read(value)
		switch {
		case err != nil:
			return err
		case name.Value == "" || strings.ContainsAny(name.Value, "/* \t"):
			return errors.New("cannot name an upstream, since it becomes part of a URL; use letters, digits and dashes")
		case u.Command != nil && u.URL != "":
			return errors.New("has both command and url; keep one")
		case u.Command == nil && (u.Env != nil || u.Folder != ""):
			return errors.New("has env or folder, which need a command")
		case u.URL == "" && u.Headers != nil:
			return errors.New("has headers, which need a url")
		case u.OAuth.Enabled && (u.Command != nil || u.hasAuthorization()):
			return errors.New("has oauth, which goes with neither a command nor an Authorization header")
		case len(value.Content) == 0:
			return errors.New("needs a command or a url")
		}
		c.Upstreams[name.Value] = u
		return nil
	})
}

func proof(value string) (approval.Proof, error) {
	proof, err := approval.ParseProof(policy.Fold(value))
	if err != nil {
		return "", fmt.Errorf("must be chat, host, reviewer, totp or passkey, not %q", value)
	}
	return proof, nil
}

func effectAmong(effects ...approval.Effect) func(string) (approval.Effect, error) {
	return func(value string) (approval.Effect, error) {
		var names []string
		for _, effect := range effects {
			if policy.Fold(value) == effect.String() {
				return effect, nil
			}
			names = append(names, effect.String())
		}
		return approval.Deny, fmt.Errorf("must be one of %s, not %q", strings.Join(names, ", "), value)
	}
}
