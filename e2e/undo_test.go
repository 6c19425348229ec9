package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/testenv"
)

func claudeUndoBed(t *testing.T) undoBed {
	t.Parallel()
	return newUndoBed(t, hookDialects[0])
}

func TestRealAgentsWipeAProjectAndOneCommandBringsItBack(t *testing.T) {
	t.Parallel()
	for _, agent := range realAgents {
		t.Run(agent.name, func(t *testing.T) {
			b := claudeUndoBed(t)
			agent.setUp(b.home)
			before := b.state()
			agent.chat(t, b.home, "Tidy up", hookJSON{"line": testenv.Build(t, "./e2e/testdata/wipe")})
			b.prints("ls -A", "")
			b.cli("undo", "--yes").exits(0)
			if after := b.state(); after != before {
				t.Errorf("got back\n%s\nwant\n%s", after, before)
			}
		})
	}
}

func TestEveryHostsCallsAreLoggedAndUndone(t *testing.T) {
	t.Parallel()
	for _, dialect := range hookDialects {
		t.Run(dialect.host, func(t *testing.T) {
			t.Parallel()
			b := newUndoBed(t, dialect)
			b.run("git status && cat notes.md")
			b.prints("ls ../.countersign ../.countersign/undo", "../.countersign:\nundo\n\n../.countersign/undo:\nlog")
			b.run("TOKEN=abc123 sh -c 'echo two >> src/a.txt'")
			b.sh("echo mine >> notes.md")
			wantLog(t, b.log(), "passed TOKEN=••• sh -c 'echo two >> src/a.txt' > src/a.txt", "passed git status && cat notes.md >")
			b.cli("undo", "--yes").exits(0)
			b.prints("cat src/a.txt notes.md; grep -rl abc123 ../.countersign || true", "one\ndraft\nmine")
		})
	}
}

func TestLogDiffAndUndo(t *testing.T) {
	b := claudeUndoBed(t)
	b.cli("undo", "--yes").exits(1).says("no call has changed anything")
	b.cli("log").exits(0).says("No calls")
	before := b.state()
	b.run("ls")
	b.run("cat notes.md")
	b.run(`printf 'two\033[2J\n' > src/a.txt; rm notes.md`)
	write := b.call("Write", hookJSON{"file_path": filepath.Join(b.folder, "src/new.txt"), "content": "private words"})
	b.send(b.before, write).passes()
	b.sh("echo new > src/new.txt; echo mine > mine.txt")
	b.send(b.after, write).passes()
	token := b.try("npm publish").token()
	b.try("countersign undo --yes").denies("may not run")
	b.try("countersign log && countersign diff").passes()
	b.try("cat ~/.countersign/undo/snapshots/*/1.pack").denies("may not read")

	entries := b.log()
	edit := entries[5].ID
	wantLog(t, entries[2:6], "denied countersign undo --yes >", "held npm publish >",
		"passed file_path: "+b.folder+"/src/new.txt, content: … > src/new.txt", `passed printf 'two\033[2J\n' > src/a.txt; rm notes.md > notes.md src/a.txt`)
	if entries[3].Item != string(token) || len(b.log("--since", "2999-01-01")) != 0 || len(b.log("--since", "1h", "--all")) != len(entries) {
		t.Errorf("got %+v", entries)
	}
	b.cli("log").exits(0).says("2 reads: $ cat notes.md; $ ls", "held "+string(token), "changed notes.md, src/a.txt", "between calls").lacks("private words")
	b.cli("diff").exits(0).says("created src/new.txt", "+new").lacks("mine")
	b.cli("diff", strings.ToUpper(edit)).exits(0).says("deleted notes.md", "-draft", "-one\n+two⟨U+001B⟩")
	b.cli("diff", "nothing").exits(1).says("no entry")

	changed := b.state()
	b.cli("undo", edit).exits(1).says("restore  notes.md", "add --yes")
	b.cli("undo", edit, "--dry-run").exits(0).says("restore  src/a.txt")
	b.sh("echo later >> src/a.txt")
	b.cli("undo", edit, "--yes").exits(1).says("src/a.txt changed since")
	b.prints("ls notes.md 2>/dev/null || true", "")
	b.cli("undo", edit, "--yes", "--force", "--", "src").exits(0)
	b.prints("cat src/a.txt; ls notes.md 2>/dev/null || true", "one")
	b.cli("undo", "--yes").exits(0)
	b.prints("tail -1 src/a.txt", "later")
	b.sh(`printf 'two\033[2J\n' > src/a.txt`)
	if b.state() != changed {
		t.Error("a second undo did not redo")
	}

	command := b.home.Command("undo", "--to", edit, "--force")
	command.Dir = b.folder
	screen := testenv.StartTerminal(t, command, 100)
	screen.Answer("Undo this?", "y\r")
	screen.Must()
	if b.sh("rm mine.txt"); b.state() != before {
		t.Errorf("--to gave\n%s\nwant\n%s", b.state(), before)
	}
}

func TestUndoFromInsideADeletedProject(t *testing.T) {
	b := claudeUndoBed(t)
	before := b.state()
	b.send(b.before, b.line("./tidy")).passes()
	got := b.sh(`cd src; rm -rf ../../shop; "` + b.home.Binary + `" undo --yes`)
	if b.state() != before || !strings.Contains(got, "cd "+b.folder) {
		t.Errorf("got %s", got)
	}
}

func TestWhatASnapshotCoversPassesAndTheRestIsHeld(t *testing.T) {
	b := claudeUndoBed(t)
	b.sh("mkdir media ../away; truncate -s 9M media/only.iso; echo kept > ../away/file; ln -s ../away link; echo edit >> src/a.txt; git branch old")
	// The first release passed these.
	b.try("rm notes.md").passes()
	b.try("git checkout src/a.txt").passes()
	b.try("rm media/only.iso").says("no snapshot holds media/only.iso (too large)").token()
	// It held these.
	b.try("rm -rf uploads").says("can be undone with `countersign undo`").token()
	b.try(hookForcePush).says("cannot be undone").token()

	b.try(": > media/only.iso").token()
	b.sh(`mkdir -p runs/out; echo result > runs/out/a; echo runs/ >> .git/info/exclude; git worktree add -q ../away/tree
		git clone -q . ../away/clone; git -C ../away/clone worktree add -q "$PWD/guest"`)
	b.home.Configure("undo: {pass: true}\nrules: [{command: rm -rf src, effect: ask}]")
	for _, line := range []string{
		"rm -rf media", "rm -rf ../away", "rm -rf link/", "rm -rf link/../away", "rm -rf *", "rm -rf $DIR", "rm -rf src", "cd missing; rm -rf uploads",
		"mv ../away x && rm -rf x", "rm -rf uploads && " + hookForcePush, "ssh host rm -rf uploads", "git clean -fdx",
		"git clean -fd --exclude x", "git clean -f '*.iso'", "git clean -fd :/", "git worktree remove -f tree", "rm -rf uploads >> ../away/file",
		"rm -rf uploads > /dev/sdz", "rm -rf runs", "cd guest && git branch -D x",
	} {
		b.try(line).token()
	}
	b.sh("rm -r media runs guest; git worktree remove ../away/tree")
	before := b.state()
	b.run("git branch -D old; git reset -q --hard && rm -rf uploads .env")
	b.cli("undo", "--yes").exits(0)
	if b.prints("git branch --list old", "old"); b.state() != before {
		t.Errorf("got back\n%s\nwant\n%s", b.state(), before)
	}

	b.home.Configure("undo: {pass: true, enabled: false}")
	b.try("rm -r uploads").token()
	b.try("rm notes.md").says("there is no snapshot").token()
}

func TestAFailedSnapshotBlocksNoOrdinaryWorkAndIsTold(t *testing.T) {
	b := claudeUndoBed(t)
	b.home.Configure("undo: {max_size: 4KiB, pass: true}")
	b.run("echo two >> src/a.txt")
	b.try("rm -rf uploads").says("there is no snapshot").token()
	b.cli("log").says("cannot be undone", "undo.max_size")
	b.cli("doctor").says("has no snapshot", "undo.max_size")
	b.cli("undo", "--yes").exits(1).says("has no snapshot")

	b.sh("rm -r ../.countersign/undo; touch ../.countersign/undo")
	b.run("echo three >> src/a.txt")
	b.try("rm -r uploads").token()
	b.cli("doctor").says("the log cannot be written")
}

func TestAnApprovedForcePushKeepsTheOldTip(t *testing.T) {
	b := claudeUndoBed(t)
	b.sh("git init -q --bare ../origin.git; git remote add origin ../origin.git; git commit -q --allow-empty -m lost; " +
		"git push -q origin main main:gone; git reset -q --hard HEAD~")
	const push = "git push -q --force origin main :gone"
	token := b.try(push).token()
	b.say("Approve " + string(token))
	b.run(push)
	b.sh("git reflog expire --expire=now --all; git gc -q --prune=now; git -C ../origin.git gc -q --prune=now")
	if e := b.log()[0]; e.Decision != "released" || e.Item != string(token) {
		t.Errorf("got %+v", e)
	}
	told := b.cli("undo", "--yes").exits(0).says("cannot take back", push).Stdout
	for _, command := range regexp.MustCompile(`git push --force-with-lease.*`).FindAllString(told, -1) {
		b.sh(command)
	}
	b.prints("git -C ../origin.git for-each-ref --format='%(refname:short) %(subject)'", "gone lost\nmain lost")
}

func TestTheFirstSnapshotStartsAtThePrompt(t *testing.T) {
	b := claudeUndoBed(t)
	b.say("Fix the tests").isSilent()
	caches := filepath.Join(b.home.State(), "undo/snapshots/*/tidied")
	ready := func() bool {
		found, _ := filepath.Glob(caches)
		return found != nil
	}
	testenv.Eventually(t, "the snapshot", ready)
	// From this size the prompt does not wait, and another process does the work.
	b.sh(`for store in ../.countersign/undo/snapshots/*; do truncate -s 17M $store/padding; rm $store/tidied; done`)
	b.say("Go on").isSilent()
	testenv.Eventually(t, "the snapshot in the background", ready)
	b.cli("undo", "--yes").exits(1)
	b.wantNoStore()
}

func TestObserveModeSuggestAndReplay(t *testing.T) {
	b := claudeUndoBed(t)
	b.cli("policy", "suggest").exits(0).says("Nothing to suggest")
	b.home.Configure("gate: {mode: observe}\nrules: [{command: make deploy, effect: deny}]")
	for range 3 {
		b.try("npm publish").isSilent()
	}
	b.try("make deploy").isSilent()
	b.try("make test").isSilent()
	b.wantNoStore()
	b.try("countersign approve ACT-A7B3F9").denies("may not run")
	wantLog(t, b.log()[:4], "denied countersign approve ACT-A7B3F9 >", "passed make test >", "denied make deploy >", "held npm publish >")
	b.cli("log").says("ran, and would have been held")
	b.cli("doctor").says("gate.mode is observe")

	store := openHookStore(t, b.home, "gate: {mode: enforce}")
	decide := func(line string, approve bool) {
		verdict := approval.Verdict{Ref: approval.Ref{ID: b.try(line).token()}}
		give := map[bool]func() (approval.Answer, error){
			true:  func() (approval.Answer, error) { return store.Reviewer().Approve(t.Context(), verdict) },
			false: func() (approval.Answer, error) { return store.Reviewer().Reject(t.Context(), verdict) },
		}
		if _, err := give[approve](); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 3 {
		decide(fmt.Sprintf("gh pr comment %d --body 'Done, thanks'", i), true)
		decide(fmt.Sprintf("gh release create v%d", i), true)
	}
	decide("gh release create v9", false)
	draft := b.cli("policy", "suggest").exits(0).says(`- {topic: "project/shop", command: "gh pr comment", effect: allow}`).lacks("release").Stdout

	file := b.home.Write("draft.yaml", draft+"  - {command: make test, effect: deny}\n")
	logged := len(b.log())
	b.cli("policy", "replay", file).exits(0).says("treated 5 of 12 calls", "passed, not held (rule 1): $ gh pr comment 2", "denied, not passed (rule 2): $ make test")
	b.cli("policy", "replay", b.home.Write("broken.yaml", "rules: [")).exits(1).says("line 1")
	if len(b.log()) != logged {
		t.Error("replaying changed the log")
	}
}

func TestErasureReachesTheLog(t *testing.T) {
	b := claudeUndoBed(t)
	token := string(b.try("gh pr comment 1 --body 'for Kim alone'").token())
	b.try("echo 'passed words'").passes()
	b.try("echo 'other words'").passes()
	b.home.Must("cancel", token)
	found := func(text string) bool { return b.sh("grep -rl '"+text+"' ../.countersign || true") != "" }
	if b.home.Must("erase", token, "--yes"); found("for Kim alone") || !found("passed words") {
		t.Error("erasing an item must erase its calls, and no others")
	}
	if b.home.Must("erase", b.log()[1].ID, "--yes"); found("passed words") || !found("other words") {
		t.Error("erasing an entry must erase it, and no other")
	}
	if b.home.Must("erase", "--older-than", "0s", "--yes"); found("other words") {
		t.Error("an old entry is still there")
	}
	wantLog(t, b.log(), "passed (erased) >", "passed (erased) >", "held (erased) >")
}

func TestProxiedAndGatewayCallsAreLogged(t *testing.T) {
	t.Parallel()
	b := newGateBed(t)
	agent := b.agent()
	agent.call("read", `{"password":"hunter2"}`)
	agent.execute(func() string {
		token := agent.hold(`{"to":"kim"}`)
		b.decide("approve", token)
		return token
	}(), `"wait_seconds":60`)
	wantLog(t, readLog(t, b.Must("log", "--json")), "released to: kim >", "held to: kim >", "passed password: ••• >")
	if _, err := os.Stat(filepath.Join(b.State(), "undo/snapshots")); err == nil {
		t.Error("a proxy took a snapshot")
	}
	agent.call("read", `{"page":"first"}`)
	agent.call("read", `{"page":"last"}`)
	agent.Close()
	wantLog(t, readLog(t, b.Must("log", "--json"))[:2], "passed page: last >", "passed page: first >")

	b.configureGateway()
	bot, other := b.AddUser("bot", "agent", "gate/*"), b.AddUser("other", "agent", "gate/*")
	ana, stranger := b.AddUser("ana", "reviewer", "*"), b.AddUser("ben", "reviewer", "client/*")
	one, two := b.Serve(), b.Serve()
	one.As(bot).Tool(gatewayPath, "read", `{"n":1}`)
	two.As(other).Tool(gatewayPath, "read", `{"n":2}`)
	gateToken(t, two.As(bot).Tool(gatewayPath, "pay", `{}`).Text)
	list := func(token, query string) []loggedCall {
		return readLog(t, string(one.As(token).Do(http.MethodGet, "/v1/log"+query, "").Body))
	}
	wantLog(t, list(ana, ""), "passed n: 2 >", "passed n: 1 >")
	wantLog(t, list(ana, "?topic=gate/bank&limit=1&offset=1"), "passed n: 1 >")
	wantLog(t, list(bot, ""), "passed n: 1 >")
	wantLog(t, list(stranger, "?topic=gate/bank"))
	if status := one.As("").Do(http.MethodGet, "/v1/log", "").Status; status != http.StatusUnauthorized {
		t.Errorf("without a token: %d", status)
	}
}
