package mcpserver

import (
	"context"
	"log/slog"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/gate"
	"github.com/countersign/countersign/internal/payload"
)

// formKey names the one input that the tool may ask a host for.
const formKey = "verdict"

func executeTool() *tool {
	dialogs := new(gate.Dialogs)
	return &tool{
		name: gate.ExecuteTool, title: "Get the verdict on a held call", returns: "{item}",
		description: "For a call that Countersign's hook stopped with a token: pass on the human's code, ask them in a dialog, or wait for their verdict. " +
			"It runs nothing. Once it says that the call is approved, repeat the original call exactly. " +
			gate.ExecuteCaution,
		arguments:  argumentsOf(gate.ExecuteSchema),
		idempotent: true, offered: mayAsk,
		handle: func(ctx context.Context, c *call) (*mcp.CallToolResult, error) { return execute(ctx, c, dialogs) },
	}
}

// argumentsOf reads a flat schema, so that every gate describes the tool alike.
func argumentsOf(schema payload.Object) (arguments []argument) {
	required := map[payload.Value]bool{}
	for _, name := range schema.Get("required").Elements() {
		required[name] = true
	}
	for _, property := range payload.Object(schema.Get("properties")).Members() {
		a := argument{name: property.Key, required: required[payload.String(property.Key)]}
		a.kind, _ = payload.Object(property.Value).Get("type").Text()
		a.description, _ = payload.Object(property.Value).Get("description").Text()
		arguments = append(arguments, a)
	}
	return arguments
}

func execute(ctx context.Context, c *call, dialogs *gate.Dialogs) (*mcp.CallToolResult, error) {
	var request gate.Execution
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	g := gate.Gate{Queue: gate.Using(c.queue), Via: approval.ViaHook, Channels: gate.Channels{Tool: true, Phrase: true, Server: c.caller.Authenticated}}
	if showsForms(c.request.ClientCapabilities()) {
		g.Channels.Dialogs = dialogs
	}
	if result, ok := c.request.Params.InputResponses[formKey].(*mcp.ElicitResult); ok {
		request.Reply = &gate.Reply{State: c.request.Params.RequestState, Result: payload.Object(approval.MustEncode(result))}
	}
	var step gate.Step
	if request.Wait() > 0 {
		c.waiting(ctx, request.Wait(), func(ctx context.Context) { step = g.Execute(ctx, request) })
	} else {
		step = g.Execute(ctx, request)
	}
	switch step.Next {
	case gate.Release:
		return reply(approval.Answer{Item: step.Item}, step.Message)
	case gate.Ask:
		form := &mcp.ElicitParams{Mode: "form", Message: step.Form.Message, RequestedSchema: step.Form.Schema}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{formKey: form}, RequestState: step.Form.State}, nil
	}
	if step.Err != nil && approval.AsRefusal(step.Err).Code == approval.Unavailable && ctx.Err() == nil {
		slog.ErrorContext(ctx, "tool call failed", "tool", c.tool.name, "cause", step.Err)
	}
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: step.Message}}}, nil
}

// showsForms takes an elicitation capability that names no mode for forms, as the protocol does.
func showsForms(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}
