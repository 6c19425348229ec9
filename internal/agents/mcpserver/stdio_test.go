package mcpserver

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/config"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/testenv"
)

// client is a raw client of [Serve].
type client struct {
	*testenv.RPC
	t *testing.T
}

func start(t *testing.T, options Options) client {
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer stdout.Close()
		if err := Serve(t.Context(), options, stdin, stdout); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-done })
	return client{testenv.NewRPC(t, in, out), t}
}

func local(f *queuetest.Fixture, topics ...string) Options {
	return Options{Topics: topics, As: func(caller approval.Caller) approval.Queue { return f.Queue.As(caller) }}
}

func connected(t *testing.T, options Options) client {
	c := start(t, options)
	c.Initialize("mail bot", `{}`)
	return c
}

// ok calls a tool that must succeed with the same JSON in both forms.
func (c client) ok(tool, arguments string) payload.Object {
	c.t.Helper()
	result := c.Tool(tool, arguments)
	if result.IsError || payload.Object(result.Text).Canonical() != result.Structured.Canonical() {
		c.t.Fatalf("%s %.200s: %+.2000v", tool, arguments, result)
	}
	return result.Structured
}

func (c client) refused(tool, arguments string, code approval.Code, naming string) {
	c.t.Helper()
	result := c.Tool(tool, arguments)
	if !result.IsError || result.Structured != "" || !strings.HasPrefix(result.Text, string(code)+": ") || !strings.Contains(result.Text, naming) {
		c.t.Errorf("%s %.200s: got %+.500v, want %s naming %s", tool, arguments, result, code, naming)
	}
}

func request(topic, more string) string {
	return fmt.Sprintf(`{"topic":%q,"kind":"email_send","title":"Hello",%s}`, topic, more)
}

// ask queues an item and returns its id, and the members that address it.
func (c client) ask(topic string) (id, ref string) {
	c.t.Helper()
	id = testenv.TextAt(c.ok("queue_for_approval", request(topic, `"content":{"to":"kim"}`)), "item", "id")
	return id, fmt.Sprintf(`"topic":%q,"id":%q`, topic, id)
}

// want checks the JSON at dotted paths, given as pairs of path and a part of the value.
func want(t *testing.T, result payload.Object, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := testenv.At(result, strings.Split(pair[0], ".")...); !strings.Contains(got, pair[1]) {
			t.Errorf("%s is %.300s, want %s", pair[0], got, pair[1])
		}
	}
}

func TestToolsAreThePublishedOnes(t *testing.T) {
	t.Parallel()
	const verdict = "reviewer_note?, digest?, totp_code?, reviewer?"
	published := map[string]string{
		"queue_for_approval": "topic, kind, title, content, metadata?, deadline?, priority?, expires_in_seconds?, idempotency_key?",
		"get_pending":        "topic, limit?",
		"get_decision":       "topic, id",
		"approve":            "topic, id, " + verdict,
		"reject":             "topic, id, " + verdict,
		"modify":             "topic, id, patch, " + verdict + ", remove?",
		"wait_for_decision":  "topic, id, timeout_seconds?",
		"list_history":       "topic, status_filter?, since?, until?, unclaimed?, limit?, offset?",
		"cancel_action":      "token, topic?",
		"claim":              "topic, id",
		"report_outcome":     "topic, id, outcome, result?",
	}
	list := connected(t, local(queuetest.New(t, ""), "*")).Request("tools/list", `{}`)
	for _, element := range payload.Value(testenv.At(list, "result", "tools")).Elements() {
		listed := payload.Object(element)
		var arguments []string
		for _, property := range payload.Object(testenv.At(listed, "inputSchema", "properties")).Members() {
			if !strings.Contains(testenv.At(listed, "inputSchema", "required"), strconv.Quote(property.Key)) {
				property.Key += "?"
			}
			arguments = append(arguments, property.Key)
		}
		name := testenv.TextAt(listed, "name")
		if expected, ok := published[name]; ok && strings.Join(arguments, ", ") != expected {
			t.Errorf("%s takes %v, want %s", name, arguments, expected)
		}
		if len(listed.Get("description")) > 2000 {
			t.Errorf("hosts would cut the description of %s", name)
		}
		delete(published, name)
	}
	if len(published) > 0 {
		t.Errorf("not listed: %v", published)
	}
}

func TestLifeOfAnItem(t *testing.T) {
	t.Parallel()
	c := connected(t, local(queuetest.New(t, ""), "*"))
	id, ref := c.ask("client/42")
	want(t, c.ok("get_pending", `{"topic":"client/42"}`), "items", id)
	c.refused("claim", "{"+ref+"}", approval.Conflict, "pending")
	want(t, c.ok("wait_for_decision", "{"+ref+`,"timeout_seconds":0}`), "timed_out", "true", "next", "Do not act")
	c.refused("approve", "{"+ref+`,"digest":"v1:other"}`, approval.Conflict, "digest")
	want(t, c.ok("modify", "{"+ref+`,"patch":{"to":"lee"}}`),
		"item.status", "modified", "item.requested_by", "agent:mail-bot", "item.proof", "chat", "next", "not your original")
	want(t, c.ok("reject", "{"+ref+"}"), "already_settled", "true", "item.status", "modified", "next", "changed nothing")
	want(t, c.ok("list_history", `{"topic":"client/42","unclaimed":true}`), "total", "1", "limit", "100")
	want(t, c.ok("claim", "{"+ref+"}"), "item.content", `{"to":"lee"}`, "next", "report_outcome")
	c.refused("claim", "{"+ref+"}", approval.Conflict, "claimed")
	want(t, c.ok("report_outcome", "{"+ref+`,"outcome":"succeeded","result":{"n":1.50}}`), "item.result", `{"n":1.50}`)
	want(t, c.ok("get_decision", "{"+ref+"}"), "events", `"patch":{"to":"lee"}`, "next", "Do not do it again")
}

func TestAListTooLargeToBuildIsRefused(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "")
	content := payload.Build(payload.Member{Key: "text", Value: payload.String(strings.Repeat("x", 2_000_000))})
	for range 17 {
		queuetest.Expect{TB: t}.OK(f.Agent("bot").Enqueue(t.Context(), queuetest.Request(content)))
	}
	c := connected(t, local(f, "*"))
	c.refused("list_history", `{"topic":"client/42"}`, approval.TooLarge, "lower limit to 16")
	c.refused("get_pending", `{"topic":"client/42"}`, approval.TooLarge, "lower limit to 16")
	want(t, c.ok("list_history", `{"topic":"client/42","offset":16}`), "total", "17")
}

func TestAdviceAfterNo(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "")
	c := connected(t, local(f, "*"))
	_, ref := c.ask("a")
	want(t, c.ok("reject", "{"+ref+`,"reviewer_note":"too soon"}`), "item.reviewer_note", "too soon", "next", "Do not act")

	id, _ := c.ask("a")
	c.refused("cancel_action", `{"token":"`+id+`"}`, approval.NotFound, "topic")
	c.refused("cancel_action", `{"token":"`+id+`","topic":"b"}`, approval.NotFound, id)
	want(t, c.ok("cancel_action", `{"token":"`+strings.ToLower(id)+`","topic":"a"}`), "item.status", "cancelled", "next", "Do not act")

	id = testenv.TextAt(c.ok("queue_for_approval", request("a", `"content":{},"expires_in_seconds":600`)), "item", "id")
	f.Advance(time.Hour)
	want(t, c.ok("approve", `{"topic":"a","id":"`+id+`"}`), "item.status", "expired", "next", "Do not act")
}

func TestInputAsModelsWriteIt(t *testing.T) {
	t.Parallel()
	c := connected(t, local(queuetest.New(t, ""), "*"))
	want(t, c.ok("queue_for_approval", request("a", `"content":"{\"b\":1.0,\"a\":2}","priority":"70","metadata":null,"wait_for_previous":true`)),
		"item.content", `{"b":1.0,"a":2}`, "item.priority", "70")
	want(t, c.ok("list_history", `{"topic":"a","status_filter":"Pending","limit":"9000","since":null}`), "total", "1", "limit", "500")
	want(t, c.ok("list_history", `"{\"topic\":\"a\"}"`), "total", "1")
}

func TestBadInputIsRefusedByName(t *testing.T) {
	t.Parallel()
	c := connected(t, local(queuetest.New(t, ""), "*"))
	id, ref := c.ask("a")
	for _, bad := range []struct{ tool, arguments, naming string }{
		{"queue_for_approval", request("a", `"content":{"amount":1,"amount":9999}`), `duplicate key "amount"`},
		{"queue_for_approval", request("a", `"content":{},"topic":"b"`), `duplicate key "topic"`},
		{"queue_for_approval", request("a", "\"content\":{\"to\":\"\xff\"}"), "UTF-8"},
		{"queue_for_approval", request("a", `"content":[1]`), "content"},
		{"queue_for_approval", request("a", `"content":{},"deadline":"03/04/2027"`), "deadline"},
		{"queue_for_approval", request("a", `"content":{},"call":{"tool":"x"}`), `"call"`},
		{"approve", `{"id":"` + id + `"}`, "topic is required"},
		{"approve", `{"id":"` + id + `","topic":""}`, "topic is required"},
		{"approve", `{"id":"` + id + `","topic":null}`, "topic is required"},
		{"approve", `{"id":"` + id + `","topic":" "}`, "topic is required"},
		{"approve", "{" + ref + `,"patch":{"to":"lee"}}`, `"patch"`},
		{"approve", "{" + ref + `,"InHost":true}`, `"InHost"`},
		{"get_pending", `null`, "topic is required"},
		{"get_pending", `[]`, "JSON object"},
		{"get_pending", `{"topic":"*"}`, "topic"},
		{"list_history", `{"topic":"a","search":"x"}`, `"search"`},
		{"wait_for_decision", "{" + ref + `,"for_outcome":true}`, `"for_outcome"`},
		{"wait_for_decision", "{" + ref + `,"timeout_seconds":-1}`, "timeout_seconds"},
		{"cancel_action", `{"token":"42"}`, "token"},
	} {
		c.refused(bad.tool, bad.arguments, approval.InvalidArgument, bad.naming)
	}
	c.refused("queue_for_approval", request("a", `"content":{"a":"`+strings.Repeat("x", payload.MaxBytes)+`"}`), approval.TooLarge, "content")
	want(t, c.ok("list_history", `{"topic":"a"}`), "total", "1", "items", `"status":"pending"`)
}

func TestTopicsConfine(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "")
	owner := connected(t, local(f, "*"))
	_, ref := owner.ask("private")
	held, err := f.Queue.As(approval.Identified("bot", approval.RoleAgent, approval.AllTopics())).Hold(t.Context(),
		approval.HoldRequest{Topic: "private", Call: approval.Call{Via: approval.ViaProxy, Upstream: "files", Tool: "delete"}})
	if err != nil {
		t.Fatal(err)
	}
	withToken := local(f, "client/*")
	withToken.As = func(approval.Caller) approval.Queue {
		return f.Queue.As(approval.Identified("bot", approval.RoleAgent, approval.AllTopics()))
	}
	for _, options := range []Options{local(f, "client/*"), withToken} {
		c := start(t, options)
		want(t, c.Initialize("test", `{}`), "instructions", "client/*")
		c.ask("client/42")
		c.refused("queue_for_approval", request("private", `"content":{}`), approval.Forbidden, "client/*")
		c.refused("get_pending", `{"topic":"private"}`, approval.Forbidden, "client/*")
		c.refused("get_decision", "{"+ref+"}", approval.NotFound, "no item")
		c.refused("reject", "{"+ref+"}", approval.NotFound, "no item")
		c.refused("cancel_action", `{"token":"`+string(held.Item.ID)+`"}`, approval.NotFound, "no item")
		for _, token := range []approval.ID{held.Item.ID, "ACT-000000"} {
			c.refused("execute_approved_action", `{"token":"`+string(token)+`"}`, approval.NotFound, "holds no call")
		}
	}
	want(t, owner.ok("list_history", `{"topic":"private","status_filter":["pending"]}`), "total", "2")
	want(t, owner.ok("cancel_action", `{"token":"`+string(held.Item.ID)+`"}`), "item.status", "cancelled")
}

func TestInstructionsFit(t *testing.T) {
	t.Parallel()
	many := slices.Repeat([]string{strings.Repeat("고", 40) + "/*"}, 50)
	for _, c := range []struct {
		topics approval.Scope
		naming string
	}{{approval.AllTopics(), "user/" + config.Login()}, {many, "46 more"}} {
		if text := instructions(session{caller: approval.LocalAgent("", c.topics)}); len(text) >= 2000 || !strings.Contains(text, c.naming) {
			t.Errorf("want %q in under 2000 bytes, got %d:\n%s", c.naming, len(text), text)
		}
	}
}

func TestWaitSendsProgressAndWakes(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "")
	c := connected(t, local(f, "*"))
	id, ref := c.ask("a")
	waiting := c.Start("tools/call", `{"name":"wait_for_decision","arguments":{`+ref+`,"timeout_seconds":600},"_meta":{"progressToken":"p"}}`)
	want(t, c.Next(), "method", "notifications/progress", "params.progressToken", `"p"`, "params.progress", "1", "params.total", "600")
	want(t, c.Next(), "params.progress", "3")
	if _, err := f.Reviewer().Approve(t.Context(), approval.Verdict{Ref: approval.Ref{ID: approval.ID(id)}}); err != nil {
		t.Fatal(err)
	}
	want(t, c.AwaitTool(waiting).Structured, "timed_out", "false", "item.status", "approved", "item.proof", "reviewer")
}

func TestGivingUpLosesNothing(t *testing.T) {
	t.Parallel()
	c := connected(t, local(queuetest.New(t, ""), "*"))
	_, ref := c.ask("a")
	long := "{" + ref + `,"timeout_seconds":3600}`
	c.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, c.StartTool("wait_for_decision", long)))
	c.StartTool("wait_for_decision", long)
	c.Close()
	want(t, c.Next(), "result.structuredContent.timed_out", "true", "result.structuredContent.item.status", "pending", "id", "4")
}

func TestModernClientNeedsNoHandshake(t *testing.T) {
	t.Parallel()
	c := start(t, local(queuetest.New(t, ""), "project/api"))
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"new","version":"1"}}`
	want(t, c.Request("tools/call", `{"name":"queue_for_approval","arguments":`+request("project/api", `"content":{}`)+`,`+meta+`}`),
		"result.resultType", "complete", "result.structuredContent.item.requested_by", "agent:new")
	want(t, c.Request("server/discover", "{"+meta+"}"), "result.instructions", "project/api", "result.cacheScope", "private")
	want(t, c.Request("tools/list", "{"+meta+"}"), "result.cacheScope", "private")
}

func TestAnErasedApprovalIsNoWork(t *testing.T) {
	t.Parallel()
	f := queuetest.New(t, "")
	c := connected(t, local(f, "*"))
	id, ref := c.ask("client/42")
	c.ok("approve", "{"+ref+"}")
	if _, err := f.Reviewer().Erase(t.Context(), approval.Ref{ID: approval.ID(id)}); err != nil {
		t.Fatal(err)
	}
	want(t, c.ok("wait_for_decision", "{"+ref+"}"), "next", "Do not act")
}
