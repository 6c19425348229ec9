package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Bot is how to reach a chat service: a [Target] with its variables filled in.
type Bot struct {
	Type TargetType
	// URL is the root of the service's API. Empty selects the service's own.
	URL             string
	Token, AppToken string
}

// IsBot reports whether people decide through targets of this type.
func (t TargetType) IsBot() bool { return t == Telegram || t == SlackApp }

// IsOneWay reports whether a server delivers to targets of this type from an outbox.
func (t TargetType) IsOneWay() bool { return !t.IsBot() && t != Desktop }

// ServeEnvFile returns the path of the variables with which `serve` runs as a service.
func (s Settings) ServeEnvFile() string { return filepath.Join(s.Home, "serve.env") }

// ResolveBot reads the variables that a bot's target refers to, from the
// environment or else from serve.env. Its errors quote no value.
func (t Target) ResolveBot(s Settings) (bot Bot, channel string, err error) {
	fill := func(written string, check func(string) (string, error)) string {
		value, failure := expand(written, func(name string) string {
			if value := os.Getenv(name); value != "" {
				return value
			}
			return s.ServeVariable(name)
		})
		if value = strings.TrimSpace(value); failure == nil && value != "" {
			_, failure = check(value)
		}
		err = cmp.Or(err, failure)
		return value
	}
	bot = Bot{Type: t.Type, URL: strings.TrimRight(fill(t.URL, checked(t.parseURL)), "/"), Token: fill(t.Secret, t.parseSecret), AppToken: fill(t.AppToken, appToken)}
	channel = fill(t.Channel, channelID)
	return bot, channel, err
}

// ServeVariable returns the last value that serve.env gives a name, or "".
func (s Settings) ServeVariable(name string) (value string) {
	data, _ := readFile(s.ServeEnvFile(), maxSettingsBytes) // the caller says that the variable is not set
	for line := range strings.Lines(string(data)) {
		if rest, assigns := strings.CutPrefix(strings.TrimSpace(line), name+"="); assigns {
			value = strings.Trim(rest, `"'`)
		}
	}
	return value
}

// BotToken refuses a text that cannot be a token, and so could change the URL or the file that it is put into.
func BotToken(value string) (string, error) {
	if value == "" || strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz0123456789:_-.") != "" {
		return "", errors.New("must be the bot's token alone, with no space or slash")
	}
	return value, nil
}

func appToken(value string) (string, error) {
	if _, err := BotToken(value); err != nil || !strings.HasPrefix(value, "xapp-") {
		return "", errors.New("must be the Slack app's app-level token, which starts with xapp-")
	}
	return value, nil
}

// channelID refuses a channel's name, with which Slack takes a message but does not change one.
func channelID(value string) (string, error) {
	if strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "" {
		return "", errors.New("must be the channel's id, such as C0123ABCD, and not its name")
	}
	return value, nil
}
