package install

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
)

func TestWrappingTakesOverOAuthSettings(t *testing.T) {
	t.Parallel()
	const url = "https://billing.example.com/mcp"
	for _, c := range []struct{ host, file, text, want string }{
		{"claude", ".claude.json", `{"mcpServers":{"a":{"type":"http","url":"URL","oauth":{"clientId":"id","callbackPort":8765,"scopes":"x y"}}}}`, "id  [x y] http://localhost:8765/callback"},
		{"gemini", ".gemini/settings.json", `{"mcpServers":{"a":{"httpUrl":"URL","oauth":{"enabled":true,"clientId":"id","clientSecret":"s","scopes":["x"]}}}}`, "id s [x] "},
		{"cursor", ".cursor/mcp.json", `{"mcpServers":{"a":{"url":"URL","auth":{"CLIENT_ID":"id","CLIENT_SECRET":"${env:S}"}}}}`, "id ${S} [] "},
		{"codex", ".codex/config.toml", "[mcp_servers.a]\nurl = \"URL\"\nscopes = [\"x\"]\n\n[mcp_servers.a.oauth]\nclient_id = \"id\"\n", "id  [x] "},
	} {
		f := newFixture(t, map[string]string{c.file: strings.Replace(c.text, "URL", url, 1)})
		before := payload.Value(f.get(c.file)).Canonical()
		for range 2 {
			f.install(c.host, Options{Wrap: []string{"a"}})
			o := WrappedRemotes(f.settings(), "a")[url]
			if got := fmt.Sprintf("%s %s %v %s", o.ClientID, o.ClientSecret, o.Scopes, o.RedirectURL); got != c.want {
				t.Errorf("%s: login would use %q, want %q", c.host, got, c.want)
			}
		}
		if text := f.read(c.file); strings.Contains(text, `"id"`) || !strings.Contains(text, "--url") {
			t.Errorf("%s: wrapped as %s", c.host, text)
		}
		f.remove(c.host, Options{})
		if after := payload.Value(f.get(c.file)).Canonical(); after != before || len(WrappedRemotes(f.settings(), "a")) > 0 {
			t.Errorf("%s: removal left %s, want %s", c.host, after, before)
		}
	}
}
