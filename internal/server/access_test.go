package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/queue/queuetest"
	"github.com/countersign/countersign/internal/store"
	"github.com/countersign/countersign/internal/testenv"
)

// Everything in the table happens in one topic, and what is stored there holds the marker.
const (
	home   = "gate/billing"
	marker = "confidential"
)

// The answers to an agent, a reviewer, an auditor and an admin, in that order.
const (
	everyone   = "ok ok ok ok"
	askers     = "ok ok forbidden ok"
	deciders   = "proof_required ok forbidden ok"
	reviewers  = "forbidden ok forbidden ok"
	unreviewed = "forbidden not_found forbidden not_found"
	admins     = "forbidden forbidden forbidden ok"
	nobody     = "forbidden forbidden forbidden forbidden"
	hidden     = "not_found not_found not_found not_found"
	outOfReach = "not_found not_found forbidden not_found"
)

// access is one route or tool, with the answers to callers inside and outside
// the topic. In its texts {id} and {name} stand for what given prepared.
type access struct {
	// route is a pattern of the server's, and tool one of the queue's or, after
	// "billing/", of the gateway's. A row may have both.
	route, tool string
	// arguments are JSON members. The topic and the id are added where they belong.
	arguments       string
	given           state
	inside, outside string
}

// state is an item's story so far, as steps of [trial.prepare].
type state string

const (
	hookCall = `"call":{"via":"hook","host":"claude","tool":"Bash"}`
	inTopic  = `"topic":"` + home + `"`
)

var accessTable = []access{
	{"GET /v1/whoami", "", "", "", everyone, everyone},
	{"GET /v1/topics", "", "", "queued", everyone, everyone},
	{"GET /metrics", "", "", "queued", everyone, everyone},
	{"POST /v1/items", "queue_for_approval", inTopic + `,"kind":"k","title":"t","content":{}`, "", askers, nobody},
	{"GET /v1/pending", "get_pending", inTopic, "queued", everyone, nobody},
	{"GET /v1/pending", "", "", "queued", everyone, everyone},
	{"GET /v1/history", "list_history", inTopic + `,"limit":2`, "queued", everyone, nobody},
	{"GET /v1/history", "", `"limit":2`, "queued", everyone, everyone},
	{"GET /v1/policy", "", "", "", everyone, everyone},
	{"GET /v1/log", "", "", "", everyone, everyone},
	{"GET /v1/events", "", inTopic, "queued", everyone, nobody},
	{"GET /v1/events", "", "", "queued", everyone, everyone},
	{"GET /v1/items/{id}", "get_decision", inTopic, "queued approved own claimed failed", everyone, hidden},
	{"GET /v1/items/{id}", "", "", "queued", everyone, hidden},
	{"GET /v1/items/{id}/wait", "wait_for_decision", inTopic + `,"timeout_seconds":0`, "queued", everyone, hidden},
	{"POST /v1/items/{id}/approve", "approve", inTopic + `,"reviewer":"our-reviewer"`, "queued", deciders, outOfReach},
	{"POST /v1/items/{id}/approve", "approve", inTopic, "own queued", "proof_required forbidden forbidden forbidden", outOfReach},
	{"POST /v1/items/{id}/reject", "reject", inTopic, "queued", deciders, outOfReach},
	{"POST /v1/items/{id}/modify", "modify", inTopic + `,"patch":{"a":1}`, "queued", deciders, outOfReach},
	{"POST /v1/items/{id}/withdraw-vote", "", inTopic, "queued", "proof_required conflict forbidden conflict", outOfReach},
	{"POST /v1/items/{id}/cancel", "cancel_action", inTopic, "own queued", askers, outOfReach},
	{"POST /v1/items/{id}/cancel", "cancel_action", inTopic, "queued", reviewers, outOfReach},
	{"POST /v1/items/{id}/claim", "claim", inTopic, "queued approved", askers, outOfReach},
	{"POST /v1/items/{id}/outcome", "report_outcome", inTopic + `,"outcome":"succeeded"`, "queued approved own claimed", askers, outOfReach},
	{"POST /v1/items/{id}/outcome", "report_outcome", inTopic + `,"outcome":"succeeded"`, "queued approved claimed", nobody, outOfReach},
	{"POST /v1/items/{id}/settle", "", inTopic + `,"outcome":"failed"`, "queued approved claimed unknown", reviewers, unreviewed},

	{"POST /v1/check", "", inTopic + `,"tool":"refund","arguments":{}`, "", askers, nobody},
	{"POST /v1/guard", "", inTopic + `,"tool":"refund","call_id":"c1","start":true`, "", askers, nobody},
	{"POST /v1/guard/{id}/finish", "", `"outcome":"failed"`, "own guarded approved released", askers, hidden},
	{"POST /v1/guard/{id}/finish", "", `"outcome":"failed"`, "guarded approved released", outOfReach, hidden},
	{"POST /v1/guard/{id}/finish", "", `"outcome":"failed"`, "own held approved released", hidden, hidden},
	{"POST /v1/calls", "", inTopic + `,"arguments":{},"call":{"via":"app","tool":"refund"}`, "", nobody, nobody},
	{"POST /v1/calls", "", inTopic + `,"arguments":{},` + hookCall, "", askers, nobody},
	{"POST /v1/calls", "", inTopic + `,"arguments":{},"call":{"via":"gateway","upstream":"billing","tool":"refund"}`, "", nobody, nobody},
	{"GET /v1/calls", "", inTopic, "own held", askers, nobody},
	{"POST /v1/calls/announce", "", inTopic, "own held approved", askers, nobody},
	{"POST /v1/calls/{id}/release", "", hookCall, "own held approved", askers, outOfReach},
	{"POST /v1/calls/{id}/release", "", hookCall, "held approved", outOfReach, outOfReach},
	{"POST /v1/calls/{id}/renew", "", "", "own held approved released", askers, outOfReach},
	{"POST /v1/calls/{id}/finish", "", `"outcome":"failed"`, "own held approved released", askers, outOfReach},
	{"POST /v1/calls/{id}/finish", "", `"outcome":"failed"`, "held approved released", outOfReach, outOfReach},
	{"POST /v1/calls/{id}/deliver", "", "", "own held approved released", askers, outOfReach},
	{"", "execute_approved_action", "", "own held approved", everyone, hidden}, // it only reads
	{"", "execute_approved_action", "", "held", nobody, hidden},

	{"POST /v1/items/{id}/grant", "", inTopic, "held", reviewers, unreviewed},
	{"GET /v1/grants", "", inTopic, "held granted", everyone, nobody},
	{"GET /v1/grants", "", "", "held granted", everyone, everyone},
	{"POST /v1/grants/{id}/revoke", "", "", "held granted", reviewers, unreviewed},
	{"GET /v1/pause", "", "", "", everyone, everyone},
	{"POST /v1/pause", "", "", "", admins, nobody},
	{"POST /v1/resume", "", "", "", admins, nobody},

	{"GET /v1/audit/export", "", inTopic, "queued", "forbidden forbidden ok ok", nobody},
	{"GET /v1/audit/export", "", `"topic":"*admin","format":"csv"`, "user", "forbidden forbidden ok ok", nobody},
	{"GET /v1/audit/key", "", "", "", "forbidden forbidden ok ok", "forbidden forbidden ok ok"},

	{"GET /v1/users", "", "", "user", admins, admins},
	{"POST /v1/users", "", `"name":"new","role":"agent","topics":["` + home + `"]`, "", admins, nobody},
	{"POST /v1/users/{name}/update", "", `"role":"auditor"`, "user", admins, "forbidden forbidden forbidden not_found"},
	{"POST /v1/users/{name}/rotate", "", "", "user", admins, "forbidden forbidden forbidden not_found"},
	{"POST /v1/users/{name}/link", "", `"service":"telegram"`, "reviewer", admins, "forbidden forbidden forbidden not_found"},
	{"POST /v1/links", "", "", "", "forbidden ok ok ok", "forbidden ok ok ok"},
	{"POST /v1/links", "", `"name":"our-reviewer"`, "", reviewers, "forbidden forbidden forbidden not_found"},
	{"POST /v1/links", "", `"name":"admin"`, "", admins, "forbidden forbidden forbidden not_found"},
	{"DELETE /v1/users/{name}", "", "", "user", admins, "forbidden forbidden forbidden not_found"},

	{"", "billing/refund", `"amount":5`, "", "held held forbidden held", outOfReach},
	{"", "billing/execute_approved_action", "", "own gated", "proof_required proof_required forbidden proof_required", outOfReach},
	{"", "billing/execute_approved_action", "", "gated", nobody, outOfReach},
	{"", "billing/cancel_action", "", "own gated", askers, outOfReach},
	{"", "billing/cancel_action", "", "gated", nobody, outOfReach},
}

// tokenless lists the routes that take no token, and so must give no data for
// one. The inbox's go by a cookie, and its own tests try those.
var tokenless = []string{
	"GET /healthz", "GET /readyz", "GET /openapi.json", "/", "GET /live",
	"GET " + metadataPath, "GET " + metadataPath + "/mcp", "GET " + metadataPath + "/mcp/{upstream}",
}

var roles = []approval.Role{approval.RoleAgent, approval.RoleReviewer, approval.RoleAuditor, approval.RoleAdmin}

// trial is a server with a gateway to an upstream that counts its calls.
type trial struct {
	*site
	calls    atomic.Int32
	stranger testenv.HTTP
	document payload.Object
	serial   int
	config   string
	// authorized counts the requests that reached the upstream with a credential.
	authorized atomic.Int32
}

func newTrial(t *testing.T, moreConfig string) *trial {
	tr := &trial{}
	billing := mcp.NewServer(&mcp.Implementation{Name: "billing"}, nil)
	billing.AddTool(&mcp.Tool{Name: "refund", InputSchema: payload.Object(`{"type":"object"}`)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		tr.calls.Add(1)
		return &mcp.CallToolResult{}, nil
	})
	upstream := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		tr.authorized.Add(int32(len(r.Header["Authorization"])))
		return billing
	}, nil))
	t.Cleanup(upstream.Close)
	tr.config = fmt.Sprintf("limits: {rate: 100000}\nupstreams: {billing: {url: %q}}", upstream.URL) + moreConfig
	tr.site = newSite(t, tr.config)
	tr.stranger = tr.user("stranger", approval.RoleAgent, home)
	tr.document = tr.with("").Do("GET", "/openapi.json", "").Body
	return tr
}

// prepare brings about a state and returns the item's id or the user's name.
// Its steps are a stranger's until "own", and from then on the named caller's.
func (tr *trial) prepare(given state, name string, role approval.Role) string {
	ctx := tr.Context()
	actor := tr.Queue.As(approval.Identified("stranger", approval.RoleAgent, approval.AllTopics()))
	tr.serial++
	content := payload.Object(fmt.Sprintf(`{"%s":%d}`, marker, tr.serial))
	call := approval.Call{Via: approval.ViaHook, Host: "claude", Tool: "Bash"}
	var item approval.Item
	for step := range strings.FieldsSeq(string(given)) {
		switch step {
		case "own":
			// The caller as it might have been before it lost the topic or the right.
			former := approval.Identified(name, role, approval.AllTopics())
			former.Role = approval.RoleAgent
			actor = tr.Queue.As(former)
		case "user", "reviewer":
			tr.user(fmt.Sprint(marker, tr.serial), map[string]approval.Role{"user": approval.RoleAgent, "reviewer": approval.RoleReviewer}[step], home)
			return fmt.Sprint(marker, tr.serial)
		case "queued":
			item = tr.OK(actor.Enqueue(ctx, approval.Request{Topic: home, Kind: "k", Title: marker, Content: content}))
		case "held":
			item = tr.OK(actor.Hold(ctx, approval.HoldRequest{Topic: home, Call: call, Args: content}))
		case "guarded":
			actor, call = actor.ForGateway(), approval.Call{Via: approval.ViaApp, Tool: "refund"}
			item = tr.OK(actor.Hold(ctx, approval.HoldRequest{Topic: home, Call: call, Args: content}))
		case "gated":
			_, token, _ := strings.Cut(tr.stranger.Tool("/mcp/billing", "refund", string(content)).Text, "Token: ")
			record, err := actor.Get(ctx, approval.Ref{ID: approval.ID(strings.Fields(token)[0])})
			tr.NoError(err)
			item = tr.OK(actor.ForGateway().Hold(ctx, approval.HoldRequest{Topic: home, Call: *record.Item.Call, Args: content}))
		case "approved":
			tr.OK(tr.Reviewer().Approve(ctx, queuetest.Yes(item)))
		case "granted":
			_, err := tr.Reviewer().Grant(ctx, approval.GrantRequest{Verdict: queuetest.Yes(item)})
			tr.NoError(err)
		case "claimed":
			tr.OK(actor.Claim(ctx, item.Ref()))
		case "released":
			tr.OK(actor.Release(ctx, approval.Release{Ref: item.Ref(), Call: call}))
		default:
			tr.OK(actor.Report(ctx, approval.Report{Ref: item.Ref(), Outcome: approval.Outcome(step)}))
		}
	}
	return string(item.ID)
}

// viaRoute returns "ok" or the refusal's code, and the body.
func (tr *trial) viaRoute(row access, as testenv.HTTP, subject string) (answer, body string) {
	method, pattern, _ := strings.Cut(row.route, " ")
	path, arguments := strings.NewReplacer("{id}", subject, "{name}", subject).Replace(pattern), payload.Object("{"+row.arguments+"}")
	if method != http.MethodPost {
		path += "?"
		for _, field := range arguments.Fields() {
			path += field.Key + "=" + field.Text() + "&"
		}
		arguments = ""
	}
	response, err := as.Open(method, path, string(arguments))
	tr.NoError(err)
	defer response.Body.Close()
	mediaType := response.Header.Get("Content-Type")
	if mediaType == "text/event-stream" || response.Header.Get("Content-Disposition") != "" {
		return "ok", ""
	}
	data, err := io.ReadAll(response.Body)
	tr.NoError(err)
	if operation := payload.Object(testenv.At(tr.document, "paths", pattern, strings.ToLower(method))); strings.HasPrefix(path, "/v1/") {
		status := "default"
		if response.StatusCode < 300 {
			status = fmt.Sprint(response.StatusCode)
		}
		tr.conforms(row.route, testenv.At(operation, "responses", status, "content", mediaType, "schema"), string(data))
		if response.StatusCode < 300 && method == http.MethodPost {
			tr.conforms(row.route, testenv.At(operation, "requestBody", "content", "application/json", "schema"), string(arguments))
		}
	}
	if response.StatusCode < 300 {
		return "ok", string(data)
	}
	return cmp.Or(testenv.TextAt(payload.Object(data), "code"), response.Status), string(data)
}

// conforms checks JSON against a schema of the OpenAPI document. It closes each
// named schema first, so that a member which the document lacks is found too.
func (tr *trial) conforms(route, schemaText, data string) {
	tr.Helper()
	if schemaText == "" {
		tr.Fatalf("%s: the document does not describe %.200s", route, data)
	}
	text := fmt.Sprintf(`{"allOf":[%s],"$defs":%s}`, schemaText, testenv.At(tr.document, "components", "schemas"))
	known, _ := resolvedSchemas.Load(text)
	resolved, _ := known.(*jsonschema.Resolved)
	if resolved == nil {
		var schema jsonschema.Schema
		tr.NoError(json.Unmarshal([]byte(strings.ReplaceAll(text, "#/components/schemas/", "#/$defs/")), &schema))
		for _, named := range schema.Defs {
			named.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		}
		var err error
		resolved, err = schema.Resolve(nil)
		tr.NoError(err)
		resolvedSchemas.Store(text, resolved)
	}
	var instance any
	tr.NoError(json.Unmarshal([]byte(data), &instance))
	if err := resolved.Validate(instance); err != nil {
		tr.Errorf("%s: %.300s does not fit the document: %v", route, data, err)
	}
}

// resolvedSchemas is shared by tests that run at once.
var resolvedSchemas sync.Map

// viaTool is [trial.viaRoute] for MCP. A call that the gate stops gives "held".
func (tr *trial) viaTool(row access, as testenv.HTTP, subject string) (answer, body string) {
	path, tool := "/mcp", row.tool
	if upstream, name, gated := strings.Cut(row.tool, "/"); gated {
		path, tool = path+"/"+upstream, name
	}
	arguments := payload.Object("{" + row.arguments + "}")
	switch {
	case tool == "cancel_action" || tool == "execute_approved_action":
		arguments = arguments.Patch(payload.Object(`{"token":"` + subject + `"}`))
	case strings.Contains(row.route, "{id}"):
		arguments = arguments.Patch(payload.Object(`{"id":"` + subject + `"}`))
	}
	result := as.Tool(path, tool, string(arguments))
	switch refused := payload.Object(result.Text); {
	case !result.IsError:
		return "ok", result.Text
	case strings.HasPrefix(result.Text, "Action requires approval"):
		return "held", result.Text
	default:
		answer, _, _ = strings.Cut(cmp.Or(testenv.TextAt(refused, "code"), testenv.TextAt(refused, "error", "message"), result.Text), ":")
		return answer, result.Text
	}
}

// head returns the number of the topic's last event.
func (tr *trial) head(topic approval.Topic) int64 {
	var head store.Head
	tr.NoError(tr.Queue.Store().Read(tr.Context(), func(db store.Reader) (err error) {
		head, err = db.HeadOf(topic)
		return err
	}))
	return head.Seq
}

// forgetFailures keeps the table's many requests without a token below their limit.
func (tr *trial) forgetFailures() {
	tr.server.strangers.mu.Lock()
	defer tr.server.strangers.mu.Unlock()
	clear(tr.server.strangers.buckets)
}

func (tr *trial) changes() int64 { return tr.head(home) + tr.head(approval.AdminTopic) }

type caller struct {
	name string
	role approval.Role
	http testenv.HTTP
}

// try sends one row as each caller. A refusal must change nothing, and one who may not read must see nothing.
func (tr *trial) try(row access, name string, via func(access, testenv.HTTP, string) (string, string), callers []caller, want string, mayRead bool) {
	var answers []string
	for _, c := range callers {
		subject := tr.prepare(row.given, c.name, c.role)
		tr.forgetFailures()
		before := tr.changes()
		answer, body := via(row, c.http, subject)
		answers = append(answers, answer)
		if added := tr.changes() - before; answer != "ok" && answer != "held" && added > 0 {
			if events, _, _ := tr.Reviewer().Events(tr.Context(), home, tr.head(home)-1); added > 1 || events[0].Type != approval.EventRefused || !mayRead {
				tr.Errorf("%s: %s was refused, and yet changed the store", name, c.name)
			}
		}
		if !mayRead && (strings.Contains(strings.ReplaceAll(body, subject, ""), marker) || answer == "ok" && strings.Contains(body, home)) {
			tr.Errorf("%s: %s saw %s", name, c.name, body)
		}
	}
	if got := strings.Join(answers, " "); got != want {
		tr.Errorf("%s given %q, from %s on:\n got %s\nwant %s", name, row.given, callers[0].name, got, want)
	}
}

func TestEveryRouteAndToolForEveryRole(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "")
	var inside, outside []caller
	for _, role := range roles {
		inside = append(inside, caller{"our-" + string(role), role, tr.user("our-"+string(role), role, "*")})
		outside = append(outside, caller{"their-" + string(role), role, tr.user("their-"+string(role), role, "gate/bill", "client/*")})
	}
	anonymous := []caller{{"none", approval.RoleAgent, tr.with("")}, {"wrong", approval.RoleAgent, tr.with(inside[3].http.Token + "A")}}

	for _, row := range accessTable {
		for name, via := range map[string]func(access, testenv.HTTP, string) (string, string){row.route: tr.viaRoute, row.tool: tr.viaTool} {
			if name != "" {
				tr.try(row, name, via, anonymous, "unauthenticated unauthenticated", false)
				tr.try(row, name, via, outside, row.outside, false)
				tr.try(row, name, via, inside, row.inside, true)
			}
		}
	}
	tr.Equal("0", tr.calls.Load())

	id := tr.prepare("queued", "", "")
	for _, route := range append([]string{"/items/" + id, "/history"}, tokenless...) {
		for _, c := range []caller{anonymous[0], inside[3], outside[3]} {
			if body := c.http.Do(http.MethodGet, strings.TrimPrefix(route, "GET "), "").Body; strings.Contains(string(body), marker) || strings.Contains(string(body), home) {
				t.Errorf("%s: %s saw %s", route, c.name, body)
			}
		}
	}
}

func TestAccessTableIsComplete(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, "")
	admin := tr.user("root", approval.RoleAdmin, "*")
	offered := map[string]bool{}
	for _, pattern := range tr.server.patterns {
		offered[pattern] = true
	}
	for pattern, prefix := range map[string]string{"/mcp": "", "/mcp/{upstream}": "billing/"} {
		delete(offered, pattern)
		list := admin.MCP(strings.ReplaceAll(pattern, "{upstream}", "billing"), "tools/list", `{}`).Body
		for _, tool := range payload.Value(testenv.At(list, "result", "tools")).Elements() {
			offered[prefix+testenv.TextAt(payload.Object(tool), "name")] = true
		}
	}
	listed := slices.Clone(tokenless)
	for _, row := range accessTable {
		listed = append(listed, row.route, row.tool)
	}
	for name := range offered {
		if !slices.Contains(listed, name) {
			t.Errorf("%s is served, and is in neither accessTable nor tokenless", name)
		}
	}
	for _, name := range listed {
		if name != "" && !offered[name] {
			t.Errorf("%s is listed, and is not served", name)
		}
	}
}
