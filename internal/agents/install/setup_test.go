package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/hosts"
)

func TestEachHostGetsItsOwnFormat(t *testing.T) {
	t.Parallel()
	group := func(matcher, host, more string) string {
		return `[{` + matcher + `"hooks":[{"type":"command","command":"BINARY hook ` + host + `"` + more + `}]}]`
	}
	const all, server = `"matcher":"*",`, `{"command":"BINARY","args":["mcp"]`
	const copilot = `[{"type":"command","command":"BINARY hook copilot"`
	const cursor = `[{"command":"BINARY hook cursor"`
	for host, files := range map[string]map[string]string{
		"claude": {
			".claude.json": `{"mcpServers":{"countersign":` + server + `}}}`,
			".claude/settings.json": `{"hooks":{"PreToolUse":` + group(all, "claude", `,"timeout":86400,"onFailure":"block"`) +
				`,"PostToolUse":` + group(all, "claude", "") + `,"PostToolUseFailure":` + group(all, "claude", "") + `,"UserPromptSubmit":` + group("", "claude", "") +
				`,"PermissionRequest":` + group(all, "claude", `,"timeout":86400`) + `,"Stop":` + group("", "claude", "") + `}}`,
		},
		"codex": {
			".codex/config.toml": `{"mcp_servers":{"countersign":{"args":["mcp"],"command":"BINARY","tool_timeout_sec":3660}}}`,
			".codex/hooks.json": `{"hooks":{"PreToolUse":` + group(all, "codex", `,"timeout":86400,"onFailure":"block"`) +
				`,"PostToolUse":` + group(all, "codex", "") + `,"UserPromptSubmit":` + group("", "codex", "") + `,"Stop":` + group("", "codex", "") + `}}`,
		},
		"gemini": {
			".gemini/settings.json": `{"mcpServers":{"countersign":` + server + `,"timeout":3660000}},"hooks":{"BeforeTool":` + group(all, "gemini", `,"timeout":86400000`) +
				`,"AfterTool":` + group(all, "gemini", "") + `,"BeforeAgent":` + group("", "gemini", "") + `,"AfterAgent":` + group("", "gemini", "") + `}}`,
		},
		"cursor": {
			".cursor/mcp.json": `{"mcpServers":{"countersign":` + server + `}}}`,
			".cursor/hooks.json": `{"version":1,"hooks":{"preToolUse":` + cursor + `,"timeout":86400,"failClosed":true}],"postToolUse":` + cursor +
				`}],"postToolUseFailure":` + cursor + `}],"beforeSubmitPrompt":` + cursor + `}]}}`,
		},
		"copilot": {
			".copilot/mcp-config.json": `{"mcpServers":{"countersign":` + server + `,"timeout":3660000}}}`,
			".copilot/hooks/countersign.json": `{"version":1,"hooks":{"PreToolUse":` + copilot + `,"timeoutSec":86400}],"PostToolUse":` + copilot +
				`}],"PostToolUseFailure":` + copilot + `}],"UserPromptSubmit":` + copilot + `}],"Stop":` + copilot + `}]}}`,
		},
		"claude-desktop": {".config/Claude/claude_desktop_config.json": `{"mcpServers":{"countersign":` + server + `}}}`},
		"cline":          {".cline/data/settings/cline_mcp_settings.json": `{"mcpServers":{"countersign":` + server + `,"timeout":3600}}}`},
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, nil)
			f.roundTrip(host, Options{}, func() {
				for name, want := range files {
					f.want(f.get(name), want)
				}
			})
		})
	}
}

func TestOtherBytesOfJSONStay(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"comments": "// mine\n{\n\t\"z\": 9007199254740993, /* big */\n\t\"a\": 10.10, // price\n\t\"hooks\": {\n\t\t\"BeforeTool\": [\n\t\t\t{\"hooks\": [{\"command\": \"lint\"}]} // ours\n\t\t]\n\t},\n" +
			"\t\"mcpServers\": {\n\t\t\"files\": {\"command\": \"n\\u0070x\", \"args\": [\n\t\t\t\"-y\", // yes\n\t\t\t\"서버\"\n\t\t]}\n\t\t// \"off\": {}\n\t}\n} // end\n",
		"trailing commas":  "{\n    \"mcpServers\": {\n        \"files\": {\n            \"command\": \"npx\",\n            \"args\": [ \"-y\", \"서버\", ],\n        },\n    },\n}\n",
		"one line":         `{"mcpServers":{"files":{"args":["-y","서버"],"command":"npx"}},"hooks":{}}` + "\n",
		"empty containers": "{\n  \"hooks\": {\n    \"AfterTool\": [],\n    \"BeforeTool\": [\n      // none yet\n    ]\n  },\n  \"mcpServers\": {\"files\": {\"command\": \"npx\", \"args\": [\"-y\", \"서버\"]}}\n}\n",
	} {
		for form, text := range forms(text) {
			t.Run(name+", "+form, func(t *testing.T) {
				t.Parallel()
				const file = ".gemini/settings.json"
				f := newFixture(t, map[string]string{file: text})
				f.roundTrip("gemini", Options{Wrap: []string{"files"}}, func() {
					f.want(strings.ReplaceAll(f.get(file, "mcpServers", "files", "args"), `\u0070`, "p"), `["proxy","--name","files","--","npx","-y","서버"]`)
					after := f.read(file)
					if strings.Count(after, "//") != strings.Count(text, "//") {
						t.Errorf("comments were lost:\n%s", after)
					}
					if form == "BOM and CRLF" && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
						t.Errorf("line endings are mixed: %q", after)
					}
				})
			})
		}
	}
}

func TestOtherBytesOfTOMLStay(t *testing.T) {
	t.Parallel()
	const wrapped = `["proxy","--name","files","--","npx"`
	for name, c := range map[string]struct{ text, args string }{
		"table":          {"# mine\nbig = 9007199254740993\nfar = inf\nday = 2026-01-02\n\n[mcp_servers.files] # docs\ncommand = 'npx' # runner\nargs = [\n  \"-y\", # yes\n]\n\n[mcp_servers.files.env]\nA = \"b\"\n# end\n", wrapped + `,"-y"]`},
		"no arguments":   {"[mcp_servers.\"files\"]\n  command = \"npx\" # runner\n[other]\n", wrapped + `]`},
		"inline table":   {"[mcp_servers]\nfiles = { command = \"npx\" }\n", wrapped + `]`},
		"dotted keys":    {"[mcp_servers]\nfiles.command = \"npx\"\n", wrapped + `]`},
		"header in text": {"note = \"\"\"\n[mcp_servers.countersign]\n\"\"\"\n[mcp_servers.files]\ncommand = \"npx\"\nargs = []\n", wrapped + `]`},
		"url":            {"[mcp_servers.files]\nurl = \"https://example.com/mcp\" # remote\nrequired = true\n", `["proxy","--name","files","--url","https://example.com/mcp"]`},
	} {
		for form, text := range forms(c.text) {
			t.Run(name+", "+form, func(t *testing.T) {
				t.Parallel()
				const file = ".codex/config.toml"
				f := newFixture(t, map[string]string{file: text})
				f.roundTrip("codex", Options{Wrap: []string{"files"}}, func() {
					f.want(f.get(file, "mcp_servers", "files", "command"), `"BINARY"`)
					f.want(f.get(file, "mcp_servers", "files", "args"), c.args)
					f.want(f.get(file, "mcp_servers", "countersign", "args"), `["mcp"]`)
				})
			})
		}
	}
}

func TestWrapsClaudeServersOfEveryKind(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{".claude.json": `{"mcpServers":{"web":{"type":"http","url":"https://example.com/mcp"}},"projects":{"/p":{"mcpServers":{"db":{"command":"db"}}}}}`})
	f.roundTrip("claude", Options{Wrap: []string{"web", "db", "db"}}, func() {
		f.want(f.get(".claude.json", "mcpServers", "web"), `{"type":"stdio","command":"BINARY","args":["proxy","--name","web","--url","https://example.com/mcp"]}`)
		f.want(f.get(".claude.json", "projects", "/p", "mcpServers", "db"), `{"command":"BINARY","args":["proxy","--name","db","--","db"]}`)
	})
}

func TestRefusalChangesNothing(t *testing.T) {
	t.Parallel()
	remote := config.Settings{Home: "/nowhere", URL: "https://example.com"}
	for _, c := range []struct {
		host, file, text string
		options          Options
		want             string
	}{
		{"claude", ".claude/settings.json", "{\n\"a\": 1\n\"b\": 2}", Options{}, "settings.json does not parse: line 3"},
		{"claude", ".claude/settings.json", "{\"hooks\": {},\n// c\n\"hooks\": {}}", Options{}, "line 3: duplicate"},
		{"claude", ".claude/settings.json", "[]", Options{}, "one JSON object"},
		{"claude", ".claude/settings.json", "\xff\xfe{\x00}\x00", Options{}, "line 1"},
		{"claude", ".claude/settings.json", `{"hooks":{"PreToolUse":{}}}`, Options{}, "hooks.PreToolUse must be written like []"},
		{"claude", ".claude.json", `{"mcpServers":null}`, Options{}, "mcpServers must be written like {}"},
		{"claude", ".claude.json", `{"mcpServers":{"countersign":{"command":"other"}}}`, Options{}, "is not `countersign mcp`"},
		{"claude", ".claude.json", `{"mcpServers":{"files":{"command":"x"}}}`, Options{Wrap: []string{"file"}}, "it has: files"},
		{"claude", ".claude.json", `{}`, Options{Wrap: []string{"countersign"}}, "needs no proxy"},
		{"claude", ".claude.json", `{"mcpServers":{"a":{"command":"x","args":[1]}}}`, Options{Wrap: []string{"a"}}, "must be a string"},
		{"claude", ".claude.json", `{"mcpServers":{"a":{"command":"x","args":"y"}}}`, Options{Wrap: []string{"a"}}, "must be written like []"},
		{"claude", ".claude.json", `{"mcpServers":{"a":{"type":"sse","url":"https://example.com"}}}`, Options{Wrap: []string{"a"}}, "streamable HTTP"},
		{"claude", ".claude.json", `{"mcpServers":{"a":{"url":"https://example.com","headers":{"A":"b"}}}}`, Options{Wrap: []string{"a"}}, `signs in with "headers"`},
		{"claude", ".claude.json", `{}`, Options{Proof: approval.ProofChat}, "needs no --proof"},
		{"claude", ".claude.json", `{}`, Options{Settings: remote}, "without COUNTERSIGN_TOKEN"},
		{"cline", ".claude.json", `{}`, Options{Proof: approval.ProofHost}, "must be totp or chat"},
		{"cline", ".claude.json", `{}`, Options{Project: "/p"}, "leave out --project"},
		{"codex", ".codex/config.toml", "a = 1\nb = \n", Options{}, "config.toml does not parse: line 2"},
		{"codex", ".codex/config.toml", "a = 1\n\na = 2\n", Options{}, "line 3"},
		{"codex", ".codex/config.toml", "mcp_servers = {}\n", Options{}, "ordinary table"},
		{"codex", ".countersign/config.yaml", "gate:\n  hold: 1s\n\texpires: 1m\n", Options{Away: true}, "config.yaml: yaml: line"},
		{"codex", ".countersign/config.yaml", "{}\n", Options{Away: true}, "config.yaml"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, map[string]string{c.file: c.text})
			before := f.tree()
			if _, err := f.try(f.Install, c.host, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v", err)
			}
			f.wantTree(before)
		})
	}
}

func TestRefusesTemporaryBinary(t *testing.T) {
	t.Parallel()
	for _, binary := range []string{"/tmp/go-build123/b001/exe/countersign", "/cache/ab/" + strings.Repeat("ab", 32) + "-d/countersign"} {
		f := newFixture(t, nil)
		f.Binary = binary
		if _, err := f.try(f.Install, "claude", Options{}); err == nil || !strings.Contains(err.Error(), "go install") {
			t.Errorf("%s: got %v", binary, err)
		}
	}
}

func TestAwayKeepsComments(t *testing.T) {
	t.Parallel()
	for before, after := range map[string]string{
		"# 정책\nrules: [] # none\n":                        "# 정책\nrules: [] # none\ngate:\n  expires: 12h\n  run_within: 12h\n",
		"# only a comment\n":                              "# only a comment\ngate:\n  expires: 12h\n  run_within: 12h\n",
		"gate: # 문\n    # soon\n    expires: '5m' # 분\n":  "gate: # 문\n    run_within: 12h\n    # soon\n    expires: 12h # 분\n",
		"gate:\nrules: []\n":                              "gate:\n  expires: 12h\n  run_within: 12h\nrules: []\n",
		"gate: {proof: totp, run_within: 1h}\n":           "gate: {expires: 12h, proof: totp, run_within: 12h}\n",
		"gate: {}\n":                                      "gate: {expires: 12h, run_within: 12h}\n",
		"rules:\n- {tool: a, effect: ask, expires: 1m}\n": "rules:\n- {tool: a, effect: ask, expires: 1m}\ngate:\n  expires: 12h\n  run_within: 12h\n",
	} {
		for form, text := range forms(before) {
			t.Run(before+form, func(t *testing.T) {
				t.Parallel()
				const file = ".countersign/config.yaml"
				f := newFixture(t, map[string]string{file: text})
				f.roundTrip("claude-desktop", Options{Away: true}, func() {
					f.want(strings.ReplaceAll(f.read(file), "\r", ""), strings.ReplaceAll(forms(after)[form], "\r", ""))
				})
			})
		}
	}
	f := newFixture(t, nil)
	f.roundTrip("claude", Options{Away: true}, func() {
		f.want(f.read(".countersign/config.yaml"), "gate:\n  expires: 12h\n  run_within: 12h\n")
	})
}

func TestRemoveKeepsWhatTheUserDidSince(t *testing.T) {
	t.Parallel()
	const byHand = `"mine":{"command":"BINARY","args":["proxy","--","x"]}`
	f := newFixture(t, map[string]string{".claude.json": `{"mcpServers":{` + byHand + `,"a":{"command":"x"}}}`})
	f.install("claude", Options{Away: true, Wrap: []string{"a"}})
	f.write(".claude.json", strings.Replace(f.read(".claude.json"), `"a", "--", "x"`, `"a", "--", "x", "-v"`, 1))
	f.write(".claude/settings.json", strings.Replace(f.read(".claude/settings.json"), `"hooks": [`, `"hooks": [{"command":"lint"},`, 1))
	f.write(".countersign/config.yaml", "gate:\n  expires: 3h\n  run_within: 12h\n")
	f.remove("claude", Options{})
	f.want(f.get(".claude.json"), `{"mcpServers":{`+byHand+`,"a":{"command":"x","args":["-v"]}}}`)
	f.want(f.get(".claude/settings.json"), `{"hooks":{"PreToolUse":[{"matcher":"*","hooks":[{"command":"lint"}]}]}}`)
	f.want(f.read(".countersign/config.yaml"), "gate:\n  expires: 3h\n")
}

func TestSharedSkillsGoWithTheLastHost(t *testing.T) {
	t.Parallel()
	const skill = ".agents/skills/countersign-queue/SKILL.md"
	f := newFixture(t, nil)
	f.install("codex", Options{})
	f.install("gemini", Options{})
	f.remove("codex", Options{})
	f.read(skill)
	f.remove("gemini", Options{})
	if _, left := f.tree()[skill]; left {
		t.Error("the skill is still there")
	}
}

func TestProofIsChosenForOneHost(t *testing.T) {
	t.Parallel()
	const file = ".config/Claude/claude_desktop_config.json"
	f := newFixture(t, map[string]string{file: `{"mcpServers":{"a":{"command":"x"},"b":{"command":"y","args":["--proof","z"]}}}`})
	before := f.tree()
	if _, err := f.try(f.Install, "claude-desktop", Options{Wrap: []string{"a"}}); !errors.Is(err, ErrProofNeeded) {
		t.Fatalf("got %v", err)
	}
	f.wantTree(before)
	f.roundTrip("claude-desktop", Options{Wrap: []string{"a"}, Proof: approval.ProofChat}, func() {
		f.install("claude-desktop", Options{Wrap: []string{"b"}})
		f.want(f.get(file, "mcpServers", "b", "args"), `["proxy","--name","b","--proof","chat","--","y","--proof","z"]`)
		f.install("claude-desktop", Options{Proof: approval.ProofTOTP})
		f.want(f.get(file, "mcpServers", "a", "args"), `["proxy","--name","a","--proof","totp","--","x"]`)
		if _, written := f.tree()[".countersign/config.yaml"]; written {
			t.Error("the choice reached the policy, which all hosts share")
		}
	})
}

func TestSettingsReachHookAndServersButNoProjectFile(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"p/.mcp.json": `{"mcpServers":{"a":{"command":"x"}}}`})
	s := config.In(f.path("state"))
	s.URL, s.Token, s.AdminSecret = "https://example.com", "the-token", "THESECRET"
	before := f.tree()
	f.install("claude", Options{Project: f.path("p"), Settings: s})
	f.install("claude", Options{Project: f.path("p"), Wrap: []string{"a"}}) // from a shell without the variables

	file := strings.Trim(f.get("p/.mcp.json", "mcpServers", "countersign", "args", "2"), `"`)
	f.want(f.get("p/.mcp.json", "mcpServers", "a", "args"), `["proxy","--name","a","--env-file","`+file+`","--","x"]`)
	f.want(f.get("p/.claude/settings.json", "hooks", "PreToolUse", "0", "hooks", "0", "command"), `"BINARY hook claude --env-file `+file+`"`)
	file = strings.TrimPrefix(file, "HOME/")
	loaded, err := config.LoadEnvFile(f.path(file), "")
	f.must(err)
	f.want(loaded.EnvFile(), s.EnvFile())
	if info, _ := os.Stat(f.path(file)); info.Mode().Perm() != private {
		t.Errorf("%s has mode %o", file, info.Mode())
	}
	for name, text := range f.tree() {
		if strings.Contains(text, s.AdminSecret) || strings.Contains(text, s.Token) && name != file {
			t.Errorf("%s holds a credential", name)
		}
	}
	f.remove("claude", Options{Project: f.path("p")})
	f.wantTree(before)
}

func TestMovedBinaryReplacesTheOld(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{".claude.json": `{"mcpServers":{"a":{"command":"x"}}}`})
	f.install("claude", Options{Wrap: []string{"a"}})
	old := f.Binary
	f.Binary = f.program(filepath.Join(t.TempDir(), "Kim's 도구 (new)", "cs"))
	f.install("claude", Options{})
	if text := f.read(".claude.json") + f.read(".claude/settings.json"); strings.Contains(text, old) {
		t.Errorf("the old program is still named:\n%s", text)
	}
	d, err := readDocument(f.path(".claude/settings.json"))
	f.must(err)
	handlers := f.site(hosts.Named("claude"), "").handlers(d, "PreToolUse")
	if len(handlers) != 1 || handlers[0].program != f.Binary {
		t.Fatalf("got %+v", handlers)
	}
	words, err := exec.Command("sh", "-c", `printf '%s|' `+handlers[0].command).Output()
	f.must(err)
	f.want(string(words), f.Binary+"|hook|claude|")
}

func TestWindowsCommands(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.OS = "windows"
	const spaced = `C:\Program Files\countersign.exe`
	f.want(f.site(hosts.Named("claude"), "").hookCommand(`C:\go\countersign.exe`, ""), `C:/go/countersign.exe hook claude`)
	f.want(f.site(hosts.Named("claude"), "").hookCommand(spaced, ""), `"C:/Program Files/countersign.exe" hook claude`)
	f.want(f.site(hosts.Named("gemini"), "").hookCommand(spaced, ""), `& "C:/Program Files/countersign.exe" hook gemini`)
}

func TestKeepsLinksAndPermissions(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"dotfiles/claude.json": "{}\n"})
	f.must(os.Chmod(f.path("dotfiles/claude.json"), 0o640))
	f.must(os.Symlink("dotfiles/claude.json", f.path(".claude.json")))
	f.roundTrip("claude", Options{}, func() {
		f.want(f.get("dotfiles/claude.json", "mcpServers", "countersign", "args"), `["mcp"]`)
	})
	link, err := os.Readlink(f.path(".claude.json"))
	f.must(err)
	if info, _ := os.Stat(f.path(link)); info.Mode().Perm() != 0o640 {
		t.Errorf("the mode is %o", info.Mode())
	}
}

func TestApplyChangesNoFileUnlessItCanChangeAll(t *testing.T) {
	t.Parallel()
	for name, interfere := range map[string]func(*fixture){
		"another writer": func(f *fixture) { f.write(".claude/settings.json", `{"new":1}`) },
		"broken link":    func(f *fixture) { f.must(os.Symlink("gone/file", f.path(".claude/settings.json"))) },
	} {
		f := newFixture(t, map[string]string{".claude.json": "{}", ".claude/other": ""})
		plan, err := f.Install(Options{Host: hosts.Named("claude"), Settings: f.settings()})
		f.must(err)
		interfere(f)
		if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), "no file was changed") {
			t.Errorf("%s: got %v", name, err)
		}
		f.want(f.read(".claude.json"), "{}")
		if drafts, _ := filepath.Glob(f.path(".countersign-*")); len(drafts) > 0 {
			t.Errorf("%s: left %v", name, drafts)
		}
	}
}
