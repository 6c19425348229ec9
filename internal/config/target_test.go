package config

import (
	"os"
	"strings"
	"testing"
)

func TestTargetMistakesNameTheirLineAndQuoteNoSecret(t *testing.T) {
	t.Parallel()
	const key = "secret: whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	for fields, want := range map[string]string{
		"url: https://h/HUSH":                                         "line 2: a target needs a type",
		"url: https://h/HUSH|type: teams":                             "line 3: type must be webhook, ntfy, slack, smtp, telegram, slack_app or desktop",
		"type: slack":                                                 "line 2: a target needs a url",
		"type: slack|url: hooks.slack.com/HUSH":                       "line 3: url must start with https://",
		"type: slack|url: 'https://h/%HUSH'":                          "line 3: url must start with https://",
		"secret: HUSH|type: slack|url: https://h/HUSH":                `line 2: unknown key "secret"`,
		"type: ntfy|url: https://h/HUSH|to: a@example.com":            `line 4: unknown key "to"`,
		"type: ntfy|url: https://ntfy.sh":                             "line 3: url must end with the ntfy topic",
		"type: ntfy|url: https://ntfy.sh/HUSH.x":                      "line 3: url must end with the ntfy topic",
		"type: ntfy|url: https://h/HUSH|min_priority: 101":            "line 4: min_priority must be a whole number from 0 to 100",
		"type: webhook|url: https://h/HUSH":                           "line 2: a target of type webhook needs a secret",
		"type: webhook|url: https://h/|secret: HUSH":                  "line 4: secret must be whsec_",
		"type: smtp|url: https://h/HUSH|from: a@example.com":          "line 3: url must be like smtp://",
		"type: smtp|url: smtp://h":                                    "line 2: a target of type smtp needs a from",
		"type: smtp|url: smtp://h|from: a@b.c|to: a@b.c, d@e.f":       "line 5: to must be one email address",
		"type: smtp|url: smtp://h|from: \"a@b.c\\r\\nBcc: d@e.f\"":    "line 4: from must be one email address",
		"type: smtp|url: smtp://h|from: a@b.c|secret: HUSH":           "line 2: a target needs both a user",
		"type: smtp|url: smtp+plain://u:HUSH@h|from: a@b.c":           "line 2: a target would send its password unencrypted",
		"url: https://h/|" + key + "|type: Webhook|min_priority: 0":   "",
		"type: telegram":                                              "line 2: a target needs the bot's token",
		"type: telegram|secret: 1:HUSH/../x":                          "line 3: secret must be the bot's token alone",
		"type: telegram|secret: 1:HUSH|channel: C1":                   `line 4: unknown key "channel"`,
		"type: slack_app|secret: xoxb-HUSH":                           "line 2: a target of type slack_app needs an app_token",
		"type: slack_app|secret: x|app_token: xoxb-HUSH":              "line 4: app_token must be the Slack app's app-level token",
		"type: slack_app|secret: x|app_token: xapp-1|channel: '#ops'": "line 5: channel must be the channel's id",
		"type: desktop|url: https://h/HUSH":                           `line 3: unknown key "url"`,
		"type: ntfy|url: https://h/a|content: true":                   `line 4: unknown key "content"`,
		"type: desktop|language: ko":                                  "",
		"type: slack_app|secret: ${A}|app_token: ${B}|content: true":  "",
		"type: webhook|url: ${UNSET_URL}|secret: ${UNSET_SECRET}":     "",
		"type: ntfy|url: https://h/ntfy/My_topic-1|topic: [a/*, b]":   "",
		"type: smtp|url: smtps://u%40b.c@h|secret: x|from: 김 <a@b.c>": "",
	} {
		_, err := Parse([]byte("notify:\n  - " + strings.ReplaceAll(fields, "|", "\n    ")))
		if (err == nil) != (want == "") || err != nil && (!strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "HUSH")) {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}

func TestTargetsAreCheckedAgainWithTheirVariables(t *testing.T) {
	target := Target{Type: Slack, URL: "${TARGET_URL}"}
	for value, want := range map[string]string{"": "${TARGET_URL}, which is not set", "ftp://h/HUSH": "url must start with", " ": "url must start with", "https://h/HUSH\n": ""} {
		t.Setenv("TARGET_URL", value)
		_, err := target.Resolve()
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "HUSH")) {
			t.Errorf("%q: got %v, want %q", value, err, want)
		}
	}
}

func TestATargetKeepsItsKeyWhenOthersChange(t *testing.T) {
	t.Parallel()
	before, _ := Parse([]byte("notify: [{type: ntfy, url: 'https://h/a'}, {type: ntfy, url: 'https://h/b'}]"))
	after, _ := Parse([]byte("notify: [{type: ntfy, url: 'https://h/b', topic: x, secret: y}, {type: ntfy, url: 'https://h/b'}]"))
	if a, b := before.Notify, after.Notify; a[1].Key != b[0].Key || a[0].Key == b[0].Key || b[0].Key == b[1].Key || b[1].Name != "ntfy-2" {
		t.Errorf("before %v, after %v", a, b)
	}
}

func TestAnAddedTargetLeavesTheRestOfTheFile(t *testing.T) {
	t.Parallel()
	const entry = "{type: desktop}"
	for before, after := range map[string]string{
		"":                                   "notify:\n  - E\n",
		"# mine\r\nrules: []":                "# mine\r\nrules: []\r\nnotify:\r\n  - E\r\n",
		"notify: # none\nrules: []\n":        "notify: # none\n  - E\nrules: []\n",
		"notify: []\n":                       "notify: [E]\n",
		"notify: [{type: desktop}] # mine\n": "notify: [E, E] # mine\n",
		"notify:\n- type: desktop\n":         "notify:\n- E\n- type: desktop\n",
		"{rules: []}\n":                      "{rules: []}\n", // refused, and left as it is
	} {
		s := In(t.TempDir())
		if err := os.WriteFile(s.ConfigFile(), []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		source, err := Open(s)
		if err == nil {
			err = source.AddTarget(entry)
		}
		if got, _ := os.ReadFile(s.ConfigFile()); string(got) != strings.ReplaceAll(after, "E", entry) || (err != nil) != (before == after) {
			t.Errorf("%q became %q: %v", before, got, err)
		}
	}
}

func TestEscalateNeedsATimeAndPeople(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{
		"{after: 30m}": "needs a time and people", "{to: cho}": "needs a time and people", "{after: 0s, to: cho}": "after",
		"{after: 1h, to: ['group:finance']}": "name each person", "{after: 1h, to: cho, approve: true}": `unknown key "approve"`,
	} {
		if _, err := Parse([]byte("rules: [{effect: ask, escalate: " + value + "}]")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
}
