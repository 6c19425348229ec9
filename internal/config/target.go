package config

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
)

// TargetType is the protocol that a [Target] speaks.
type TargetType string

// The types of target.
const (
	Webhook TargetType = "webhook"
	Ntfy    TargetType = "ntfy"
	Slack   TargetType = "slack"
	SMTP    TargetType = "smtp"
	// People decide through these two: see [Bot].
	Telegram TargetType = "telegram"
	SlackApp TargetType = "slack_app"
	// Desktop is told by the gate that holds a call, and not by a server.
	Desktop TargetType = "desktop"
)

const targetTypes = "webhook, ntfy, slack, smtp, telegram, slack_app or desktop"

// The schemes of an SMTP target.
const (
	SchemeSTARTTLS = "smtp"
	SchemeSMTPS    = "smtps"
	SchemePlain    = "smtp+plain"
)

// Target is a place to send notifications. Its texts may refer to variables: see [Target.Resolve].
type Target struct {
	// Name is the type and the target's place among those of that type, as in
	// ntfy-1. It stands for the target wherever its URL must not be seen.
	Name string
	// Key is the same for as long as the type, URL and recipients are written the same.
	Key  string
	Line int

	Type   TargetType
	URL    string
	Secret string
	From   string
	To     []string
	// Topic limits the target to some topics. Nil means all.
	Topic       policy.Globs
	MinPriority int
	// Language is that of the messages to people: en, ko or ja. Empty means en.
	Language string

	// Content lets a bot show what an item would do, and so offer to approve it.
	Content bool
	// AppToken and Channel are a Slack app's. Without a channel it writes to each linked reviewer.
	AppToken, Channel string
}

// Endpoint is a [Target] with its variables filled in and its values checked.
type Endpoint struct {
	URL *url.URL
	// Secret is a webhook's decoded key, ntfy's token or the SMTP password.
	Secret string
	From   *mail.Address
	To     []*mail.Address
}

// Resolve reads the variables that the target refers to. Its errors quote no value.
func (t Target) Resolve() (e Endpoint, err error) {
	failures := []error{
		resolve(&e.URL, "url", t.URL, t.parseURL),
		resolve(&e.Secret, "secret", t.Secret, t.parseSecret),
		resolve(&e.From, "from", t.From, parseAddress),
	}
	e.To = make([]*mail.Address, len(t.To))
	for i, to := range t.To {
		failures = append(failures, resolve(&e.To[i], "to", to, parseAddress))
	}
	if err := cmp.Or(failures...); err != nil {
		return Endpoint{}, err
	}
	return e, t.checkLogin(e.URL)
}

func resolve[T any](into *T, key, written string, parse func(string) (T, error)) error {
	value, err := Expand(written)
	if err != nil || value == "" {
		return err
	}
	if *into, err = parse(strings.TrimSpace(value)); err != nil {
		return fmt.Errorf("%s %w", key, err)
	}
	return nil
}

// checked keeps a text as it is written, and checks it now unless it refers to a variable.
func checked[T any](parse func(string) (T, error)) func(string) (string, error) {
	return func(value string) (_ string, err error) {
		if !strings.Contains(value, "${") {
			_, err = parse(strings.TrimSpace(value))
		}
		return value, err
	}
}

func (c *Config) readTarget(node *yaml.Node) error {
	t := Target{Line: node.Line}
	known := keys{
		"type":         scalar(&t.Type, targetType),
		"url":          scalar(&t.URL, checked(t.parseURL)),
		"topic":        globs(&t.Topic),
		"min_priority": scalar(&t.MinPriority, priority),
	}
	// The type says which other keys there are, wherever it stands among them.
	err := entries(node, func(key, value *yaml.Node) error {
		if key.Value != "type" {
			return nil
		}
		return known["type"](value)
	})
	if err != nil || t.Type == "" {
		return cmp.Or(err, errors.New("needs a type: "+targetTypes))
	}
	if t.Type == Desktop {
		delete(known, "url")
	} else if t.Type != Slack {
		known["secret"] = scalar(&t.Secret, checked(t.parseSecret))
	}
	if t.Type != Webhook {
		known["language"] = scalar(&t.Language, language)
	}
	if t.Type == SMTP {
		known["from"], known["to"] = scalar(&t.From, checked(parseAddress)), list(&t.To, checked(parseAddress))
	}
	if t.Type.IsBot() {
		known["content"] = scalar(&t.Content, boolean)
	}
	if t.Type == SlackApp {
		known["app_token"], known["channel"] = scalar(&t.AppToken, checked(appToken)), scalar(&t.Channel, checked(channelID))
	}
	switch err := known.read(node); {
	case err != nil:
		return err
	case t.Type.IsBot() && t.Secret == "":
		return errors.New("needs the bot's token as its secret")
	case t.Type == SlackApp && t.AppToken == "":
		return errors.New("of type slack_app needs an app_token, which starts with xapp-")
	case t.Type.IsBot(), t.Type == Desktop:
	case t.URL == "":
		return errors.New("needs a url")
	case t.Type == Webhook && t.Secret == "":
		return errors.New("of type webhook needs a secret to sign with; " + makeSecret)
	case t.Type == SMTP && t.From == "":
		return errors.New("of type smtp needs a from address")
	case !strings.Contains(t.URL, "${"):
		address, _ := t.parseURL(strings.TrimSpace(t.URL)) // checked above
		if err := t.checkLogin(address); err != nil {
			return err
		}
	}
	c.addTarget(t)
	return nil
}

func (c *Config) addTarget(t Target) {
	ofType, duplicates := 1, 0
	for _, other := range c.Notify {
		if other.Type == t.Type {
			ofType++
			if other.URL == t.URL && slices.Equal(other.To, t.To) {
				duplicates++
			}
		}
	}
	t.Name = fmt.Sprintf("%s-%d", t.Type, ofType)
	t.Key = payload.Digest("countersign/target/v1", append([]string{string(t.Type), t.URL, strconv.Itoa(duplicates)}, t.To...)...)[:16]
	c.Notify = append(c.Notify, t)
}

func targetType(value string) (TargetType, error) {
	if t := TargetType(policy.Fold(value)); slices.Contains([]TargetType{Webhook, Ntfy, Slack, SMTP, Telegram, SlackApp, Desktop}, t) {
		return t, nil
	}
	return "", fmt.Errorf("must be %s, not %.30q", targetTypes, value)
}

func language(value string) (string, error) {
	if tag := policy.Fold(value); slices.Contains([]string{"en", "ko", "ja"}, tag) {
		return tag, nil
	}
	return "", fmt.Errorf("must be en, ko or ja, not %.30q", value)
}

func priority(value string) (int, error) {
	number, err := strconv.Atoi(policy.Fold(value))
	if err != nil || number < 0 || number > 100 {
		return 0, fmt.Errorf("must be a whole number from 0 to 100, not %q", value)
	}
	return number, nil
}

func (t *Target) parseURL(text string) (*url.URL, error) {
	const topicCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_"
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" {
		address = &url.URL{}
	}
	if t.Type == SMTP {
		if !slices.Contains([]string{SchemeSTARTTLS, SchemeSMTPS, SchemePlain}, address.Scheme) || len(address.Path) > 1 || address.RawQuery != "" {
			return nil, errors.New("must be like smtp://USER@mail.example.com:587, with the scheme smtp (STARTTLS), smtps (TLS) or smtp+plain, and nothing after the port")
		}
		return address, nil
	}
	if address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("must start with https:// or http:// and a host")
	}
	if _, topic := path.Split(address.Path); t.Type == Ntfy && (topic == "" || len(topic) > 64 || strings.Trim(strings.ToLower(topic), topicCharacters) != "") {
		return nil, errors.New("must end with the ntfy topic, of up to 64 letters, digits, - and _, as in https://ntfy.sh/TOPIC")
	}
	return address, nil
}

func (t Target) checkLogin(address *url.URL) error {
	_, inURL := address.User.Password()
	switch hasUser := address.User.Username() != ""; {
	case t.Type != SMTP:
	case hasUser != (inURL || t.Secret != ""):
		return errors.New("needs both a user in its url and the password as its secret, or neither")
	case hasUser && address.Scheme == SchemePlain:
		return errors.New("would send its password unencrypted; use smtp:// or smtps://")
	}
	return nil
}

const makeSecret = "make one with: echo whsec_$(openssl rand -base64 32)"

func (t *Target) parseSecret(text string) (string, error) {
	const shortestKey = 24 // by Standard Webhooks
	if t.Type.IsBot() {
		return BotToken(text)
	}
	if t.Type != Webhook {
		return text, nil
	}
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(text, "whsec_"), "="))
	if err != nil || len(key) < shortestKey {
		return "", fmt.Errorf("must be whsec_ and at least %d bytes in base64; %s", shortestKey, makeSecret)
	}
	return string(key), nil
}

func parseAddress(text string) (*mail.Address, error) {
	address, err := mail.ParseAddress(text)
	if err != nil {
		return nil, errors.New("must be one email address, such as kim@example.com; write several as a list")
	}
	return address, nil
}
