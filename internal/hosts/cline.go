package hosts

import "path/filepath"

var cline = Host{
	Name: "cline", Title: "Cline", Client: "cline", ServersKey: "mcpServers", ServerExtras: `{"timeout":3600}`,
	Files: func(l Level) Files {
		if l.Project != "" {
			return Files{}
		}
		servers := l.moved("CLINE_MCP_SETTINGS_PATH", ".cline", "data", "settings", "cline_mcp_settings.json")
		return Files{Servers: servers, Skills: filepath.Join(l.Home, ".cline", "skills")}
	},
}
