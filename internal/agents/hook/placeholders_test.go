package hook

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/hosts"
)

func TestOnlyPlaceholdersThatWereLeftBehindAreRemoved(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has placeholders")
	}
	r, project := &run{event: hosts.Event{Sender: &hosts.Host{Sandbox: hosts.Named("codex").Sandbox}}}, t.TempDir()
	r.Settings.Home, r.request.Project, r.event.Folder = t.TempDir(), project, project
	write := func(name, text string) {
		file := filepath.Join(project, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(project, name))
		if err != nil {
			return "missing"
		}
		return string(text)
	}
	write(excludeFile, "mine")
	write("opencode.json", "")
	r.hidePlaceholders()
	write(".claude", "")
	write(".mcp.json", "{}")
	r.hidePlaceholders()
	if got := read(excludeFile); !strings.Contains(got, "\n/.claude\n") || strings.Contains(got, ".mcp.json") || strings.Contains(got, "opencode.json\n") {
		t.Errorf("git is told to ignore\n%s", got)
	}
	r.clearPlaceholders()
	for name, want := range map[string]string{excludeFile: "mine", ".claude": "missing", ".mcp.json": "{}", "opencode.json": ""} {
		if got := read(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}
