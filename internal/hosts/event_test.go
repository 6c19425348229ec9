package hosts

import (
	"testing"

	"github.com/countersign/countersign/internal/approval"
	"github.com/countersign/countersign/internal/payload"
)

func TestToolNames(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ host, fields, want string }{
		{"codex", `"tool_name":"Write"`, "codex: Write"},
		{"codex", `"tool_name":"mcp__my_mail__send__now"`, "my_mail: send__now"},
		{"codex", `"tool_name":"mcp______send"`, "__: send"},
		{"claude", `"tool_name":"mcp__a__b__send","mcp_server":{"name":"a__b"}`, "a__b: send"},
		{"claude", `"tool_name":"mcp__a_b__send","mcp_server":{"name":"a.b"}`, "a.b: send"},
		{"gemini", `"tool_name":"mcp_my_mail_se...nd","mcp_context":{"server_name":"my_mail","tool_name":"send"}`, "my_mail: send"},
		{"cursor", `"tool_name":"MCP:send_email"`, "mcp: send_email"},
		{"claude", `"tool_name":"Bash","cursor_version":"2"`, "cursor: Shell"},
	} {
		var e Event
		err := approval.Read([]byte("{"+c.fields+"}"), &e)
		Named(c.host).Receive(&e)
		if call := e.Call(); err != nil || call.Label() != c.want {
			t.Errorf("%s gives %q, %v; want %q", c.fields, call.Label(), err, c.want)
		}
	}
}

func TestCursorsWindowsRootIsAWindowsPath(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		`"workspace_roots":["/C:/Users/kim/shop"]`:                        "C:/Users/kim/shop C:/Users/kim/shop",
		`"workspace_roots":["/c:/a","/d:/b"],"cwd":"/d:/b/api"`:           "d:/b/api d:/b",
		`"workspace_roots":["/home/kim/shop"],"cwd":"/home/kim/shop/api"`: "/home/kim/shop/api /home/kim/shop",
	} {
		var e Event
		err := approval.Read([]byte("{"+fields+"}"), &e)
		cursor.Receive(&e)
		if got := e.Folder + " " + cursor.Hooks.Workspace(&e, "", nil); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", fields, got, err, want)
		}
	}
}

func TestCopilotsServerIsTheLongestNameThatFits(t *testing.T) {
	for tool, want := range map[string]string{
		"my-mail-send": "my-mail: send", "my-send": "my: send", "github-mcp-server-get_me": "github-mcp-server: get_me",
		"other-delete-all": "other: delete-all", "Bash": "copilot: Bash",
	} {
		e := Event{Name: "PreToolUse", Tool: tool}
		Named("copilot").Receive(&e)
		e.FindServer(func() []string { return []string{"my", "my-mail"} })
		if call := e.Call(); call.Label() != want {
			t.Errorf("%s is %s, want %s", tool, call.Label(), want)
		}
	}
}

func TestCopilotRunsNoPatchThatWasEdited(t *testing.T) {
	for edit, want := range map[payload.Object]bool{"": false, `{"patch":"*** Begin Patch"}`: true} {
		output, _ := copilotAnswer(&Event{Tool: "apply_patch"}, Reply{Pass: true, Input: edit})
		if reply, _ := output.(copilotOutput); (reply.Decision == "deny") != want {
			t.Errorf("with the edit %q: %+v", edit, output)
		}
	}
}
