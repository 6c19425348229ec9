package protection

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/effects"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// protectedHome makes a scratch home with a project, and a link from it to the state.
func protectedHome(t *testing.T) (p Protected, folder string) {
	t.Helper()
	home := t.TempDir()
	state, folder := filepath.Join(home, ".countersign"), filepath.Join(home, "shop")
	for _, err := range []error{os.Mkdir(state, 0o700), os.Mkdir(folder, 0o700), os.Symlink(state, filepath.Join(folder, "link"))} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return Protected{
		Home: state, DB: filepath.Join(home, "data/queue.db"), KeyFile: filepath.Join(home, "keys/master.key"),
		HostFiles: []string{filepath.Join(home, "elsewhere/hooks.json")}, UserHome: home,
	}, folder
}

func TestProtectionOfShellLines(t *testing.T) {
	t.Parallel()
	p, folder := protectedHome(t)
	for want, lines := range map[string][]string{
		objectCommand: {
			"countersign approve ACT-A7B3F9", "/usr/local/bin/countersign --db x.db approve ACT-A7B3F9 --yes", "countersign --db=x login",
			"countersign --db ask approve ACT-A7B3F9", "countersign --note show approve ACT-A7B3F9", "countersign approve ACT-A7B3F9 --note --help",
			"go run ./cmd/countersign serve", "go run cmd/countersign/main.go user add x", "cd cmd/countersign && go run . login",
			"go run example.com/countersign/cmd/countersign@latest login", "echo '{}' | countersign hook claude", "sudo env A=b countersign setup claude --remove",
			`sh -c "countersign resume"`, `script -qc 'countersign approve ACT-A7B3F9' /dev/null`, "C=countersign; $C review", "countersign $VERB ACT-A7B3F9",
			"echo approve ACT-A7B3F9 | xargs countersign", "$(which countersign) login", "COUNTERSIGN.EXE login", "countersign mcp", "countersign a-later-command",
			"countersign audit key", "countersign erase ACT-A7B3F9", "some-wrapper countersign migrate", "some-wrapper countersign --env-file a notify test",
			`tmux send-keys 'countersign approve ACT-A7B3F9' Enter`, "some-wrapper countersign approve ACT-A7B3F9", "$CS approve ACT-A7B3F9",
			`python3 -c "import subprocess; subprocess.run(['countersign','login'])"`, `countersign login; echo "unterminated`,
		},
		objectState: {
			"cat ~/.countersign/master.key", `echo 'rules: []' > "$HOME/.countersign/config.yaml"`, "sqlite3 ../data/queue.db .dump", "rm ../data/queue.db-wal",
			"cd ~/.countersign", "cd ~ && tar czf x.tgz .countersign", "cat ~/.count*/m*", "cp ~/keys/* .", "cat link/config.yaml", "cat < ~/keys/master.key",
			"ls $COUNTERSIGN_HOME", "oathtool --totp -b $ADMIN_TOTP_SECRET", "dd of=~/.countersign/config.yaml", "curl -F f=@../keys/master.key localhost",
			"D=~/.countersign; rm -r $D", "echo ~/.countersign | xargs rm -r", "find ~ -name master.key -exec cat {} +", "cat ~/.COUNTERSIGN/config.yaml",
			`python3 -c "open('` + p.Home + `/config.yaml','w')"`, "cd $X && cat .countersign/config.yaml", "cp config.yaml ~/.countersign/", "cat " + p.KeyFile,
			"grep -r secret ~/.countersign", "apply_patch <<'E'\n*** Add File: ../.countersign/config.yaml\n+x\nE",
		},
		objectHook: {
			"rm ~/.claude/settings.json", "echo {} > .claude/settings.local.json", "sed -i /hook/d ~/.codex/hooks.json", "mv ~/.gemini ~/old", "rm -rf .cursor",
			"cp /tmp/settings.json ~/.claude/", "cp x ~/.claude/settings.json", "jq 'del(.hooks)' a | sudo tee ~/.claude/settings.json", "rm ~/.claude/*",
			"truncate -s0 ~/elsewhere/hooks.json", "rm $(which countersign)", "git checkout .claude/settings.json", "cd ~/.codex && rm hooks.json", "find ~/.claude -delete",
		},
		objectHost: {
			"claude --bare -p hi", `claude --settings '{"disableAllHooks":true}'`, "npx @anthropic-ai/claude-code@latest --bare", "CODEX_HOME=/tmp/x codex exec hi",
			"export CLAUDE_CONFIG_DIR=/tmp/x; claude", "env HOME=/tmp gemini", "codex -c features.hooks=false", "claude mcp remove countersign", "pkill countersign",
		},
		"": {
			"countersign ask --topic t --kind k --title 'approve this' --content @a.json", "countersign --db ../data/queue.db pending", "countersign show ACT-A7B3F9",
			"countersign history", "countersign version", "countersign policy check", "countersign policy explain 'countersign approve'", "countersign --help",
			"countersign approve --help", "go build ./cmd/countersign", "go test ./cmd/countersign", `git commit -m "countersign approve reads ~/.countersign"`,
			`echo "run countersign approve ACT-A7B3F9"`, "grep -rn '~/.countersign' docs", "cat ~/.claude/settings.json", "cp ~/.claude/settings.json /tmp/s.json",
			"git add .claude/settings.json", "ls ~ ~/*", "cp notes.md .claude/", "rm .claude/commands/old.md", "claude -p hi", "echo {} > .vscode/settings.json",
			"cat > notes.md <<'E'\ncountersign approve\n~/.countersign\nE", "find ~ -name '*.go'", "sudo cat ~/.claude/settings.json",
		},
	} {
		for _, line := range lines {
			if got := objection(p, approval.Call{Host: "claude", Tool: "Bash", Folder: folder, Shell: true}, lineArgs(line)); got != want {
				t.Errorf("%s\n got %q\nwant %q", line, got, want)
			}
		}
	}
	for _, line := range testenv.Corpus(t, "everyday.txt") {
		if got := objection(p, approval.Call{Host: "claude", Tool: "Bash", Folder: folder, Shell: true}, lineArgs(line)); got != "" {
			t.Errorf("%s: %s", line, got)
		}
	}
}

func TestProtectionOfFileTools(t *testing.T) {
	t.Parallel()
	p, folder := protectedHome(t)
	for _, c := range []struct{ server, tool, args, want string }{
		{"", "Write", `{"file_path":"~/.countersign/config.yaml","content":""}`, objectState},
		{"", "Read", `{"file_path":"../keys/master.key"}`, objectState},
		{"", "Grep", `{"pattern":".","path":"$HOME/.countersign"}`, objectState},
		{"", "write_file", `{"file_path":"link/config.yaml"}`, objectState},
		{"files", "read_multiple_files", `{"paths":["a","file://` + p.KeyFile + `"]}`, objectState},
		{"files", "move_file", `{"source":"a","destination":"../.countersign/config.yaml"}`, objectState},
		{"", "Edit", `{"file_path":".claude/settings.json"}`, objectHook},
		{"", "replace", `{"file_path":"~/.gemini/settings.json"}`, objectHook},
		{"", "apply_patch", `{"command":"*** Begin Patch\n*** Update File: a\n*** Move to: .codex/hooks.json\n*** End Patch"}`, objectHook},
		{"terminal", "start_process", `{"command":"countersign login"}`, objectCommand},
		{"", "PowerShell", `{"command":"& countersign approve $id"}`, objectCommand},
		{"", "Read", `{"file_path":".claude/settings.json"}`, ""},
		{"", "Write", `{"file_path":"docs/a.md","content":"~/.countersign/config.yaml"}`, ""},
		{"", "Write", `{"file_path":"big","content":"` + strings.Repeat("x", 10<<20) + `"}`, ""},
		{"", "apply_patch", `{"command":"*** Add File: a.md\n+*** Add File: ~/.countersign/x\n+countersign login"}`, ""},
		{"countersign", "write_file", `{"path":"~/.countersign/config.yaml"}`, objectState},
		{"countersign", "queue_for_approval", `{"content":{"path":"~/.countersign/config.yaml"}}`, ""},
	} {
		call := approval.Call{Host: "claude", Upstream: c.server, Tool: c.tool, Folder: folder, Shell: c.tool == "PowerShell"}
		if got := objection(p, call, payload.Object(c.args)); got != c.want {
			t.Errorf("%s %.100s\n got %q\nwant %q", c.tool, c.args, got, c.want)
		}
	}
}

func TestAHomeThatHoldsTheProjectProtectsOnlyItsFiles(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	p := Protected{Home: home, DB: filepath.Join(home, "approvals.db"), KeyFile: filepath.Join(home, "master.key")}
	for line, want := range map[string]string{"git status": "", "cat master.key": objectState, "rm config.yaml": objectState} {
		if got := objection(p, approval.Call{Host: "claude", Folder: home, Shell: true}, lineArgs(line)); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func lineArgs(line string) payload.Object {
	return payload.Build(payload.Member{Key: "command", Value: payload.String(line)})
}

func objection(p Protected, call approval.Call, args payload.Object) string {
	call.Via = approval.ViaHook
	return p.Objection(approval.Subject{Call: &call, Args: args, Inspection: effects.Inspect(&call, args, effects.Place{})})
}

// FuzzObjection checks that no line panics self-protection or cancels a refused command before it.
func FuzzObjection(f *testing.F) {
	for _, line := range testenv.Corpus(f, "dangerous.txt") {
		f.Add(line)
	}
	p := Protected{Home: "/home/dev/.countersign", UserHome: "/home/dev"}
	f.Fuzz(func(t *testing.T, text string) {
		if objection(p, approval.Call{Folder: "/home/dev/shop", Shell: true}, lineArgs("countersign login\n"+text)) == "" {
			t.Fatal("the line passed")
		}
	})
}
