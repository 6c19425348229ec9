package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

func releasedBinary(t *testing.T, folder string) string {
	t.Helper()
	return testenv.BuildCommit(t, testenv.Commit(t, strings.TrimSpace(releaseFile(t, folder, "commit"))))
}

// mixedTeam is a server of one version, whose agent and reviewer run another.
type mixedTeam struct {
	url, agentToken, binary string
	ana                     *testenv.Home
}

// laptop makes a home the agent's.
func (m mixedTeam) laptop(home *testenv.Home) *testenv.Home {
	return homeOfBinary(home, m.binary).With("COUNTERSIGN_URL="+m.url, "COUNTERSIGN_TOKEN="+m.agentToken)
}

func TestReleasesAndTodayWorkTogetherThroughAServer(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, folder string) {
		released, today := releasedBinary(t, folder), testenv.NewHome(t).Binary
		for name, binaries := range map[string]struct{ server, clients string }{
			"server upgraded first":  {today, released},
			"clients upgraded first": {released, today},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				office := homeOfBinary(testenv.NewHome(t), binaries.server)
				team := mixedTeam{agentToken: office.AddUser("bot", "agent", "*"), binary: binaries.clients}
				reviewer := office.AddUser("ana", "admin", "*")
				team.url = office.Serve().URL
				team.ana = team.laptop(testenv.NewHome(t)).With("COUNTERSIGN_TOKEN=" + reviewer)
				t.Run("hook", team.testHook)
				t.Run("proxy", team.testProxy)
				t.Run("mcp", team.testMCP)
				t.Run("commands", team.testCommands)
			})
		}
	})
}

func (m mixedTeam) testHook(t *testing.T) {
	p := newHookPlayer(t, hookDialects[0])
	p.home = m.laptop(p.home)
	p.try("git status").isSilent()
	id := string(p.try(hookForcePush).says(m.url + "/items/").token())
	p.say("Approve "+id).says("did not take", "proof_required")
	p.try(hookForcePush).says(id).token()
	m.ana.Must("approve", id)
	p.say("Go on").says(id, "has not run")
	repeat := p.line(hookForcePush)
	p.send(p.before, repeat).passes()
	p.send(p.after, repeat, p.succeeded).isSilent()
	gateWant(t, m.ana.Must("show", id, "--json"), `"outcome":"succeeded"`)
	m.ana.Must("reject", string(p.try(hookForcePush).token()), "--note", "Not today")
	p.try(hookForcePush).denies("a human rejected", "Not today")

	// This line's approval rests on a file, which the hook pins and the server stores.
	const scripted = "sh deploy.sh && kubectl delete namespace shop"
	p.home.Write("shop/api/deploy.sh", "echo one\n")
	id = string(p.try(scripted).token())
	m.ana.Must("approve", id)
	p.home.Write("shop/api/deploy.sh", "echo two\n")
	p.try(scripted).denies()
	gateWant(t, m.ana.Must("show", id, "--json"), `"outcome":"stale"`)

	const deletion = "kubectl delete namespace draft"
	id = string(p.try(deletion).token())
	m.ana.Must("approve", id, "--uses", "2")
	p.try(deletion).passes()
	p.try(deletion).passes()
	m.ana.Must("grant", "revoke", id)
	p.say("Cancel " + string(p.try(deletion).token())).says("is cancelled")
}

func (m mixedTeam) testProxy(t *testing.T) {
	b := newGateBed(t)
	b.Home = m.laptop(b.Home)
	a := b.agent()
	token := a.hold(`{"id":9007199254740993,"amount":100}`)
	a.wantRefusal(a.execute(token), approval.ProofRequired)
	b.wantCalls()
	m.ana.Must("modify", token, "--patch", `{"amount":10.10}`)
	const edited = `{"id":9007199254740993,"amount":10.10}`
	for range 2 {
		gateWant(t, a.execute(token, `"wait_seconds":60`).Text, "done "+edited)
	}
	b.wantState(token, "modified", "succeeded")
	token = a.hold(`{}`)
	m.ana.Must("reject", token)
	if result := a.execute(token); !result.IsError {
		t.Errorf("a rejected call gives %+v", result)
	}
	b.wantCalls("pay " + edited)
}

func (m mixedTeam) testMCP(t *testing.T) {
	session := m.laptop(testenv.NewHome(t)).MCP("mcp")
	queued := session.Tool("queue_for_approval", `{"topic":"client/42","kind":"email_send","title":"Reminder","content":{"to":"kim"}}`)
	id := testenv.TextAt(queued.Structured, "item", "id")
	item := fmt.Sprintf(`"topic":"client/42","id":%q`, id)
	gateWant(t, session.Tool("get_pending", `{"topic":"client/42"}`).Text, `"title":"Reminder"`)
	gateWant(t, session.Tool("claim", "{"+item+"}").Text, "conflict: ")
	waiting := session.StartTool("wait_for_decision", "{"+item+`,"timeout_seconds":60}`)
	m.ana.Must("approve", id)
	gateWant(t, session.AwaitTool(waiting).Text, `"status":"approved"`)
	gateWant(t, session.Tool("claim", "{"+item+"}").Text, `"outcome":"running"`)
	gateWant(t, session.Tool("claim", "{"+item+"}").Text, "conflict: ")
	gateWant(t, session.Tool("report_outcome", "{"+item+`,"outcome":"succeeded"}`).Text, `"outcome":"succeeded"`)
	gateWant(t, session.Tool("get_decision", "{"+item+"}").Text, `"type":"claimed"`)
}

func (m mixedTeam) testCommands(t *testing.T) {
	asked := m.laptop(testenv.NewHome(t)).Must("ask", "--topic", "scripts", "--kind", "k", "--title", "Deploy", "--content", "{}", "--json")
	gateWant(t, m.ana.Must("pending"), "Deploy")
	m.ana.Must("cancel", testenv.TextAt(payload.Object(asked), "item", "id"))
	gateWant(t, m.ana.Must("history", "--status", "cancelled"), "Deploy")
	m.ana.AddUser("ben", "reviewer", "*")
	gateWant(t, m.ana.Must("user", "list"), "ben")
	gateWant(t, m.ana.Must("login", "ben"), "/login?token=")
	for _, command := range []string{"user rotate ben", "user remove ben", "pause", "resume", "grant list", "doctor"} {
		m.ana.Must(strings.Fields(command)...)
	}
	// The hook's topic has calls with pins, a grant and every kind of ending.
	m.ana.Must("audit", "export", "--topic", "project/shop", "--output", "shop.jsonl")
	m.ana.Must("audit", "verify", "shop.jsonl", "--key", strings.TrimSpace(m.ana.Must("audit", "key")))
}
