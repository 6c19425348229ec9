package install

import (
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/hosts"
)

func TestOpenCodeGetsAPluginAndListedCommands(t *testing.T) {
	t.Parallel()
	const file, plugin = ".config/opencode/opencode.json", ".config/opencode/plugins/countersign.js"
	f := newFixture(t, map[string]string{file: `{"mcp": {"files": {"type": "local", "command": ["npx", "-y", "files"]}, "far": {"type": "remote", "url": "https://mcp.example.com"}}}`})
	vouches := func(name string) bool { return f.Vouches(hosts.Named("opencode"), f.path("shop"), name, f.settings()) }
	elsewhere := f.settings()
	elsewhere.DB = "/srv/approvals.db"
	f.roundTrip("opencode", Options{Wrap: []string{"files"}, Settings: elsewhere}, func() {
		const saved = `"--env-file","HOME/.countersign/setup/opencode.env"`
		f.want(f.get(file, "mcp", "countersign"), `{"command":["BINARY","mcp",`+saved+`],"type":"local","timeout":3660000}`)
		f.want(f.get(file, "mcp", "files", "command"), `["BINARY","proxy","--name","files",`+saved+`,"--","npx","-y","files"]`)
		if !strings.Contains(f.read(plugin), `const hook = "BINARY hook opencode --env-file`) || !vouches("files") || vouches("far") {
			t.Error("the plugin does not run the hook, or the wrong server counts as gated")
		}
	})
	if _, err := f.try(f.Install, "opencode", Options{Wrap: []string{"far"}}); err == nil || !strings.Contains(err.Error(), "by hand") {
		t.Errorf("wrapping a URL: %v", err)
	}
	f.install("opencode", Options{Wrap: []string{"files"}})
	if f.write("shop/opencode.jsonc", `{"mcp": {"files": {"command": ["other"]}}}`); vouches("files") {
		t.Error("a server that a project replaces counts as gated")
	}
	f.write(plugin, "export const Mine = 1")
	if _, err := f.try(f.Install, "opencode", Options{}); err == nil {
		t.Error("a plugin of the user's was overwritten")
	}
	f.remove("opencode", Options{})
	f.want(f.read(plugin), "export const Mine = 1")
}
