package mcpserver

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

// tool is one entry of the [catalog].
type tool struct {
	name, title, description string
	arguments                []argument
	// returns is the result's shape, such as {item}.
	returns              string
	readOnly, idempotent bool
	offered              func(approval.Caller) bool
	// handle's error becomes a refusal.
	handle func(context.Context, *call) (*mcp.CallToolResult, error)
}

// argument is one property of a tool's input schema. Some hosts strip ranges
// and defaults from a schema, so those belong in the description.
type argument struct {
	name, description string
	// kind is a JSON Schema type. An array holds strings.
	kind     string
	choices  []string
	required bool
}

func mayRead(caller approval.Caller) bool { return caller.Role.Has(approval.MayRead) }

func mayAsk(caller approval.Caller) bool { return caller.Role.Has(approval.MayAsk) }

// mayDecide includes a local agent, which relays what its human says in the chat.
func mayDecide(caller approval.Caller) bool {
	return caller.Role.Has(approval.MayDecide) || !caller.Authenticated && mayAsk(caller)
}

// definition has no output schema, which would make some hosts reject a text-only result.
func (t *tool) definition() *mcp.Tool {
	return &mcp.Tool{
		Name: t.name, Title: t.title, Description: t.description + " Returns " + t.returns + ".", InputSchema: t.schema(),
		Annotations: &mcp.ToolAnnotations{
			Title: t.title, ReadOnlyHint: t.readOnly, IdempotentHint: t.idempotent || t.readOnly,
			// A tool only ever adds to the queue's record.
			DestructiveHint: new(false), OpenWorldHint: new(false),
		},
	}
}

// schema keeps to what every host accepts: one plain type for each property,
// and no references, unions or additionalProperties.
func (t *tool) schema() payload.Object {
	var properties []payload.Member
	var required []string
	for _, a := range t.arguments {
		properties = append(properties, payload.Member{Key: a.name, Value: payload.Value(a.schema())})
		if a.required {
			required = append(required, a.name)
		}
	}
	return `{"type":"object","properties":` + payload.Build(properties...) + `,"required":` + payload.Object(approval.MustEncode(required)) + `}`
}

func (a argument) schema() string {
	var values string
	if a.choices != nil {
		values = `,"enum":` + approval.MustEncode(a.choices)
	}
	if a.kind == "array" {
		values = `,"items":{"type":"string"` + values + `}`
	}
	return `{"type":"` + a.kind + `"` + values + `,"description":` + string(payload.String(a.description)) + `}`
}

// call is one use of a tool.
type call struct {
	session
	tool    *tool
	request *mcp.CallToolRequest
}

func (c *call) run(ctx context.Context) (*mcp.CallToolResult, error) {
	result, err := c.tool.handle(ctx, c)
	if err == nil {
		return result, nil
	}
	refusal := approval.AsRefusal(err)
	if refusal.Code == approval.Unavailable && refusal.Cause != nil && ctx.Err() == nil {
		slog.ErrorContext(ctx, "tool call failed", "tool", c.tool.name, "cause", refusal.Cause)
	}
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: refusal.Error()}}}, nil
}

// decode reads the call's arguments into a request. The queue's requests have
// fields that no tool offers, and take an empty topic for all of the caller's,
// so the tool's own list says what is allowed and what is required.
func (c *call) decode(into any) error {
	text := string(c.request.Params.Arguments)
	if inner, quoted := payload.Value(text).Text(); quoted {
		text = strings.TrimPrefix(inner, "\ufeff")
	}
	given := map[string]payload.Value{}
	var others []payload.Member
	for _, member := range payload.Object(text).Members() {
		given[member.Key] = member.Value
		if !c.tool.takes(member.Key) {
			others = append(others, member)
		}
	}
	if err := approval.Decode([]byte(payload.Build(others...)), &struct{}{}); err != nil {
		return approval.Refuse(approval.InvalidArgument, "%s; %s takes %s", approval.AsRefusal(err).Message, c.tool.name, c.tool.signature())
	}
	if err := approval.Decode([]byte(text), into); err != nil {
		return err
	}
	for _, a := range c.tool.arguments {
		if value := given[a.name]; a.required && (value == "" || value == "null" || value == `""`) {
			return approval.Refuse(approval.InvalidArgument, "%s is required; %s takes %s", a.name, c.tool.name, c.tool.signature())
		}
	}
	name, _ := given["topic"].Text()
	if topic, invalid := approval.ParseTopic(name); invalid == nil && c.confined != nil && !c.confined.Holds(topic) {
		id, _ := cmp.Or(given["id"], given["token"]).Text()
		return c.outside(approval.Ref{Topic: topic, ID: approval.ID(id)})
	}
	return nil
}

// outside answers for a topic outside --topic as the queue does for one outside the caller's own.
func (s session) outside(ref approval.Ref) error {
	if ref.ID == "" {
		return approval.Refuse(approval.Forbidden, "topic %q is outside this server's topics; use one that matches %q", ref.Topic, s.confined)
	}
	if err := ref.Check(); err != nil {
		return err
	}
	return approval.Missing(ref)
}

func (t *tool) takes(name string) bool {
	return slices.ContainsFunc(t.arguments, func(a argument) bool { return a.name == name })
}

// signature lists the arguments, with a question mark after each optional one.
func (t *tool) signature() string {
	names := make([]string, len(t.arguments))
	for i, a := range t.arguments {
		names[i] = a.name
		if !a.required {
			names[i] += "?"
		}
	}
	return strings.Join(names, ", ")
}

// reply gives a result in both forms, since a host shows its model only one.
// For the same reason the advice on what to do next, if any, is inside the JSON.
func reply(result any, next string) (*mcp.CallToolResult, error) {
	data, err := approval.Encode(result)
	if err != nil {
		return nil, err
	}
	text := string(data)
	if next != "" {
		text = strings.TrimSuffix(text, "}") + `,"next":` + string(payload.String(next)) + "}"
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: payload.Object(text)}, nil
}

// forward returns the handler of a tool that is one method of the queue.
func forward[Request, Result any](
	method func(approval.Queue, context.Context, Request) (Result, error), advise func(Result) string,
) func(context.Context, *call) (*mcp.CallToolResult, error) {
	return func(ctx context.Context, c *call) (*mcp.CallToolResult, error) {
		var request Request
		if err := c.decode(&request); err != nil {
			return nil, err
		}
		result, err := method(c.queue, ctx, request)
		if err != nil {
			return nil, err
		}
		return reply(result, advise(result))
	}
}
