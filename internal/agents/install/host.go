// Package install knows where agent hosts keep their settings. It installs
// Countersign into them, takes it out again and checks an installation.
package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/policy"
)

// ServerName is the name of Countersign's own MCP server in every host.
const ServerName = policy.OwnServer

// Host is an agent host. Get one from [Find] or [All].
type Host struct {
	// Name is the argument of `setup` and `hook`.
	Name  string
	Title string

	// serversKey holds the MCP servers in the host's file.
	serversKey string
	// serverExtras go into a new MCP entry, so that a long wait is not cut short.
	serverExtras payload.Object
	// hooks is nil for a host whose calls only the proxy can stop.
	hooks *hookFormat
}

// All lists the hosts that Countersign can be installed into.
func All() []Host {
	return []Host{
		{Name: "claude", Title: "Claude Code", serversKey: "mcpServers", hooks: &hookFormat{
			before: "PreToolUse", after: []string{"PostToolUse", "PostToolUseFailure"}, prompt: "UserPromptSubmit",
			timeout: "86400", failClosed: payload.Member{Key: "onFailure", Value: `"block"`}, shellTool: "Bash", refusesComments: true,
		}},
		{Name: "codex", Title: "Codex CLI", serversKey: "mcp_servers", serverExtras: `{"tool_timeout_sec":3660}`, hooks: &hookFormat{
			before: "PreToolUse", after: []string{"PostToolUse"}, prompt: "UserPromptSubmit",
			timeout: "86400", failClosed: payload.Member{Key: "onFailure", Value: `"block"`}, shellTool: "Bash", refusesComments: true, refusesMark: true,
		}},
		{Name: "gemini", Title: "Gemini CLI", serversKey: "mcpServers", serverExtras: `{"timeout":3660000}`, hooks: &hookFormat{
			before: "BeforeTool", after: []string{"AfterTool"}, prompt: "BeforeAgent",
			timeout: "86400000", shellTool: "run_shell_command", powerShell: true,
		}},
		{Name: "cursor", Title: "Cursor", serversKey: "mcpServers", hooks: &hookFormat{
			before: "preToolUse", after: []string{"postToolUse", "postToolUseFailure"}, prompt: "beforeSubmitPrompt",
			timeout: "86400", failClosed: payload.Member{Key: "failClosed", Value: "true"}, shellTool: "Shell", powerShell: true, flat: true,
		}},
		{Name: "claude-desktop", Title: "Claude Desktop", serversKey: "mcpServers"},
		{Name: "cline", Title: "Cline", serversKey: "mcpServers", serverExtras: `{"timeout":3600}`},
	}
}

// Names lists the names that [Find] takes.
func Names() (names []string) {
	for _, host := range All() {
		names = append(names, host.Name)
	}
	return names
}

// Find returns the host with a name, in any letter case.
func Find(name string) (Host, error) {
	for _, host := range All() {
		if strings.EqualFold(host.Name, name) {
			return host, nil
		}
	}
	return Host{}, fmt.Errorf("unknown host %q; choose one of %s", name, strings.Join(Names(), ", "))
}

// HearsHuman reports whether the host has a prompt hook, through which a typed
// approval can be told from an agent's claim of one.
func (h Host) HearsHuman() bool { return h.hooks != nil }

// Machine is what decides where a host's files are.
type Machine struct {
	// Home is the user's home folder.
	Home string
	// Binary is the absolute path of the running program.
	Binary string
	// OS is a value of GOOS.
	OS string
	// Getenv reads the variables by which hosts move their own files.
	Getenv func(string) string
}

// ThisMachine describes the running process.
func ThisMachine() (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, fmt.Errorf("find the home folder: %w", err)
	}
	binary, err := os.Executable()
	if err != nil {
		return Machine{}, fmt.Errorf("find this program: %w", err)
	}
	return Machine{Home: home, Binary: binary, OS: runtime.GOOS, Getenv: os.Getenv}, nil
}

// Temporary reports whether the binary is one that `go run` built, in its work folder or its cache.
func (m Machine) Temporary() bool {
	const cacheEntry = 64 + len("-d")
	folder := filepath.Dir(m.Binary)
	name := filepath.Base(folder)
	return name == "exe" && strings.Contains(folder, "go-build") || len(name) == cacheEntry && strings.HasSuffix(name, "-d")
}

// layout names a host's files at one level. What the host lacks there is empty.
type layout struct {
	servers, hooks, skills string
	// switches are further files that can turn hooks off.
	switches []string
}

// layout returns the files of a project or, if project is empty, of the user.
func (m Machine) layout(h Host, project string) layout {
	join := filepath.Join
	root := cmp.Or(project, m.Home)
	moved := func(variable, standard string) string {
		if project != "" {
			return standard
		}
		return cmp.Or(m.Getenv(variable), standard)
	}
	switch {
	case h.Name == "claude":
		dir := moved("CLAUDE_CONFIG_DIR", join(root, ".claude"))
		servers := join(moved("CLAUDE_CONFIG_DIR", root), ".claude.json")
		if project != "" {
			servers = join(project, ".mcp.json")
		}
		return layout{servers, join(dir, "settings.json"), join(dir, "skills"), []string{join(dir, "settings.local.json")}}
	case h.Name == "codex":
		dir := moved("CODEX_HOME", join(root, ".codex"))
		return layout{join(dir, "config.toml"), join(dir, "hooks.json"), join(root, ".agents", "skills"), []string{join(dir, "config.toml")}}
	case h.Name == "gemini":
		root = moved("GEMINI_CLI_HOME", root)
		file := join(root, ".gemini", "settings.json")
		return layout{servers: file, hooks: file, skills: join(root, ".agents", "skills")}
	case h.Name == "cursor":
		return layout{servers: join(root, ".cursor", "mcp.json"), hooks: join(root, ".cursor", "hooks.json"), skills: join(root, ".agents", "skills")}
	case project != "":
		return layout{}
	case h.Name == "cline":
		servers := moved("CLINE_MCP_SETTINGS_PATH", join(root, ".cline", "data", "settings", "cline_mcp_settings.json"))
		return layout{servers: servers, skills: join(root, ".cline", "skills")}
	}
	applications := moved("XDG_CONFIG_HOME", join(root, ".config"))
	switch m.OS {
	case "darwin":
		applications = join(root, "Library", "Application Support")
	case "windows":
		applications = moved("APPDATA", join(root, "AppData", "Roaming"))
	}
	return layout{servers: join(applications, "Claude", "claude_desktop_config.json")}
}

// managed returns the file in which an administrator can overrule the user, if the host has one.
func (m Machine) managed(h Host) string {
	files := map[string][3]string{
		"claude": {"/etc/claude-code/managed-settings.json", "/Library/Application Support/ClaudeCode/managed-settings.json", `C:\Program Files\ClaudeCode\managed-settings.json`},
		"gemini": {"/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json", `C:\ProgramData\gemini-cli\settings.json`},
	}
	return files[h.Name][slices.Index([]string{"darwin", "windows"}, m.OS)+1]
}

// levels lists the user's level, as "", and then every folder from the root
// down to folder, any of which a host may take for the project.
func levels(folder string) []string {
	if folder == "" {
		return []string{""}
	}
	if parent := filepath.Dir(folder); parent != folder {
		return append(levels(parent), folder)
	}
	return []string{"", folder}
}

// SettingsFiles lists the files, existing or not, that hold the hook of a host
// working in an absolute folder, could turn it off, or name the MCP servers
// that [Machine.Vouches] is asked about. It reads nothing.
func (m Machine) SettingsFiles(h Host, folder string) []string {
	files := []string{m.managed(h)}
	for _, project := range levels(folder) {
		at := m.layout(h, project)
		files = append(append(files, at.hooks, at.servers), at.switches...)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}
