package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// installRelease returns the home with a release on its PATH, and the function
// that puts today's binary in its place.
func installRelease(t *testing.T, home *testenv.Home, folder string) (installed *testenv.Home, upgrade func()) {
	e, bin := queuetest.Expect{TB: t}, t.TempDir()
	program := filepath.Join(bin, "countersign")
	e.NoError(os.Symlink(releasedBinary(t, folder), program))
	return homeOfBinary(home, program).With("PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")), func() {
		e.NoError(os.Remove(program))
		e.NoError(os.Symlink(home.Binary, program))
	}
}

func TestRealAgentSetUpByAReleaseWorksAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, folder string) {
		home, upgrade := installRelease(t, testenv.NewHome(t), folder)
		realAgents[0].setUp(home)
		upgrade()
		testRealAgent(t, realAgents[0], home)
	})
}

// upgradedHost is a host that a release set up, with the upstream "bank" wrapped.
type upgradedHost struct {
	*gateBed
	name string
	// servers and hooks are its files. Hooks is empty if it has none.
	servers, hooks string
}

func TestHostsSetUpByAReleaseWorkAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, folder string) {
		for _, host := range []upgradedHost{
			{name: "claude", servers: ".claude.json", hooks: ".claude/settings.json"},
			{name: "codex", servers: ".codex/config.toml", hooks: ".codex/hooks.json"},
			{name: "gemini", servers: ".gemini/settings.json", hooks: ".gemini/settings.json"},
			{name: "cursor", servers: ".cursor/mcp.json", hooks: ".cursor/hooks.json"},
			{name: "cline", servers: ".cline/data/settings/cline_mcp_settings.json"},
		} {
			t.Run(host.name+"/left as it is", func(t *testing.T) { host.test(t, folder, false) })
			t.Run(host.name+"/set up again", func(t *testing.T) { host.test(t, folder, true) })
		}
	})
}

func (h upgradedHost) test(t *testing.T, folder string, again bool) {
	t.Parallel()
	h.gateBed = newGateBed(t)
	var upgrade func()
	h.Home, upgrade = installRelease(t, testenv.NewHome(t), folder)
	// The upstream notes its calls in a folder of its own, so that the home has only the host's files.
	entry, counter, notes := `{"mcpServers": {"bank": {"command": %q, "args": [%q]}}}`+"\n", h.upstream[1], h.upstream[2]
	if h.name == "codex" {
		entry = "[mcp_servers.bank]\ncommand = %q\nargs = [%q]\n"
	}
	h.Write(h.servers, fmt.Sprintf(entry, counter, notes))
	original := h.files()
	// With the store moved, the host's commands name a file of saved variables.
	shell := h.With("COUNTERSIGN_HOME=" + t.TempDir() + "/state")
	setup := []string{"setup", h.name, "--wrap", "bank", "--away"}
	if h.hooks == "" {
		setup = append(setup, "--proof", "chat")
	}
	shell.Must(setup...)

	// The release holds two calls, which are decided after the upgrade.
	session := h.startServer("bank")
	payment := gateToken(t, session.Tool("pay", `{}`).Text)
	session.Close()
	var push string
	if h.hooks != "" {
		push = string(h.try(hookForcePush).token())
	}
	upgrade()
	if again {
		shell.Must(setup...)
		once := h.files()
		if shell.Must(setup...); !maps.Equal(h.files(), once) {
			t.Error("a further setup changed the files again")
		}
	}

	if h.hooks != "" {
		h.try("git status").isSilent()
		h.try(hookForcePush).says(push).token()
		shell.AtTerminal("approve", push, "--yes").Must()
		h.try(hookForcePush).passes()
		h.try(hookForcePush).token()
	}
	session = h.startServer("bank")
	gateWant(t, session.Tool("pay", `{}`).Text, "Action requires approval", payment)
	shell.AtTerminal("approve", payment, "--yes").Must()
	gateWant(t, session.Tool("execute_approved_action", gateExecution(payment)).Text, "done {}")
	if calls := releaseFile(t, notes, "calls"); calls != "pay {}\n" {
		t.Errorf("the upstream saw %q", calls)
	}
	gateWant(t, h.startServer("countersign").Tool("list_history", `{"topic":"gate/bank"}`).Text, payment)
	h.wantSoundInstallation(shell, again)

	shell.Must("setup", h.name, "--remove")
	if left := h.files(); !maps.Equal(left, original) {
		t.Errorf("--remove left %q, want %q", left, original)
	}
}

// wantSoundInstallation allows warnings, such as of outdated skills, until setup has run again.
func (h upgradedHost) wantSoundInstallation(shell *testenv.Home, current bool) {
	h.t.Helper()
	faults, lines := 0, []string{"ok +" + h.name + " MCP"}
	if h.hooks != "" {
		lines = append(lines, "ok +"+h.name+" probe")
	}
	if h.name == "codex" {
		faults, lines = 1, append(lines, "fault +codex trust") // nobody has told Codex to trust the hook
	}
	total := fmt.Sprintf("%d faults?, ", faults)
	if current {
		total += "0 warnings"
	}
	wantDiagnosis(h.t, shell, faults, append(lines, total)...)
}

// files returns the text of each file in the home.
func (h upgradedHost) files() map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(h.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, h.Dir)] = releaseFile(h.t, "", path)
		}
		return err
	})
	queuetest.Expect{TB: h.t}.NoError(err)
	return files
}

// startServer starts an MCP server as the host's file describes it.
func (h upgradedHost) startServer(name string) *testenv.RPC {
	h.t.Helper()
	var file struct {
		Servers map[string]struct {
			Command string
			Args    []string
		} `json:"mcpServers" toml:"mcp_servers"`
	}
	unmarshal := json.Unmarshal
	if h.name == "codex" {
		unmarshal = toml.Unmarshal
	}
	queuetest.Expect{TB: h.t}.NoError(unmarshal([]byte(releaseFile(h.t, h.Dir, h.servers)), &file))
	server := file.Servers[name]
	if server.Command != h.Binary {
		h.t.Fatalf("%s is %+v, which the upgrade does not replace", name, server)
	}
	session := testenv.StartRPC(h.t, h.Exec(server.Command, server.Args...))
	session.Initialize("test", `{}`)
	return session
}

// try offers a line to the hook's command as the host's file gives it.
func (h upgradedHost) try(line string) hookAnswer {
	h.t.Helper()
	quoted := regexp.MustCompile(`"` + regexp.QuoteMeta(h.Binary) + `[^"]* hook [^"]*"`).FindString(releaseFile(h.t, h.Dir, h.hooks))
	command, err := strconv.Unquote(quoted)
	queuetest.Expect{TB: h.t}.NoError(err)
	dialect := hookDialects[slices.IndexFunc(hookDialects, func(d hookDialect) bool { return d.host == h.name })]
	p := &hookPlayer{hookDialect: dialect, t: h.t, folder: h.upstream[2]}
	// Without a repository of its own, the release could take a stray one in the temporary folder for the project.
	queuetest.Expect{TB: h.t}.NoError(os.MkdirAll(filepath.Join(p.folder, ".git"), 0o700))
	call := p.line(line)
	// A host may present one call twice, and the hook knows it by its id. Without one, each is new.
	delete(call, "tool_use_id")
	return hookAnswer{testenv.Finish(h.t, h.Exec("sh", "-c", command), p.event(p.before, call)), h.t}
}
