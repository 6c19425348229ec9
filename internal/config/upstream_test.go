package config_test

import (
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/config"
)

func TestUpstreamAndRetentionMistakes(t *testing.T) {
	t.Parallel()
	for text, words := range map[string]string{
		"retention: 6m":  "minutes",
		"retention: 365": "must be a time",
		"retention: 0d":  "longer than 0",
		"upstreams: {a: {command: [x], oauth: true}}":                                "neither a command",
		"upstreams: {a: {url: u, oauth: true, headers: {authorization: x}}}":         "Authorization header",
		"upstreams: {a: {url: u, oauth: {client_secret: s}}}":                        "needs a client_id",
		"upstreams: {a: {url: u, oauth: {client_id: c, grant: client_credentials}}}": "client_secret",
		"upstreams: {a: {url: u, oauth: {grant: password}}}":                         "authorization_code or client_credentials",
		"upstreams: {a: {url: u, oauth: maybe}}":                                     "true or false",
		"upstreams: {a: {url: u, private: }}":                                        "is empty",
	} {
		if _, err := config.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", text, err, words)
		}
	}
}
