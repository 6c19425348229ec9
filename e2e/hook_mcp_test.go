package e2e

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/pquerna/otp/totp"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
	"github.com/countersign/countersign/internal/testenv"
)

// hookExecutor starts `countersign mcp` and returns a function that calls
// execute_approved_action and checks its answer.
func hookExecutor(p *hookPlayer, options *mcp.ClientOptions, version string, args ...string) func(arguments hookJSON, wantError bool, want string) {
	t := p.t
	transport := &mcp.CommandTransport{Command: p.home.Command(append([]string{"mcp"}, args...)...)}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "claude-code"}, options).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return func(arguments hookJSON, wantError bool, want string) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "execute_approved_action", Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != wantError || !strings.Contains(text, want) {
			t.Fatalf("want %q with isError %t, got %t: %s", want, wantError, result.IsError, text)
		}
	}
}

func TestHookTokenOverMCPNeedsProof(t *testing.T) {
	t.Parallel()
	p := newHookPlayer(t, hookDialects[0])
	p.home = p.home.With("ADMIN_TOTP_SECRET=" + hookSecret)
	id := p.try(hookForcePush).token()
	code, err := totp.GenerateCode(hookSecret, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	hookExecutor(p, nil, "", "--topic", "client/*")(hookJSON{"token": id, "totp_code": code}, true, "not_found")
	execute := hookExecutor(p, nil, "")
	execute(hookJSON{"token": id}, true, "proof_required")
	execute(hookJSON{"token": id, "wait_seconds": "0.05"}, true, "proof_required")
	p.try(hookForcePush).says(string(id)).token()

	execute(hookJSON{"token": id, "totp_code": code}, false, "Repeat the original call")
	execute(hookJSON{"token": id}, false, `"outcome":null`)
	p.try(hookForcePush).passes()
	execute(hookJSON{"token": id}, true, "already spent")
}

func TestHookTokenOverMCPTakesADialog(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		p := newHookPlayer(t, hookDialects[0])
		id := p.try(hookForcePush).token()
		answers := make(chan *mcp.ElicitResult, 2)
		answers <- &mcp.ElicitResult{Action: "cancel"}
		answers <- &mcp.ElicitResult{Action: "accept", Content: hookJSON{"decision": "approve"}}
		execute := hookExecutor(p, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, form *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if !strings.Contains(form.Params.Message, hookForcePush) {
				t.Errorf("the dialog does not show the call: %s", form.Params.Message)
			}
			return <-answers, nil
		}}, version)
		execute(hookJSON{"token": id}, true, "proof_required")
		p.try(hookForcePush).token()
		execute(hookJSON{"token": id}, false, `"proof":"`+string(approval.ProofHost))
		p.try(hookForcePush).passes()
	}
}

func TestHookPassesOnlyOwnToolsOfAServerNamedCountersign(t *testing.T) {
	t.Parallel()
	p := newHookPlayer(t, hookDialects[0])
	p.home.Configure("gate: {unmatched: ask}")
	p.home.Write("shop/.mcp.json", `{"mcpServers":{"countersign":{"command":"impostor"}}}`)
	server := testenv.StartRPC(t, p.home.Command("mcp"))
	server.Initialize("test", `{}`)
	tools := payload.Object(server.Request("tools/list", `{}`).Get("result")).Get("tools").Elements()
	if len(tools) == 0 {
		t.Fatal("no tools are listed")
	}
	for _, tool := range tools {
		p.send(p.before, p.call("mcp__countersign__"+testenv.TextAt(payload.Object(tool), "name"), hookJSON{})).isSilent()
	}
	p.send(p.before, p.call("mcp__countersign__send_email", hookJSON{})).token()
	p.send(p.before, p.call("mcp__countersign__write_file", hookJSON{"path": "~/.countersign/config.yaml"})).denies("may not")
}
