package hosts

import (
	"testing"

	"github.com/countersign/countersign/internal/approval"
)

func TestToolNames(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ host, fields, want string }{
		{"codex", `"tool_name":"Write"`, "codex: Write"},
		{"codex", `"tool_name":"mcp__my_mail__send__now"`, "my_mail: send__now"},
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
