package config

import (
	"bytes"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/countersign/countersign/internal/approval"
)

func mustParse(t testing.TB, text string) *Config {
	t.Helper()
	p, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestBrokenFilesNameTheirLine(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"gate:\n  prof: host":                                       `line 2: unknown key "prof"`,
		"gate:\n  expires: 10":                                      "line 2: expires must be a time",
		"gate:\n  unmatched: deny":                                  "line 2: unmatched must be one of allow, ask",
		"gate: {}\ngate: {}":                                        "line 2: the key",
		"gate: {}\n---\nrules: []":                                  "line 2: a second document",
		"limits: {rate: 0}":                                         "line 1: rate must be",
		"rules:\n  - tool: x":                                       "line 2: a rule needs an effect",
		"rules:\n  - effect: allow\n    tool:":                      "line 3: tool is empty",
		"rules:\n  - effect: allow\n    tool: []":                   "line 3: tool is an empty list",
		"rules:\n  - effect: allow\n    tool: *x":                   "needs quotes",
		"rules:\n  - effect: ask\n    when: amount > 1":             "line 3: when is not valid CEL",
		"rules:\n  - effect: ask\n    when: 1 + 1":                  "line 3: when must be true or false",
		"rules:\n  - effect: ask\n    when: args.a.matches('(')":    "line 3: when",
		"rules:\n  - {effect: ask, command: 'a && b'}":              "line 2: command must be the words of one command",
		"rules:\n  - {effect: ask, approvals: 2, reviewers: [a,a]}": "line 2: a rule needs 2 approvals",
		"upstreams:\n  a: {command: x, url: y}":                     "line 2: a has both",
		"- a":                                                       "line 1: the file must be a mapping",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	p := mustParse(t, "\ufeffgate:\r\n  proof: TOTP\r\n  expires: ２d\r\n  hold: 0\r\nupstreams:\r\n  a: {ignore_annotations: true}\r\n  b: {url: 'https://x/${CS_TEST_PATH}'}\r\n")
	if p.Gate.Proof != approval.ProofTOTP || p.Gate.Expires.Hours() != 48 || p.Upstreams["a"].Served() || !p.Upstreams["a"].IgnoreAnnotations {
		t.Errorf("%+v", p)
	}
	if _, err := Expand(p.Upstreams["b"].URL); err == nil {
		t.Error("an unset variable was expanded")
	}
	t.Setenv("CS_TEST_PATH", "mcp")
	if url, err := Expand(p.Upstreams["b"].URL); url != "https://x/mcp" {
		t.Error(url, err)
	}
}

func writeConfig(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSourceFollowsTheFileAndKeepsTheLastGoodPolicy(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	settings := In(t.TempDir())
	path := settings.ConfigFile()
	source, err := Open(settings)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		text string
		rate int
	}{{"limits: {rate: 1}", 1}, {"limits: {rate: 2}", 2}, {"limits: {rate: x}", 2}, {"limits: {rate: 3}", 3}, {"", 3}, {"rules: []", 200}} {
		writeConfig(t, path, step.text)
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				if got := source.Current().Limits.Rate; got != step.rate {
					t.Errorf("after %q the rate is %d", step.text, got)
				}
			})
		}
		readers.Wait()
	}
	if strings.Count(log.String(), "last good policy") != 2 {
		t.Errorf("the log has: %s", &log)
	}
}
