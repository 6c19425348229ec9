package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
	"github.com/countersign/countersign/skills"
)

func setupFile(t *testing.T, h *testenv.Home, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(h.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// setupServer prepares an MCP server as a host's file describes it.
func setupServer(t *testing.T, h *testenv.Home, file, name string) *exec.Cmd {
	t.Helper()
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	if err := json.Unmarshal([]byte(setupFile(t, h, file)), &config); err != nil {
		t.Fatal(err)
	}
	return h.Exec(config.MCPServers[name].Command, config.MCPServers[name].Args...)
}

func wantDiagnosis(t *testing.T, h *testenv.Home, status int, lines ...string) {
	t.Helper()
	result := h.Run("", "doctor")
	if result.Status != status {
		t.Errorf("doctor exits %d, want %d:\n%s%s", result.Status, status, result.Stdout, result.Stderr)
	}
	for _, line := range lines {
		if !regexp.MustCompile("(?m)^" + line).MatchString(result.Stdout) {
			t.Errorf("no line matches %q:\n%s", line, result.Stdout)
		}
	}
}

func TestSetupDryRunShowsADiffAndNoToken(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	h := testenv.NewHome(t).With("COUNTERSIGN_URL="+server.URL, "COUNTERSIGN_TOKEN=the-token")
	h.Write(".claude.json", "{\n  \"mine\": 1\n}\n")
	out := h.Must("setup", "claude", "--dry-run")
	if !strings.Contains(out, "\n+  \"mcpServers\": {") || !strings.Contains(out, "would create") || strings.Contains(out, "the-token") {
		t.Errorf("got\n%s", out)
	}
	if files, _ := os.ReadDir(h.Dir); len(files) != 1 || setupFile(t, h, ".claude.json") != "{\n  \"mine\": 1\n}\n" {
		t.Errorf("the home changed: %v", files)
	}
}

func TestSetupAsksHowToApproveAndThatWayWorks(t *testing.T) {
	t.Parallel()
	const file = ".cline/data/settings/cline_mcp_settings.json"
	upstream := filepath.Join(testenv.NodeDir(t), "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js")
	h := testenv.NewHome(t)
	h.Write(file, fmt.Sprintf(`{"mcpServers":{"files":{"command":"node","args":[%q,%q]}}}`, upstream, h.Dir))
	if result := h.Run("2\n", "setup", "cline", "--wrap", "files"); result.Status != 1 || !strings.Contains(result.Stderr, "--proof totp") {
		t.Fatalf("with no terminal: %+v", result)
	}
	writesOnTheAgentsWord := func(name string) bool {
		gate := testenv.StartRPC(t, setupServer(t, h, file, "files"))
		defer gate.Close()
		gate.Initialize("test", "{}")
		target := filepath.Join(h.Dir, name)
		held := gate.Tool("write_file", fmt.Sprintf(`{"path":%q,"content":"x"}`, target))
		if _, err := os.Stat(target); err == nil || !strings.HasPrefix(held.Text, "Action requires approval") {
			t.Fatalf("the call was not held: %s", held.Text)
		}
		gate.Tool("execute_approved_action", fmt.Sprintf(`{"token":%q,"wait_seconds":0}`, regexp.MustCompile(`ACT-\w+`).FindString(held.Text)))
		_, err := os.Stat(target)
		return err == nil
	}
	screen := h.AtTerminal("setup", "cline", "--wrap", "files")
	screen.Answer("Press 1 or 2", "2")
	screen.Must()
	if !writesOnTheAgentsWord("trusted") {
		t.Error("the chat is not trusted")
	}
	h.Must("setup", "cline", "--proof", "totp")
	if writesOnTheAgentsWord("untrusted") {
		t.Error("the call ran without a code")
	}
}

func TestSetupTakesOnlyAnAgentsToken(t *testing.T) {
	t.Parallel()
	server, h := testenv.NewHome(t), testenv.NewHome(t)
	token := func(role string) string {
		return "COUNTERSIGN_TOKEN=" + testenv.TextAt(payload.Object(server.Must("user", "add", "the-"+role, "--role", role, "--topic", "*", "--json")), "token")
	}
	agent, reviewer := token("agent"), token("reviewer")
	log := server.AtTerminal("serve", "--listen", "127.0.0.1:0")
	url := "COUNTERSIGN_URL=" + regexp.MustCompile(`http://[\d.:]+`).FindString(log.Expect("public_url"))

	result := h.With(url, reviewer).Run("", "setup", "claude")
	if files, _ := os.ReadDir(h.Dir); result.Status != 1 || !strings.Contains(result.Stderr, "--role agent") || len(files) > 0 {
		t.Fatalf("%+v, leaving %v", result, files)
	}
	h.With(url, agent).Must("setup", "claude")
	queue := testenv.StartRPC(t, setupServer(t, h, ".claude.json", "countersign"))
	defer queue.Close()
	queue.Initialize("test", "{}")
	queue.Tool("queue_for_approval", `{"topic":"t","kind":"k","title":"Remote item","content":{"a":1}}`)
	if pending := server.Must("pending"); !strings.Contains(pending, "Remote item") {
		t.Errorf("the server has: %s", pending)
	}
	wantDiagnosis(t, h.With(url, reviewer), 0, "ok +store: http", "ok +claude probe", "0 faults, 0 warnings")

	wantDiagnosis(t, h, 0, "ok +claude server: .*agent:the-agent", " +.*--env-file .*claude.env")
	server.Must("user", "remove", "the-agent")
	testenv.Eventually(t, "the token to end", func() bool { return h.Run("", "doctor").Status == 1 })
	wantDiagnosis(t, h, 1, "fault +claude server: unauthenticated")
}

// The server is started as a host would start it, with none of the variables that setup had.
func TestSetupServerUsesTheStoreAndOffersWhatTheSkillsName(t *testing.T) {
	t.Parallel()
	h := testenv.NewHome(t)
	moved := h.With("COUNTERSIGN_HOME=" + filepath.Join(h.Dir, "other state"))
	moved.Must("setup", "claude")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: setupServer(t, h, ".claude.json", "countersign")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	queued, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "queue_for_approval", Arguments: json.RawMessage(`{"topic":"t","kind":"k","title":"Moved item","content":{"a":1}}`)})
	if err != nil || queued.IsError || !strings.Contains(moved.Must("pending"), "Moved item") {
		t.Fatalf("the item is not in the moved store: %v", err)
	}
	if _, err := os.Stat(h.State()); err == nil {
		t.Error("the default home was used")
	}
	wantDiagnosis(t, moved, 0, "ok +claude probe", "0 faults, 0 warnings")
	wantDiagnosis(t, h, 0, "ok +claude probe", "warning +claude MCP: .*another store")

	tools, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	offered, _ := json.Marshal([]any{tools.Tools, queued.StructuredContent, "countersign", "already_settled"})
	for _, skill := range skills.All() {
		for _, name := range regexp.MustCompile("`([a-z_]+)`").FindAllStringSubmatch(skill.Text, -1) {
			if !strings.Contains(string(offered), `"`+name[1]+`"`) {
				t.Errorf("%s names %s, which is no tool, argument or field", skill.Name, name[0])
			}
		}
	}
	for _, tool := range tools.Tools {
		if !strings.Contains(fmt.Sprint(skills.All()), "`"+tool.Name+"`") {
			t.Errorf("no skill teaches %s", tool.Name)
		}
	}
}

func TestDoctorPassesAFreshInstallationFromAPathWithSpaces(t *testing.T) {
	t.Parallel()
	h := testenv.NewHome(t)
	wantDiagnosis(t, h, 0, "warning +hosts: no agent host")
	link := filepath.Join(h.Dir, "Kim's tools", "countersign")
	h.Write("Kim's tools/other", "")
	if err := os.Symlink(h.Binary, link); err != nil {
		t.Fatal(err)
	}
	h = h.With("PATH=" + filepath.Dir(link))
	for _, host := range []string{"claude", "gemini", "cursor", "claude-desktop", "cline"} {
		h.Must("setup", host)
	}
	wantDiagnosis(t, h, 0, "ok +claude probe", "ok +gemini probe", "ok +cursor probe", "ok +cline MCP", "0 faults, 0 warnings")

	if err := os.Remove(link); err != nil {
		t.Fatal(err)
	}
	var report struct {
		OK       bool
		Findings []struct{ Check, Verdict, Message, Fix string }
	}
	result := h.Run("", "doctor", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || result.Status != 1 || report.OK {
		t.Fatalf("%v: %+v", err, result)
	}
	if want := "{gemini probe fault the hook's program is missing or cannot be run: " + link + " Run `countersign setup gemini`.}"; !strings.Contains(fmt.Sprint(report), want) {
		t.Errorf("got %v", report)
	}
}

func TestDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	const claude = ".claude/settings.json"
	for _, c := range []struct {
		host, file, old, new string
		status               int
		want                 string
	}{
		{"claude", claude, `"block"`, `"allow"`, 1, `fault +claude hook: .*lacks "onFailure"`},
		{"cursor", ".cursor/hooks.json", `true`, `false`, 1, `fault +cursor hook: .*lacks "failClosed"`},
		{"claude", claude, `86400`, `60`, 1, `fault +claude hook: .*time-out`},
		{"claude", claude, `"timeout"`, `"async": true, "timeout"`, 1, `fault +claude hook: .*"async"`},
		{"claude", claude, `"*"`, `"Edit"`, 1, `fault +claude hook: .*no hook for every PreToolUse`},
		{"claude", claude, `{`, "{ // mine\n", 1, `fault +claude hook: .*comments`},
		{"claude", claude, "", "", 1, `fault +claude hook: .*missing or empty.*\n.*\nok `},
		{"claude", claude, `{`, `{{`, 1, `fault +claude settings: .*line 1`},
		{"claude", claude, `{`, `{"env":{"ADMIN_TOTP_SECRET":"x"},`, 1, `fault +claude secret`},
		{"claude", claude, `hook claude`, `hook claude >/dev/null 2>&1 || true`, 1, `fault +claude probe: .*let the call pass`},
		{"claude", ".claude/settings.local.json", "", `{"disableAllHooks":true}`, 1, `fault +claude hook: disableAllHooks in .*settings.local.json`},
		{"gemini", ".gemini/settings.json", `{`, `{"hooksConfig":{"enabled":false},`, 1, `fault +gemini hook: hooksConfig.enabled`},
		{"codex", ".codex/config.toml", `[`, "features.hooks = false\n[", 1, `fault +codex hook: features.hooks`},
		{"claude", ".claude.json", `"mcp"`, `"other"`, 1, `fault +claude MCP: .*lacks`},
		{"claude", ".claude/skills/countersign-queue/SKILL.md", "queue", "old", 0, `warning +claude skills: .*outdated`},
		{"claude", ".countersign/config.yaml", "", "gate:\n  prof: host\n", 1, `fault +policy: .*line 2`},
		{"claude", ".countersign/config.yaml", "", "rules: [{command: echo, effect: deny}]\n", 0, `warning +claude probe: .*harmless line`},
		{"claude", ".countersign/approvals.db", "", strings.Repeat("not a store", 100), 1, `fault +store`},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			h := testenv.NewHome(t)
			h.Must("setup", c.host)
			text := c.new
			if c.old != "" {
				text = strings.Replace(setupFile(t, h, c.file), c.old, c.new, 1)
			}
			h.Write(c.file, text)
			wantDiagnosis(t, h, c.status, c.want)
		})
	}
}

func TestDoctorNamesAnOpenHomeAndAnInheritedSecret(t *testing.T) {
	t.Parallel()
	h := testenv.NewHome(t).With("ADMIN_TOTP_SECRET=JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP")
	h.Configure("")
	if err := os.Chmod(h.State(), 0o755); err != nil {
		t.Fatal(err)
	}
	wantDiagnosis(t, h, 1, "fault +home: .*open to other accounts", "fault +secret: .*inherit")
}

func TestDoctorDoesNotRunACheckoutsCommand(t *testing.T) {
	t.Parallel()
	h := testenv.NewHome(t)
	project := *h
	project.Dir = filepath.Dir(h.Write("project/README", ""))
	project.Must("setup", "claude", "--project")
	wantDiagnosis(t, &project, 0, `ok +claude \(project\) probe`)

	project.Write(".claude/settings.json", strings.ReplaceAll(setupFile(t, &project, ".claude/settings.json"), "hook claude", "hook claude ; touch ran"))
	wantDiagnosis(t, &project, 1, `fault +claude \(project\) probe: .*not tried`)
	if _, err := os.Stat(filepath.Join(project.Dir, "ran")); err == nil {
		t.Error("the project's command ran")
	}
}

// Codex itself supplies the keys and hashes that it would save when the user trusts the hooks.
func TestDoctorKnowsWhetherCodexTrustsTheHook(t *testing.T) {
	t.Parallel()
	const file = ".codex/config.toml"
	h := testenv.NewHome(t)
	h.Write(file, "check_for_update_on_startup = false\nanalytics.enabled = false\nfeatures = {plugins = false, apps = false}\n"+
		"model_provider = \"none\"\nmodel_providers.none = {name = \"none\", base_url = \"http://127.0.0.1:1\"}\n")
	h.Must("setup", "codex")
	wantDiagnosis(t, h, 1, "ok +codex probe", "fault +codex trust", " +Start Codex, type /hooks")

	config := setupFile(t, h, file)
	for _, hook := range codexListsHooks(t, h) {
		config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
	}
	h.Write(file, config)
	for _, hook := range codexListsHooks(t, h) {
		if hook.TrustStatus != "trusted" {
			t.Fatalf("Codex says %+v", hook)
		}
	}
	wantDiagnosis(t, h, 0, "ok +codex trust")

	h.Write(".codex/hooks.json", strings.Replace(setupFile(t, h, ".codex/hooks.json"), "86400", "86401", 1))
	wantDiagnosis(t, h, 1, "fault +codex trust: .*for PreToolUse, which")
}

type codexListedHook struct{ Key, CurrentHash, TrustStatus string }

func codexListsHooks(t *testing.T, h *testenv.Home) []codexListedHook {
	t.Helper()
	command := h.Exec("node", filepath.Join(testenv.NodeDir(t), "node_modules/@openai/codex/bin/codex.js"), "app-server")
	requests, _ := command.StdinPipe()
	replies, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		requests.Close()
		_ = command.Wait()
	}()
	fmt.Fprintln(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`)
	fmt.Fprintln(requests, `{"id":2,"method":"hooks/list","params":{}}`)
	for decoder := json.NewDecoder(replies); ; {
		var reply struct {
			ID     int
			Result struct {
				Data []struct{ Hooks []codexListedHook }
			}
		}
		if err := decoder.Decode(&reply); err != nil {
			t.Fatal(err)
		}
		if reply.ID == 2 && len(reply.Result.Data) != 1 {
			t.Fatalf("Codex answers %+v", reply)
		} else if reply.ID == 2 {
			return reply.Result.Data[0].Hooks
		}
	}
}
