package hook

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/countersign/countersign/internal/hosts"
)

// sandboxed is a project in which sandboxed hosts work.
type sandboxed struct {
	*testing.T
	home, project string
}

func newSandboxed(t *testing.T) sandboxed {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has placeholders")
	}
	s := sandboxed{t, t.TempDir(), t.TempDir()}
	s.write(".git/HEAD", "ref: refs/heads/main\n")
	s.write(hosts.ExcludeFile, "mine")
	return s
}

func (s sandboxed) chatIn(host, folder string) *run {
	r := &run{event: hosts.Event{Sender: &hosts.Host{Name: host, Sandbox: hosts.Named(host).Sandbox}}}
	r.Settings.Home, r.request.Project, r.event.Folder = s.home, s.project, filepath.Join(s.project, folder)
	return r
}

func (s sandboxed) write(name, text string) {
	file := filepath.Join(s.project, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		s.Fatal(err)
	}
}

func (s sandboxed) read(name string) string {
	text, err := os.ReadFile(filepath.Join(s.project, name))
	if errors.Is(err, os.ErrNotExist) {
		return "missing"
	} else if err != nil {
		return "folder"
	}
	return string(text)
}

func (s sandboxed) want(contents map[string]string) {
	s.Helper()
	for name, want := range contents {
		if got := s.read(name); got != want {
			s.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func (s sandboxed) ignored(names map[string]bool) {
	s.Helper()
	for name, want := range names {
		if got := s.read(hosts.ExcludeFile); strings.Contains(got, "\n/"+name+"\n") != want {
			s.Errorf("whether git ignores %s should be %t:\n%s", name, want, got)
		}
	}
}

func TestOnlyPlaceholdersThatAreStillEmptyAreRemoved(t *testing.T) {
	s := newSandboxed(t)
	r := s.chatIn("codex", ".")
	s.write("opencode.json", "")
	s.write("opencode.jsonc", "{}")
	r.preparePlaceholders()
	s.want(map[string]string{".countersign.yaml": "", ".mcp.json": "", ".claude": "folder", ".git/hooks": "folder", "opencode.jsonc": "{}"})
	s.write(".mcp.json", "{}")
	s.write(".gemini/settings.json", "")
	r.preparePlaceholders()
	s.ignored(map[string]bool{".countersign.yaml": true, ".mcp.json": false, "opencode.json": false, ".gemini": false, ".gitmodules": false})
	r.clearPlaceholders()
	s.want(map[string]string{
		hosts.ExcludeFile: "mine", ".codex": "missing", ".claude": "missing", ".countersign.yaml": "missing", ".git/hooks": "missing",
		".mcp.json": "{}", ".gemini/settings.json": "", "opencode.json": "", "opencode.jsonc": "{}",
	})
}

func TestAnotherHostLooksAfterThePlaceholdersOfAnInterruptedTurn(t *testing.T) {
	s := newSandboxed(t)
	s.write("web/index.html", "")
	s.chatIn("claude", "web").preparePlaceholders()
	s.chatIn("codex", ".").preparePlaceholders()
	claude := s.chatIn("claude", ".")
	claude.preparePlaceholders()
	s.ignored(map[string]bool{".mcp.json": true, ".gitmodules": true})
	s.write(".claude/agents", "")
	if err := os.Chmod(filepath.Join(s.project, ".claude/agents"), 0o444); err != nil { // as the host leaves it
		t.Fatal(err)
	}
	claude.clearPlaceholders()
	s.want(map[string]string{hosts.ExcludeFile: "mine", ".mcp.json": "missing", ".claude": "missing"})
}

func TestAChatLeavesThePlaceholdersOfAnotherFolderAlone(t *testing.T) {
	s := newSandboxed(t)
	s.write("web/index.html", "")
	top, web := s.chatIn("codex", "."), s.chatIn("codex", "web")
	web.preparePlaceholders()
	top.preparePlaceholders()
	top.clearPlaceholders()
	s.want(map[string]string{".mcp.json": "missing", "web/.mcp.json": ""})
	s.ignored(map[string]bool{".mcp.json": false, `web/.mcp.json`: true})
	web.clearPlaceholders()
	s.want(map[string]string{hosts.ExcludeFile: "mine", "web/.mcp.json": "missing"})
}

func TestHooksThatRunAtOnceLeaveNoPlaceholder(t *testing.T) {
	s := newSandboxed(t)
	r := s.chatIn("codex", ".")
	var hooks sync.WaitGroup
	for range 10 {
		hooks.Go(r.preparePlaceholders)
		hooks.Go(r.clearPlaceholders)
	}
	hooks.Wait()
	r.clearPlaceholders()
	s.want(map[string]string{hosts.ExcludeFile: "mine"})
	if left, _ := filepath.Glob(s.project + "/*"); len(left) != 1 {
		t.Errorf("left %q", left)
	}
}

func TestNothingIsPutInAPlaceholderForGitsFolder(t *testing.T) {
	s := newSandboxed(t)
	git := filepath.Join(s.project, ".git")
	if err := errors.Join(os.RemoveAll(git), os.Mkdir(git, 0o700)); err != nil {
		t.Fatal(err)
	}
	s.chatIn("codex", ".").preparePlaceholders()
	s.want(map[string]string{".mcp.json": "", ".git/hooks": "missing", ".git/info": "missing"})
}
