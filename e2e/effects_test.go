package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// inRepository makes the player's project a real repository with a remote, and returns a way to change it.
func (p *hookPlayer) inRepository() (change func(script string)) {
	testenv.Program(p.t, "git")
	p.home = p.home.With("EMAIL=test@example.com", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test")
	p.folder = filepath.Join(p.home.Dir, "shop")
	change = func(script string) {
		p.t.Helper()
		if result := testenv.Finish(p.t, p.home.Exec("sh", "-ec", "cd shop; "+script), ""); result.Status != 0 {
			p.t.Fatalf("%s: %s", script, result.Stderr)
		}
	}
	change(`rm -r .git; git init -q -b main; git init -q --bare ../origin.git; git remote add origin ../origin.git
		mkdir drafts; echo a > drafts/a.md; echo b > b.md; git add .; git commit -qm First; git push -qu origin main`)
	return change
}

// onEachQueue runs a test with a hook on each engine, and with one that uses a server. The home is the reviewer's.
func onEachQueue(t *testing.T, test func(t *testing.T, p *hookPlayer, reviewer *testenv.Home)) {
	t.Parallel()
	testenv.Engines(t, func(t *testing.T, newDB func(testing.TB) string) {
		p := newHookPlayer(t, hookDialects[0])
		p.home = p.home.With("COUNTERSIGN_DB=" + newDB(t))
		p.home.Configure("gate: {proof: chat}")
		test(t, p, p.home)
	})
	t.Run("server", func(t *testing.T) {
		t.Parallel()
		p, office := newHookPlayer(t, hookDialects[0]), testenv.NewHome(t)
		bot, ana := office.AddUser("bot", "agent", "*"), office.AddUser("ana", "reviewer", "*")
		address := "COUNTERSIGN_URL=" + office.Serve().URL
		p.home = p.home.With(address, "COUNTERSIGN_TOKEN="+bot)
		test(t, p, office.With(address, "COUNTERSIGN_TOKEN="+ana))
	})
}

func TestAHeldCallShowsItsEffectsAndGoesStaleIfMoreWouldBeLost(t *testing.T) {
	onEachQueue(t, func(t *testing.T, p *hookPlayer, reviewer *testenv.Home) {
		change := p.inRepository()
		change("echo more >> b.md")
		const effect = "discard the uncommitted changes in 1 file: b.md"
		held := p.try("git reset --hard")
		id := string(held.token())
		if lines := strings.Split(held.reason(), "\n"); lines[3] != "Would: "+effect {
			t.Errorf("the message is %q", lines)
		}
		gateWant(t, reviewer.Must("show", id), effect)
		shown := reviewer.Must("show", id, "--json")
		gateWant(t, payload.Value(shown).At("item", "effects", "0").Canonical(), `{"text":"`+effect+`","type":"discard"}`)
		if strings.Contains(shown, "as reported by the agent's machine") != strings.HasSuffix(t.Name(), "server") {
			t.Errorf("wrongly marked: %s", shown)
		}
		change("echo more >> drafts/a.md")
		reviewer.Must("approve", id, "--yes")
		p.try("git reset --hard").denies("is stale: more would be lost")
		reviewer.Must("approve", string(p.try("git reset --hard").says("in 2 files").token()), "--yes")
		p.try("git reset --hard").passes()
	})
}

func TestARepeatAfterAChangeGetsANewToken(t *testing.T) {
	onEachQueue(t, func(t *testing.T, p *hookPlayer, reviewer *testenv.Home) {
		change := p.inRepository()
		first := p.try(hookForcePush).token()
		change("git commit -q --amend -m Amended")
		second := p.try(hookForcePush).says(`remove 1 commit from origin/main, as last fetched: "First"`).token()
		if again := p.try(hookForcePush).token(); second == first || again != second {
			t.Fatalf("the tokens are %s, %s and %s", first, second, again)
		}
		gateWant(t, reviewer.Must("show", string(first)), "cancelled", "asked for again with a new token")
		reviewer.Must("approve", string(second), "--yes")
		p.try(hookForcePush).passes()
	})
}

func TestARejectionCoversRetriesWithTheSameEffect(t *testing.T) {
	onEachQueue(t, func(t *testing.T, p *hookPlayer, reviewer *testenv.Home) {
		p.inRepository()
		p.try("rm drafts/a.md").passes()
		for _, line := range []string{hookForcePush, "rm -r drafts", "npm publish && rm -r api"} {
			reviewer.Must("reject", string(p.try(line).token()), "--note", "not today")
		}
		for _, line := range []string{"git push -f", "git push --force 2>&1", "rm drafts/a.md", "cd drafts && rm -f ./a.md"} {
			p.try(line).denies("a human rejected", "Their note: not today")
		}
		p.send(p.before, p.call("Delete", hookJSON{"path": "drafts/a.md"})).denies("Their note: not today")
		// Nobody knows which half of that line the human objected to.
		p.try("rm api/go.mod").token()
		p.try("git push --force-with-lease").token()
		p.try("rm b.md; git push").passes()
	})
}
