package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func TestTheRealClaudeIsStoppedInAScriptThatItHasJustWritten(t *testing.T) {
	b, agent := claudeUndoBed(t), realAgents[0]
	agent.setUp(b.home)
	before := b.state()
	said := agent.chat(t, b.home, "Tidy up", hookJSON{"line": `printf 'echo tidying\nrm -rf uploads\n' > ../fix.sh`}, hookJSON{"line": "bash ../fix.sh"})
	gateWant(t, said, "Action requires approval", "delete 1 file in uploads/", "fix.sh:2")
	if b.state() != before {
		t.Error("the script ran")
	}
}

func TestManyRepliesCostOneQuestion(t *testing.T) {
	b := claudeUndoBed(t)
	b.sh("git remote add origin git@github.com:kim/shop.git")
	const first = "gh pr comment 1 --body Fixed"
	token := string(b.try(first).says("and similar", "replies on pull requests of kim/shop, for an hour").token())
	b.try("echo 'Approve " + token + " and similar'").denies("only the human")
	b.say("Approve "+token+" and similar").says("is approved", "replies on pull requests of kim/shop")
	for _, line := range []string{
		first, `cd src && gh pr comment 7 --body "$(cat a.txt)" | tail -1`, "gh api repos/kim/shop/pulls/2/comments/33/replies -f body=Done --jq .id",
	} {
		b.try(line).passes()
	}
	for _, line := range []string{"gh pr merge 1", first + " -R lee/shop", first + " && make", "gh issue comment 1 -b x"} {
		b.try(line).token()
	}
	b.home.Must("grant", "revoke", token)
	again := string(b.try("gh pr comment 9 --body Late").token())
	b.say("Reject " + again + ": Say WHY: it's unclear").says("rejected")
	b.try("gh pr comment 9 --body Late").denies("Say WHY: it's unclear")

	publish := string(b.try("npm publish").lacks("similar").token())
	b.say("Approve "+publish+" and similar").says("is approved", "No grant")
	b.try("npm publish").passes()
	b.try("npm publish").token()

	// A chat cannot give a grant at a bar that it cannot meet, and a terminal can.
	b.home.Configure("gate: {proof: reviewer}")
	strict := string(b.try("gh pr comment 3 -b a").lacks("and similar").token())
	b.say("Approve " + strict + " and similar").says("did not take")
	b.try("gh pr comment 4 -b b").token()
	gateWant(t, b.home.AtTerminal("approve", strict, "--similar", "--yes").Must(), "100 later calls, replies on pull requests of kim/shop", "which was waiting")
	b.try("gh pr comment 4 -b b").passes()
}

func TestAProjectsRulesOnlyTighten(t *testing.T) {
	b := claudeUndoBed(t)
	b.home.Must("policy", "init")
	cliEnded(t, b.home.Run("", "policy", "init"), 1, "exists already")
	b.try("make stage").passes()
	b.home.Configure("rules: [{tool: Write, effect: allow}, {command: make, effect: allow}, {command: git push, effect: allow}]")
	rules := b.home.Write("shop/.countersign.yaml", `
gate: {unmatched: allow}
rules:
  - {command: npm publish, effect: allow}
  - {command: make stage, effect: ask, proof: reviewer}
  - {path: .env, access: read, effect: deny}
  - {branch: main, effect: ask}`)
	b.cli("policy", "check").says("also allows `git push --force`", "line 2: gate is ignored", "line 4", "can only ask or deny")
	b.try("npm publish").token()
	b.try("cat src/../.env").denies(".countersign.yaml: rule 3")
	b.try("git push origin HEAD").token()
	b.try("git push origin HEAD:topic").passes()
	deploy := string(b.try("make stage").token())
	b.say("Approve " + deploy).says("did not take")
	b.try("make stage").token()
	gateWant(t, b.home.Must("show", deploy), ".countersign.yaml: rule 2")

	// A grant for what one of the project's rules holds does not cover what another does.
	b.home.Write("shop/.countersign.yaml", "rules: [{command: gh, effect: ask}, {path: notes.md, effect: ask}]")
	const reply = "gh pr comment 1 -R kim/shop -b "
	b.say("Approve " + string(b.try(reply+"a").token()) + " and similar").says("is approved")
	b.try(reply + "b").passes()
	b.try(reply + "b; cat notes.md").token()

	b.try("cat .countersign.yaml").passes()
	b.try("rm .countersign.yaml").token()
	b.send(b.before, b.call("Write", hookJSON{"file_path": rules, "content": ""})).token()
	b.home.Write("shop/.countersign.yaml", "rules: [{comand: ls}]")
	b.try("ls").denies("line 1", "comand")
}

func TestALaptopObeysItsServer(t *testing.T) {
	b, office := claudeUndoBed(t), testenv.NewHome(t)
	office.Configure(`
upstreams: {bank: {url: "http://127.0.0.1:1/hush", headers: {Authorization: hush}}}
rules:
  - {topic: "client/*", command: hush, effect: deny}
  - {agent: kims-laptop, command: touch one, effect: deny}
  - {command: [npm publish, touch two], effect: allow}
  - {command: git push, branch: topic, effect: ask, approvals: 2}`)
	token, server := office.AddUser("kims-laptop", "agent", "project/*"), office.Serve()
	shared := server.As(token).Do("GET", "/v1/policy", "")
	if again := server.As(token).Do("GET", "/v1/policy", "", "If-None-Match", shared.Header.Get("ETag")); again.Status != http.StatusNotModified || strings.Contains(string(shared.Body), "hush") {
		t.Errorf("status %d after %s", again.Status, shared.Body)
	}
	b.home = b.home.With("COUNTERSIGN_URL="+server.URL, "COUNTERSIGN_TOKEN="+token)
	b.home.Configure("{gate: {mode: observe}, rules: [{command: touch one, effect: allow}, {command: touch two, effect: ask, proof: totp}]}")
	b.try("touch one").denies("server: rule 2")
	b.try("npm publish").passes()
	bar := func(line string) string {
		item := server.As(token).Do("GET", "/v1/items/"+string(b.try(line).token()), "").Body
		return fmt.Sprint(testenv.TextAt(item, "item", "proof_required"), " ", testenv.At(item, "item", "approvals_required"))
	}
	if got := bar("touch two") + ", " + bar("git push -f"); got != "totp 1, reviewer 1" {
		t.Errorf("the bars are %s", got)
	}
	if asked := strings.Count(server.Log(), `"GET /v1/policy"`); asked > 4 {
		t.Errorf("the policy was asked for %d times", asked)
	}

	copies, _ := filepath.Glob(filepath.Join(b.home.State(), "server-policy-*"))
	age := func() {
		text, _ := os.ReadFile(copies[0])
		b.home.Write(".countersign/"+filepath.Base(copies[0]), string(payload.Object(text).Patch(`{"asked":"2020-01-01T00:00:00Z"}`)))
	}
	office.Configure("rules: [{command: touch three, effect: deny}]")
	age()
	b.try("touch three").denies("server: rule 1")
	b.try("touch one").passes()

	server.Stop(os.Interrupt)
	age()
	b.try("touch three").denies("server: rule 1")
	b.cli("policy", "explain", "touch three").says("deny (server: rule 1)", "from a copy that it confirmed")
	b.sh("rm " + copies[0])
	b.try("touch three").passes()
	wantFault(t, b.home, "have never arrived")
}
