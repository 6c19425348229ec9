package config

import (
	"strings"
	"testing"
)

func TestMistakesAboutPeopleAreNamed(t *testing.T) {
	t.Parallel()
	const client, groups = "oidc: {issuer: 'https://id.example.com', client_id: c, ", "groups: {a: {role: admin, topic: '*'}}"
	for text, want := range map[string]string{
		client + groups + "}": "",
		"oidc: {issuer: '${ISSUER}', client_id: c, " + groups + "}":                  "",
		"oidc: {issuer: 'http://id.example.com', client_id: c, " + groups + "}":      "https URL",
		"oidc: {client_id: c, " + groups + "}":                                       "needs an issuer",
		client + "}":                                                                 "needs groups",
		client + "groups: {a: {role: admin}}}":                                       "a needs a role and a topic",
		client + "groups: {a: {role: none, topic: x}}}":                              "must be agent",
		client + "groups: {'*': {role: admin, topic: x}}}":                           "one group's name",
		client + "groups: {a: {role: admin, topic: x}, A: {role: agent, topic: x}}}": "letter case",
		client + groups + ", recheck: 10s}":                                          "below 5m",
		client + groups + ", scopes: profile email}":                                 "not one scope",
		client + groups + ", mcp: {audience: c}}":                                    "ID token",
		"rules: [{effect: ask, approvals: 3, reviewers: 'group:Sales EU'}]":          "",
		"rules: [{effect: ask, reviewers: 'group:a, group:b'}]":                      "not one group",
		"rules: [{effect: ask, reviewers: 'group:'}]":                                "not one group",
		"rules: [{effect: deny, agent: 'group:ci'}]":                                 "can never match",
	} {
		if _, err := Parse([]byte(text)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}
