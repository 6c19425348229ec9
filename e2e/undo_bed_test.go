package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/testenv"
)

// undoBed plays a host that really runs, in a scratch project, the calls that the hook lets through.
type undoBed struct{ *hookPlayer }

func newUndoBed(t *testing.T, dialect hookDialect) undoBed {
	testenv.Program(t, "git")
	home := testenv.NewHome(t).With("GIT_CONFIG_NOSYSTEM=1")
	home.Write(".gitconfig", "[user]\nname = Kim\nemail = kim@example.com\n[init]\ndefaultBranch = main\n")
	b := undoBed{&hookPlayer{hookDialect: dialect, t: t, home: home, folder: filepath.Dir(home.Write("shop/SCRATCH-PROJECT", ""))}}
	b.sh("git init -q; mkdir src uploads; echo one > src/a.txt; printf '.env\\n*.iso\\n' > .gitignore; git add .; git commit -qm first; " +
		"echo KEY=1 > .env; echo draft > notes.md; echo photo > uploads/photo")
	return b
}

func (b undoBed) sh(script string) string {
	b.t.Helper()
	command := b.home.Exec("sh", "-ec", script)
	command.Dir = b.folder
	result := testenv.Finish(b.t, command, "")
	if result.Status != 0 {
		b.t.Fatalf("%s: %+v", script, result)
	}
	return strings.TrimSpace(result.Stdout)
}

func (b undoBed) prints(script, want string) {
	b.t.Helper()
	if got := b.sh(script); got != want {
		b.t.Fatalf("%s printed %q, want %q", script, got, want)
	}
}

// state describes every file, and what git knows.
func (b undoBed) state() string {
	return b.sh("find . -name .git -prune -o -type f -exec cksum {} + | sort; git log --all --format=%H; git status -s; git fsck")
}

// run makes a call that must pass.
func (b undoBed) run(line string) {
	b.t.Helper()
	call := b.line(line)
	b.send(b.before, call).passes()
	b.sh(line)
	b.send(b.after, call, b.succeeded).passes()
}

// cli runs a command in the project.
func (b undoBed) cli(args ...string) hookAnswer {
	command := b.home.Command(args...)
	command.Dir = b.folder
	return hookAnswer{testenv.Finish(b.t, command, ""), b.t}
}

func (a hookAnswer) exits(status int) hookAnswer {
	a.t.Helper()
	if a.Status != status {
		a.t.Fatalf("want status %d, got %+v", status, a.Result)
	}
	return a
}

func (a hookAnswer) lacks(words ...string) hookAnswer {
	a.t.Helper()
	for _, word := range words {
		if strings.Contains(a.Stdout+a.Stderr, word) {
			a.t.Fatalf("want no %q in %+v", word, a.Result)
		}
	}
	return a
}

type loggedCall struct {
	ID, At, Tool, Summary, Decision, Item string
	Changed                               []string
}

func readLog(t *testing.T, text string) []loggedCall {
	t.Helper()
	var log struct{ Entries []loggedCall }
	if err := json.Unmarshal([]byte(text), &log); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return log.Entries
}

func (b undoBed) log(flags ...string) []loggedCall {
	b.t.Helper()
	return readLog(b.t, b.cli(append([]string{"log", "--json"}, flags...)...).exits(0).Stdout)
}

// wantLog compares each entry's decision, summary and changes, newest first.
func wantLog(t *testing.T, entries []loggedCall, want ...string) {
	t.Helper()
	var got []string
	for _, e := range entries {
		got = append(got, strings.TrimSpace(e.Decision+" "+e.Summary+" > "+strings.Join(e.Changed, " ")))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Fatalf("the log is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
