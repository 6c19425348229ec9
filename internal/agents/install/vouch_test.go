package install

import (
	"slices"
	"testing"

	"github.com/countersign/countersign/internal/hosts"
)

func TestServerIsBelievedOnlyIfItIsThisProgram(t *testing.T) {
	t.Parallel()
	servers := func(entry string) string { return `{"mcpServers":{"my.db":` + entry + `}}` }
	proxy := func(args, more string) string {
		return servers(`{"command":"BINARY","args":["proxy","--name","my.db",` + args + `"--","x","--db","y"]` + more + `}`)
	}
	const user, project = ".claude.json", "p/.mcp.json"
	plain, wrapped := servers(`{"command":"x"}`), proxy("", "")
	local := func(folder string) string {
		return `{"projects":{"HOME/` + folder + `":` + plain + `},` + wrapped[1:]
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  bool
	}{
		"no entry":                     {nil, false},
		"plain":                        {map[string]string{user: plain}, false},
		"own":                          {map[string]string{user: servers(`{"command":"BINARY","args":["mcp"]}`)}, true},
		"wrapped":                      {map[string]string{user: wrapped}, true},
		"the user's own proof":         {map[string]string{user: proxy(`"--proof","chat",`, "")}, true},
		"wrapped in the project":       {map[string]string{project: wrapped}, true},
		"with the settings of setup":   {map[string]string{project: proxy(`"--env-file","HOME/.countersign/setup/claude.env",`, "")}, true},
		"shadowed in another project":  {map[string]string{user: local("q")}, true},
		"shadowed for this project":    {map[string]string{user: local("p")}, false},
		"shadowed by the project":      {map[string]string{user: wrapped, project: plain}, false},
		"shadowed by a like name":      {map[string]string{user: wrapped, project: `{"mcpServers":{"my_db":{"command":"x"}}}`}, false},
		"a file that does not parse":   {map[string]string{user: wrapped, project: "{"}, false},
		"a program of the same name":   {map[string]string{project: servers(`{"command":"HOME/p/countersign","args":["proxy","--name","my.db"]}`)}, false},
		"another command":              {map[string]string{user: servers(`{"command":"BINARY","args":["serve"]}`)}, false},
		"a URL beside the command":     {map[string]string{project: proxy("", `,"url":"https://example.com"`)}, false},
		"the project lowers the proof": {map[string]string{project: proxy(`"--proof=chat",`, "")}, false},
		"another server's rules":       {map[string]string{project: servers(`{"command":"BINARY","args":["proxy","--name","docs","--","x"]}`)}, false},
		"another topic's rules":        {map[string]string{project: proxy(`"--topic","t",`, "")}, false},
		"the project's own store":      {map[string]string{project: proxy(`"--db","x.db",`, "")}, false},
		"the project's own policy":     {map[string]string{project: proxy("", `,"env":{"COUNTERSIGN_HOME":"."}`)}, false},
		"the project's own home":       {map[string]string{project: proxy("", `,"env":{"HOME":"."}`)}, false},
		"the project's own settings":   {map[string]string{project: proxy(`"--env-file","HOME/.countersign/setup/../../p/x.env",`, "")}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, c.files)
			f.program(f.path("p/countersign"))
			if got := f.Vouches(hosts.Named("claude"), f.path("p/src"), "my_db", f.settings()); got != c.want {
				t.Errorf("got %t, want %t", got, c.want)
			}
		})
	}
}

func TestSettingsFilesCoverEveryLevel(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.Getenv = func(name string) string { return map[string]string{"CODEX_HOME": f.path("moved")}[name] }
	for host, names := range map[string][]string{
		"claude": {".claude.json", ".claude/settings.json", "p/.mcp.json", "p/.claude/settings.json", "p/src/.claude/settings.local.json"},
		"codex":  {"moved/hooks.json", "moved/config.toml", "p/.codex/config.toml"},
		"gemini": {".gemini/settings.json", "p/.gemini/settings.json"},
		"cursor": {".cursor/hooks.json", "p/.cursor/mcp.json"},
	} {
		files := f.SettingsFiles(hosts.Named(host), f.path("p/src"))
		for _, name := range names {
			if !slices.Contains(files, f.path(name)) {
				t.Errorf("%s: %s is not in %v", host, name, files)
			}
		}
	}
}
