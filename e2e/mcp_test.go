package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

const mcpHandshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":` +
	`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"script","version":"1"}}}` + "\n" +
	`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"

func mcpRequest(more string) string {
	return `{"topic":"client/42","kind":"charge","title":"Invoice",` + more + `}`
}

func mcpRef(id, more string) string { return `{"topic":"client/42","id":"` + id + `"` + more + `}` }

// mcpDone returns the result of a call that must succeed.
func mcpDone(t *testing.T, result testenv.ToolResult) payload.Object {
	t.Helper()
	if result.IsError {
		t.Fatal(result.Text)
	}
	return result.Structured
}

func mcpQueue(t *testing.T, agent *testenv.RPC, more string) (id string) {
	t.Helper()
	return testenv.TextAt(mcpDone(t, agent.Tool("queue_for_approval", mcpRequest(more))), "item", "id")
}

func mcpExpect(t *testing.T, result payload.Object, path, want string) {
	t.Helper()
	if got := testenv.At(result, strings.Split(path, ".")...); got != want {
		t.Errorf("%s is %s, want %s", path, got, want)
	}
}

func TestMCPWaiterGetsTheReviewersEdit(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	agent := home.MCP("mcp")
	id := mcpQueue(t, agent, `"content":{"to":"kim@example.com","subject":"Your invoic"}`)
	waiting := agent.StartTool("wait_for_decision", mcpRef(id, `,"timeout_seconds":80`))
	review := home.AtTerminal("review")
	review.Answer("[q]uit", "f")
	review.Answer("Which field", "subject\r")
	review.Answer("New subject", "e\r")
	review.Answer("[a]pprove as edited", "a")
	waited := mcpDone(t, agent.AwaitTool(waiting))
	mcpExpect(t, waited, "item.status", `"modified"`)
	mcpExpect(t, waited, "item.proof", `"reviewer"`)
	mcpExpect(t, waited, "item.content", `{"to":"kim@example.com","subject":"Your invoice"}`)
	review.Must()
}

func TestMCPItemOutlivesItsProcess(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	first := home.MCP("mcp")
	id := mcpQueue(t, first, `"content":{"to":"kim"},"deadline":"2099-03-04T17:00:00+09:00"`)
	if err := first.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	first.Close()
	approved := mcpDone(t, home.MCP("mcp").Tool("approve", mcpRef(id, "")))
	mcpExpect(t, approved, "item.status", `"approved"`)
	mcpExpect(t, approved, "item.content", `{"to":"kim"}`)
	mcpExpect(t, approved, "item.deadline", `"2099-03-04T08:00:00Z"`)
}

func TestMCPSilenceIsNobodysNo(t *testing.T) {
	t.Parallel()
	agent := testenv.NewHome(t).MCP("mcp")
	id := mcpQueue(t, agent, `"content":{},"expires_in_seconds":3600`)
	waited := mcpDone(t, agent.Tool("wait_for_decision", mcpRef(id, `,"timeout_seconds":0.05`)))
	mcpExpect(t, waited, "timed_out", "true")
	mcpExpect(t, waited, "item.status", `"pending"`)

	id = mcpQueue(t, agent, `"content":{},"expires_in_seconds":0.2`)
	waited = mcpDone(t, agent.Tool("wait_for_decision", mcpRef(id, `,"timeout_seconds":80`)))
	mcpExpect(t, waited, "item.status", `"expired"`)
	mcpExpect(t, waited, "item.decided_by", "null")
}

func TestMCPContentKeepsItsDigitsThroughAnEdit(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	agent := home.MCP("mcp")
	const content = `{"id":9007199254740993,"amount":10.10,"memo":"old"}`
	if result := agent.Tool("queue_for_approval", mcpRequest(`"content":{"amount":1,"amount":9999}`)); !result.IsError {
		t.Errorf("duplicate keys were accepted: %s", result.Text)
	}
	for _, form := range []string{content, string(payload.String(content))} {
		id := mcpQueue(t, agent, `"content":`+form)
		waiting := agent.StartTool("wait_for_decision", mcpRef(id, `,"timeout_seconds":80`))
		mcpDone(t, home.MCP("mcp").Tool("modify", mcpRef(id, `,"patch":{"memo":"new"}`)))
		waited := agent.AwaitTool(waiting)
		for _, result := range []payload.Object{waited.Structured, payload.Object(waited.Text)} {
			mcpExpect(t, result, "item.content", strings.Replace(content, "old", "new", 1))
			mcpExpect(t, result, "item.original_content", content)
		}
	}
	mcpExpect(t, mcpDone(t, agent.Tool("list_history", `{"topic":"client/42"}`)), "total", "2")
}

func TestMCPVerdictsAreIndependent(t *testing.T) {
	t.Parallel()
	agent := testenv.NewHome(t).MCP("mcp")
	var calls [3]int
	var ids [3]string
	for i := range calls {
		calls[i] = agent.StartTool("queue_for_approval", mcpRequest(`"content":{}`))
	}
	for i, call := range calls {
		ids[i] = testenv.TextAt(mcpDone(t, agent.AwaitTool(call)), "item", "id")
	}
	mcpDone(t, agent.Tool("approve", mcpRef(ids[2], "")))
	mcpDone(t, agent.Tool("reject", mcpRef(ids[0], "")))
	for i, status := range []string{`"rejected"`, `"pending"`, `"approved"`} {
		mcpExpect(t, mcpDone(t, agent.Tool("get_decision", mcpRef(ids[i], ""))), "item.status", status)
	}
}

func TestMCPAnswersAPipe(t *testing.T) {
	t.Parallel()
	input := mcpHandshake + "not JSON\n" +
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"queue_for_approval","arguments":` + mcpRequest(`"content":{}`) + `}}`
	result := testenv.NewHome(t).Run(input, "mcp", "--topic", "project/api", "client/*")
	for _, part := range []string{"project/api, client/*", "-32700", `"status":"pending"`} {
		if result.Status != 0 || result.Stderr != "" || !strings.Contains(result.Stdout, part) {
			t.Errorf("want %s in %+v", part, result)
		}
	}
}

func TestMCPSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	text := strings.Repeat("these are someone's notes\n", 100)
	notes := home.Write("notes.txt", text)
	for cause, args := range map[string][]string{"notes.txt": {"--db", notes}, "topic": {"--topic", ""}, "client/42": {"client/42"}} {
		if result := home.Run(mcpHandshake, append([]string{"mcp"}, args...)...); result.Status != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, cause) {
			t.Errorf("%q: %+v", args, result)
		}
	}
	if after, _ := os.ReadFile(notes); string(after) != text {
		t.Error("the foreign file was changed")
	}
}

// mcpCrowd starts all of its processes before it speaks to any, so that they race to open the store.
func mcpCrowd(t *testing.T, home *testenv.Home, size int) []*testenv.RPC {
	crowd := make([]*testenv.RPC, size)
	for i := range crowd {
		crowd[i] = testenv.StartRPC(t, home.Command("mcp"))
	}
	for i, agent := range crowd {
		agent.Initialize(fmt.Sprint("agent-", i), `{}`)
	}
	return crowd
}

// mcpFlood has every process queue count items at once, and returns the requests' ids.
func mcpFlood(crowd []*testenv.RPC, count int) [][]int {
	calls := make([][]int, len(crowd))
	for n := range count {
		for i, agent := range crowd {
			calls[i] = append(calls[i], agent.StartTool("queue_for_approval", mcpRequest(fmt.Sprintf(`"content":{"by":%d,"n":%d}`, i, n))))
		}
	}
	return calls
}

// mcpExpectStored checks, from a new process, the content that each id holds.
func mcpExpectStored(t *testing.T, home *testenv.Home, acknowledged map[string]string) {
	t.Helper()
	reader := home.MCP("mcp")
	for id, content := range acknowledged {
		mcpExpect(t, mcpDone(t, reader.Tool("get_decision", mcpRef(id, ""))), "item.content", content)
	}
}

func TestMCPEightProcessesCreateOneStore(t *testing.T) {
	t.Parallel()
	const processes, each = 8, 25
	home := testenv.NewHome(t)
	crowd := mcpCrowd(t, home, processes)
	acknowledged := map[string]string{}
	for i, calls := range mcpFlood(crowd, each) {
		for n, call := range calls {
			acknowledged[testenv.TextAt(mcpDone(t, crowd[i].AwaitTool(call)), "item", "id")] = fmt.Sprintf(`{"by":%d,"n":%d}`, i, n)
		}
		if result := crowd[i].Close(); result.Status != 0 || result.Stderr != "" {
			t.Errorf("process %d: %+v", i, result)
		}
	}
	if len(acknowledged) != processes*each {
		t.Errorf("%d distinct ids, want %d", len(acknowledged), processes*each)
	}
	mcpExpectStored(t, home, acknowledged)
}

func TestMCPTwentyVerdictsSettleOnce(t *testing.T) {
	t.Parallel()
	crowd := mcpCrowd(t, testenv.NewHome(t), 20)
	id := mcpQueue(t, crowd[0], `"content":{"n":-1}`)
	calls := make([]int, len(crowd))
	for i, agent := range crowd {
		tool, patch := []string{"approve", "reject", "modify"}[i%3], ""
		if tool == "modify" {
			patch = fmt.Sprintf(`,"patch":{"n":%d}`, i)
		}
		calls[i] = agent.StartTool(tool, mcpRef(id, patch))
	}
	winners, items := 0, map[payload.Value]bool{}
	for i, call := range calls {
		answer := mcpDone(t, crowd[i].AwaitTool(call))
		if items[answer.Get("item")] = true; answer.Get("already_settled") != "true" {
			winners++
		}
	}
	events := mcpDone(t, crowd[0].Tool("get_decision", mcpRef(id, ""))).Get("events").Elements()
	if winners != 1 || len(items) != 1 || len(events) != 2 {
		t.Errorf("%d verdicts counted, with the events %s and the answers %v", winners, events, items)
	}
}
